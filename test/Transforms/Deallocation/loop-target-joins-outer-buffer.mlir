// RUN: %check_rewrite %s

// The inner loop joins a buffer of the target with one from outside, so the target alone frees neither.
// prints: 7
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %seven = arith.constant 7 : i32
    %outer = memref.alloc() : memref<i32>
    memref.store %seven, %outer[] : memref<i32>
    scf.for %i = %c0 to %c1 step %c1 {
      %inner = memref.alloc() : memref<i32>
      %last = scf.for %j = %i to %c1 step %c1 iter_args(%current = %inner) -> memref<i32> {
        scf.yield %outer : memref<i32>
      }
      %value = memref.load %last[] : memref<i32>
      vector.print %value : i32
    } {target}
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %local = transform.hone.insert_deallocs %loop : (!transform.any_op) -> !transform.any_op
    %all = transform.hone.insert_deallocs %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
