// RUN: %check_rewrite %s hoist_allocations | FileCheck %s

// The rows are those of a partial tile with a halo; the columns do not change.
// CHECK: memref.dim
// CHECK: memref.alloc(%{{.*}}) {{.*}} memref<?xi8>
// CHECK: scf.for
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @f(%x: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  scf.for %i = %c0 to %c6 step %c4 {
    %tile = affine.min affine_map<(i) -> (6 - i, 4)>(%i)
    %rows = affine.apply affine_map<(n) -> (n + 2)>(%tile)
    %columns = memref.dim %x, %c1 : memref<?x?xi32>
    %buffer = memref.alloc(%rows, %columns) : memref<?x?xi32>
    %value = arith.index_cast %rows : index to i32
    linalg.fill ins(%value : i32) outs(%buffer : memref<?x?xi32>)
    %last = memref.load %buffer[%tile, %c1] : memref<?x?xi32>
    vector.print %last : i32
    memref.dealloc %buffer : memref<?x?xi32>
  }
  return
}

func.func @main() {
  %x = memref.alloca() : memref<6x3xi32>
  %any = memref.cast %x : memref<6x3xi32> to memref<?x?xi32>
  call @f(%any) : (memref<?x?xi32>) -> ()
  // prints: 6
  // prints: 4
  return
}
