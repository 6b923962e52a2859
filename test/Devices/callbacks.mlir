// The callbacks of test/support/TestCallbacks.cpp use the GPU dialect. Its ops are then respelled, to run the result.
// RUN: split-file %s %t
// RUN: hone-test-opt %t/program.mlir --hone-test-callbacks --transform-interpreter=entry-point=hone_pipeline > %t/result.mlir
// RUN: FileCheck %t/program.mlir --implicit-check-not='memref.{{alloc|dealloc|copy}}' < %t/result.mlir
// RUN: sed -E -e 's/f16, 2>/f16>/' -e 's/gpu\.(de)?alloc +/memref.\1alloc /' \
// RUN:   -e 's/gpu\.memcpy +(%%[^,]+), (%%[^ ]+) : (memref<[^>]*>), (.*)/memref.copy \2, \1 : \4 to \3/' %t/result.mlir > %t/host.mlir
// RUN: echo '// prints: 23' >> %t/host.mlir
// RUN: %check_rewrite %t/host.mlir -- -cse
// RUN: hone-test-opt %t/filter.mlir --hone-test-callbacks --transform-interpreter=entry-point=hone_pipeline \
// RUN:   | FileCheck %t/filter.mlir
// RUN: hone-test-opt %t/filter.mlir --hone-test-callbacks --transform-interpreter=entry-point=hone_cpu_pipeline \
// RUN:   | FileCheck %t/filter.mlir
// RUN: hone-test-opt %t/filter.mlir --hone-test-callbacks --transform-interpreter=entry-point=hone_static_pipeline \
// RUN:   | FileCheck %t/filter.mlir
// RUN: hone-test-opt %t/wait.mlir --transform-interpreter=entry-point=hone_pipeline | FileCheck %t/wait.mlir

//--- program.mlir
// The result is copied for the caller, a temporary is carried through a loop, and f16 tensors have a memory space.
// CHECK-LABEL: @identity
// CHECK:       gpu.alloc
// CHECK:       gpu.memcpy
// CHECK-LABEL: @main
// CHECK:       gpu.alloc {{.*}} memref<2xf16, 2>
// CHECK:       gpu.dealloc
!t = tensor<2x2xf32>
func.func @identity(%t: !t) -> !t {
  return %t : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %half = arith.constant 20.0 : f16
  %halves = tensor.from_elements %half, %half : tensor<2xf16>
  %constant = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !t
  %copy = call @identity(%constant) : (!t) -> !t
  %result, %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %copy, %unused = %half) -> (!t, f16) {
    %empty = tensor.empty() : !t
    %transposed = linalg.transpose ins(%t : !t) outs(%empty : !t) permutation = [1, 0]
    %j = arith.andi %i, %c1 : index
    %element = tensor.extract %halves[%j] : tensor<2xf16>
    scf.yield %transposed, %element : !t, f16
  }
  %x = tensor.extract %result[%c0, %c1] : !t
  %y = arith.extf %sum : f16 to f32
  %z = arith.addf %x, %y : f32
  vector.print %z : f32
  return
}

//--- filter.mlir
// CHECK-LABEL: @rejected_function(%{{[^:]*}}: tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT:  tensor.empty
func.func @rejected_function(%t: tensor<2xf32>) -> tensor<2xf32> attributes {rejected} {
  %empty = tensor.empty() : tensor<2xf32>
  %result = linalg.exp ins(%t : tensor<2xf32>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  return %result : tensor<2xf32>
}

// CHECK-LABEL: @rejected_ops(%{{.*}}: memref<2xf32>
// CHECK:       %[[UNUSED:.*]] = memref.alloc() {rejected}
// CHECK-NOT:   dealloc {{.*}}%[[UNUSED]] :
// CHECK:       linalg.exp ins(%{{.*}} : memref<2xf32>)
// CHECK:       linalg.abs {rejected} ins(%{{.*}} : tensor<2xf32>)
func.func @rejected_ops(%t: tensor<2xf32>, %i: index) -> f32 {
  %unused = memref.alloc() {rejected} : memref<2xf32>
  %empty = tensor.empty() : tensor<2xf32>
  %a = linalg.exp ins(%t : tensor<2xf32>) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %b = linalg.abs {rejected} ins(%a : tensor<2xf32>) outs(%a : tensor<2xf32>) -> tensor<2xf32>
  %x = tensor.extract %b[%i] : tensor<2xf32>
  return %x : f32
}

//--- wait.mlir
// A dialect names the wait of its asynchronous op.
// CHECK:      "hone_test.fence"
// CHECK-NEXT: memref.dealloc
func.func @send() {
  %buffer = memref.alloc() : memref<2xf32>
  "hone_test.send"(%buffer) : (memref<2xf32>) -> ()
  "hone_test.fence"() : () -> ()
  return
}
