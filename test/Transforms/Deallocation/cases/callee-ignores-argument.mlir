// RUN: %check_rewrite %s @hone_deallocate

// The caller keeps ownership of the argument, also with private-function-dynamic-ownership: one free each.
// at most: 0 extract_aligned_pointer_as_index
func.func private @fresh(%unused: memref<4xi32>) -> memref<4xi32> {
  %i2 = arith.constant 2 : i32
  %new = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i2 : i32) outs(%new : memref<4xi32>)
  return %new : memref<4xi32>
}

func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%a : memref<4xi32>)
  %b = call @fresh(%a) : (memref<4xi32>) -> memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %y = memref.load %b[%c0] : memref<4xi32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}

func.func @main() {
  %x = call @f() : () -> i32
  vector.print %x : i32
  // prints: 3
  return
}
