// RUN: not hone-opt %s --allow-unregistered-dialect --hone-bufferize 2>&1 | FileCheck %s
// RUN: not hone-opt %s --allow-unregistered-dialect --hone-pipeline 2>&1 | FileCheck %s
// RUN: not hone-opt %s --allow-unregistered-dialect --hone-bufferize=buffer-alignment=3 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALIGNMENT

// ALIGNMENT: error: expected buffer-alignment to be 0 or a power of two
// CHECK: error: cannot bufferize 'other.op': it has no bufferization model
// CHECK: errors.mlir:[[@LINE+2]]:3: note: payload op
func.func @f(%t: tensor<4xi32>) {
  "other.op"(%t) : (tensor<4xi32>) -> ()
  return
}
