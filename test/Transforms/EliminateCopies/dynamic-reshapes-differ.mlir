// RUN: %check_rewrite %s

// Two expansions of one type have different sizes, so equal indices are different elements.
// MLIR 22's --expand-strided-metadata crashes on them, so they are folded first.
// lower: --fold-memref-alias-ops
// steps: eliminate_copies

func.func @f(%flat: memref<?xi32>, %rows: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  %i9 = arith.constant 9 : i32
  %wide = memref.expand_shape %flat [[0, 1]] output_shape [%rows, %columns] : memref<?xi32> into memref<?x?xi32>
  %tall = memref.expand_shape %flat [[0, 1]] output_shape [%columns, %rows] : memref<?xi32> into memref<?x?xi32>
  memref.store %i7, %wide[%c1, %c0] : memref<?x?xi32>
  %x = memref.load %tall[%c1, %c0] : memref<?x?xi32>
  // prints: 1
  vector.print %x : i32
  memref.store %i8, %wide[%c0, %c0] : memref<?x?xi32>
  memref.store %i9, %wide[%c1, %c1] : memref<?x?xi32>
  %y = memref.load %tall[%c2, %c0] : memref<?x?xi32>
  memref.store %i5, %wide[%c1, %c1] : memref<?x?xi32>
  // prints: 9
  vector.print %y : i32
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %i1 = arith.constant 1 : i32
  %flat = memref.alloca(%c6) : memref<?xi32>
  linalg.fill ins(%i1 : i32) outs(%flat : memref<?xi32>)
  func.call @f(%flat, %c2, %c3) : (memref<?xi32>, index, index) -> ()
  return
}
