// RUN: %check_rewrite %s

// A buffer that a linalg body yields into a table of memrefs stays allocated while the table is read.
// steps: hone_deallocate
// prints: 7
// may leak
func.func @main() {
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %buffer = memref.alloc() : memref<4xi32>
  memref.store %seven, %buffer[%c0] : memref<4xi32>
  %table = memref.alloca() : memref<2xmemref<4xi32>>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%table : memref<2xmemref<4xi32>>) {
  ^bb0(%entry: memref<4xi32>):
    linalg.yield %buffer : memref<4xi32>
  }
  %loaded = memref.load %table[%c0] : memref<2xmemref<4xi32>>
  %element = memref.load %loaded[%c0] : memref<4xi32>
  vector.print %element : i32
  return
}
