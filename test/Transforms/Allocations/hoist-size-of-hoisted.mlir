// RUN: %check_rewrite %s hoist_allocations | FileCheck %s

// The second size is known before the loop only once the first buffer is.
// CHECK: memref.alloc
// CHECK: memref.dim
// CHECK: memref.alloc
// CHECK: scf.for
// CHECK-NOT: memref.alloc
// CHECK: func.func @main
// prints: 7
// prints: 7
func.func @f(%size: index, %value: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %first = memref.alloc(%size) : memref<?xi32>
    linalg.fill ins(%value : i32) outs(%first : memref<?xi32>)
    %dim = memref.dim %first, %c0 : memref<?xi32>
    %second = memref.alloc(%dim) : memref<?xi32>
    memref.copy %first, %second : memref<?xi32> to memref<?xi32>
    %element = memref.load %second[%i] : memref<?xi32>
    vector.print %element : i32
    memref.dealloc %first : memref<?xi32>
    memref.dealloc %second : memref<?xi32>
  }
  return
}

func.func @main() {
  %size = arith.constant 3 : index
  %value = arith.constant 7 : i32
  call @f(%size, %value) : (index, i32) -> ()
  return
}
