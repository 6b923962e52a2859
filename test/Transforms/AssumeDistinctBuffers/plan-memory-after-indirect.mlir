// RUN: %check_rewrite %s -O3
// RUN: %check_rewrite -O3 %s -- assume_distinct_buffers --inline plan_memory

// plan_memory respects an assumption two calls down, and one that was inlined.
// at least: 1 distinct_objects
// at most: 1 memref\.view

!row = memref<4xi32>

module attributes {transform.with_named_sequence} {
  func.func private @kernel(%in: !row, %out: !row) attributes {target} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i7 = arith.constant 7 : i32
    %i8 = arith.constant 8 : i32
    %x = memref.load %in[%c1] : !row
    memref.store %i7, %out[%c0] : !row
    memref.store %i8, %out[%c1] : !row
    %y = memref.load %in[%c1] : !row
    %sum = arith.addi %x, %y : i32
    memref.store %sum, %out[%c0] : !row
    return
  }

  func.func private @forward(%in: !row, %out: !row) {
    func.call @kernel(%in, %out) : (!row, !row) -> ()
    return
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i3 = arith.constant 3 : i32
    %in = memref.alloc() : !row
    %out = memref.alloc() : !row
    linalg.fill ins(%i3 : i32) outs(%in : !row)
    func.call @forward(%in, %out) : (!row, !row) -> ()
    func.call @forward(%out, %in) : (!row, !row) -> ()
    // prints: ( 16, 8, 3, 3 )
    %in_vector = vector.transfer_read %in[%c0], %i0 : !row, vector<4xi32>
    vector.print %in_vector : vector<4xi32>
    memref.dealloc %in : !row
    memref.dealloc %out : !row
    return
  }

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %target = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    transform.hone.assume_distinct_buffers %target : !transform.any_op
    %arenas = transform.hone.plan_memory %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
