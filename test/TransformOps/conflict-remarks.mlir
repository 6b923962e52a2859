// RUN: hone-opt %s --hone-bufferize --remarks-filter-missed=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: Function=outside | Op=memref.copy, Reason="the next iteration would overwrite a tensor from outside the loop; {{.*}}Suggestion="yield a tensor that the loop carries or makes"
func.func @outside(%a: tensor<2xi32>, %b: tensor<2xi32>, %x: i32, %n: index, %m: memref<?xi32>) {
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %a) -> tensor<2xi32> {
    %u = tensor.insert %x into %t[%i] : tensor<2xi32>
    %y = tensor.extract %u[%c1] : tensor<2xi32>
    memref.store %y, %m[%i] : memref<?xi32>
    scf.yield %b : tensor<2xi32>
  }
  return
}

// CHECK-DAG: Function=twice | Op=memref.copy, Reason="the loop would carry one buffer twice, and overwrite it; {{.*}}Suggestion="yield each tensor once"
func.func @twice(%a: tensor<2xi32>, %b: tensor<2xi32>, %x: i32, %n: index) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%s = %a, %t = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    %u = tensor.insert %x into %s[%i] : tensor<2xi32>
    %v = linalg.add ins(%u, %t : tensor<2xi32>, tensor<2xi32>) outs(%u : tensor<2xi32>) -> tensor<2xi32>
    scf.yield %v, %v : tensor<2xi32>, tensor<2xi32>
  }
  return %r#0 : tensor<2xi32>
}

// CHECK-DAG: Function=memory | Op=memref.copy, Reason="the tensor views memory that may change after 'memref.store' while it is still needed; {{.*}}the later read at {{.*}}:[[@LINE+4]]:
func.func @memory(%m: memref<2xi32>, %x: i32, %i: index, %j: index) -> i32 {
  %t = bufferization.to_tensor %m : memref<2xi32> to tensor<2xi32>
  memref.store %x, %m[%i] : memref<2xi32>
  %y = tensor.extract %t[%j] : tensor<2xi32>
  return %y : i32
}
