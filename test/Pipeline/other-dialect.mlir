// A loop, a slice and an allocation that Hone knows only by their interfaces pass through the pipeline. They are then
// respelled as upstream ops, to run the result.
// RUN: hone-test-opt %s --transform-interpreter=entry-point=hone_pipeline > %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: %python %S/Inputs/run_test_dialect.py < %t.mlir | FileCheck %s --check-prefix=OUTPUT
// RUN: hone-test-opt %t.mlir --transform-interpreter=entry-point=hone_pipeline | diff %t.mlir -

// The loop updates its iter_arg in place: the window that is read later is disjoint from the write.
// CHECK-LABEL: @accumulate
// CHECK-NOT:   memref.copy
// CHECK:       %[[SCRATCH:.*]] = memref.alloc
// CHECK:       "hone_test.times"
// CHECK-NOT:   {{memref.alloc|memref.copy}}
// CHECK:       memref.dealloc %[[SCRATCH]]
func.func private @accumulate(%init: tensor<4xi32>, %count: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %result = "hone_test.times"(%count, %init) ({
  ^bb0(%state: tensor<4xi32>):
    %tail = "hone_test.window"(%state, %c2) : (tensor<4xi32>, index) -> tensor<2xi32>
    %doubled = arith.addi %tail, %tail : tensor<2xi32>
    %step = tensor.extract %doubled[%c0] : tensor<2xi32>
    %old = tensor.extract %state[%c0] : tensor<4xi32>
    %sum = arith.addi %old, %step : i32
    %next = tensor.insert %sum into %state[%c0] : tensor<4xi32>
    %unchanged = tensor.extract %tail[%c0] : tensor<2xi32>
    vector.print %unchanged : i32
    "hone_test.continue"(%next) : (tensor<4xi32>) -> ()
  }) : (index, tensor<4xi32>) -> tensor<4xi32>
  return %result : tensor<4xi32>
}

// CHECK-LABEL: @main
// CHECK:       %[[BUFFER:.*]] = "hone_test.acquire"
// CHECK:       memref.store %{{.*}}, %[[BUFFER]]
// CHECK-NEXT:  "hone_test.release"(%[[BUFFER]])
// OUTPUT:      3
// OUTPUT-NEXT: 3
// OUTPUT-NEXT: 13
// OUTPUT-NEXT: 1
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %init = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %result = call @accumulate(%init, %c2) : (tensor<4xi32>, index) -> tensor<4xi32>
  %total = tensor.extract %result[%c0] : tensor<4xi32>
  %buffer = "hone_test.acquire"() : () -> memref<i32>
  memref.store %total, %buffer[] : memref<i32>
  %loaded = memref.load %buffer[] : memref<i32>
  vector.print %loaded : i32
  %original = tensor.extract %init[%c0] : tensor<4xi32>
  vector.print %original : i32
  return
}
