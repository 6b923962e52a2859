// RUN: %check_rewrite %s -O3 | FileCheck %s

// Views that share bytes stay in one allocation.
// steps: plan_memory assume_distinct_buffers

!row = memref<4xi32>

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  // CHECK-COUNT-2: memref.alloc() {{.*}}hone.arena
  // CHECK-NOT: memref.alloc
  %t = memref.alloc() : !row
  linalg.fill ins(%i1 : i32) outs(%t : !row)
  %u = memref.alloc() : !row
  linalg.add ins(%t, %t : !row, !row) outs(%u : !row)
  memref.dealloc %t : !row
  %v = memref.alloc() : !row
  linalg.add ins(%u, %u : !row, !row) outs(%v : !row)
  memref.dealloc %u : !row
  // prints: ( 4, 4, 4, 4 )
  %v_vector = vector.transfer_read %v[%c0], %i0 : !row, vector<4xi32>
  vector.print %v_vector : vector<4xi32>
  // CHECK-COUNT-2: memref.dealloc
  memref.dealloc %v : !row
  return
}
