// RUN: %check_rewrite %s | FileCheck %s

// A loop of nested calls that each need a new buffer allocates before the loop. A value that only
// circles through the calls goes, with its computation.

!pair = tensor<2xi32>

// CHECK-LABEL: func.func private @reverse(
// CHECK-NOT: {{memref.alloc|copy|arith.muli|i64}}
func.func private @reverse(%x: !pair, %count: i64) -> (!pair, i64) {
  %empty = tensor.empty() : !pair
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (1 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : !pair) outs(%empty : !pair) {
  ^bb0(%in: i32, %out: i32):
    %sum = arith.addi %in, %in : i32
    linalg.yield %sum : i32
  } -> !pair
  %square = arith.muli %count, %count : i64
  return %y, %square : !pair, i64
}

func.func private @layer(%x: !pair, %count: i64) -> (!pair, i64) {
  %y:2 = func.call @reverse(%x, %count) : (!pair, i64) -> (!pair, i64)
  return %y#0, %y#1 : !pair, i64
}

// CHECK-LABEL: func.func @main(
// CHECK: scf.for
// CHECK-NOT: {{memref.alloc\(|copy|i64}}
// CHECK: scf.yield
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %two = arith.constant 2 : i64
  %init = tensor.from_elements %one, %five : !pair
  %last:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %init, %count = %two) -> (!pair, i64) {
    %next:2 = func.call @layer(%x, %count) : (!pair, i64) -> (!pair, i64)
    scf.yield %next#0, %next#1 : !pair, i64
  }
  // prints: ( 40, 8 )
  %vector = vector.transfer_read %last#0[%c0], %one : !pair, vector<2xi32>
  vector.print %vector : vector<2xi32>
  return
}
