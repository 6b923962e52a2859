// RUN: %check_rewrite %s -O3 | FileCheck %s

// Only the target gets an assumption, although its call is outside it.

!row = memref<4xi32>

module attributes {transform.with_named_sequence} {
  // CHECK-LABEL: func.func private @target(
  func.func private @target(%in: !row, %out: !row) attributes {target} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i7 = arith.constant 7 : i32
    %i8 = arith.constant 8 : i32
    // CHECK: memref.distinct_objects
    // CHECK: memref.load {{.*}} {held, seen}
    %x = memref.load %in[%c1] {held} : !row
    memref.store %i7, %out[%c0] : !row
    memref.store %i8, %out[%c1] : !row
    %y = memref.load %in[%c1] : !row
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %out[%c0] : !row
    return
  }

  // CHECK-LABEL: func.func private @twin(
  func.func private @twin(%in: !row, %out: !row) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i7 = arith.constant 7 : i32
    %i8 = arith.constant 8 : i32
    // CHECK-NOT: memref.distinct_objects
    %x = memref.load %in[%c1] : !row
    memref.store %i7, %out[%c0] : !row
    memref.store %i8, %out[%c1] : !row
    %y = memref.load %in[%c1] : !row
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %out[%c0] : !row
    return
  }

  // CHECK-LABEL: func.func @main(
  func.func @main() {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i3 = arith.constant 3 : i32
    %in = memref.alloca() : !row
    %out = memref.alloca() : !row
    linalg.fill ins(%i3 : i32) outs(%in : !row)
    func.call @target(%in, %out) : (!row, !row) -> ()
    func.call @twin(%out, %in) : (!row, !row) -> ()
    // prints: ( 16, 8, 3, 3 )
    %in_vector = vector.transfer_read %in[%c0], %i0 : !row, vector<4xi32>
    vector.print %in_vector : vector<4xi32>
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %held = transform.structured.match attributes {held} in %root : (!transform.any_op) -> !transform.any_op
    transform.hone.assume_distinct_buffers %target : !transform.any_op
    transform.annotate %held "seen" : !transform.any_op
    transform.yield
  }
}
