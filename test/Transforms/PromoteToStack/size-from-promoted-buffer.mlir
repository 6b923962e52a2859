// RUN: %check_rewrite %s

// A size that comes from a memref.dim of another promoted buffer is bounded in the same application.
// steps: promote_to_stack
// at most: 0 memref\.alloc\(

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %source = memref.alloc(%c2) : memref<?xi32>
  %size = memref.dim %source, %c0 : memref<?xi32>
  %padded_size = affine.apply affine_map<()[s] -> (s + 1)>()[%size]
  %padded = memref.alloc(%padded_size) : memref<?xi32>
  linalg.fill ins(%seven : i32) outs(%padded : memref<?xi32>)
  %x = memref.load %padded[%size] : memref<?xi32>
  // prints: 7
  vector.print %x : i32
  memref.dealloc %source : memref<?xi32>
  memref.dealloc %padded : memref<?xi32>
  return
}
