// RUN: %check_rewrite %s

// A temporary that is computed from constant memory and then only copied to an output buffer is replaced by that buffer.
// prints: ( 1, 4, 9, 16 )
// at most: 0 memref\.copy
// at most: 0 memref\.alloc\(
memref.global "private" constant @table : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
func.func @kernel(%out: memref<4xf32>) {
  %table = memref.get_global @table : memref<4xf32>
  %temporary = memref.alloc() : memref<4xf32>
  linalg.mul ins(%table, %table : memref<4xf32>, memref<4xf32>) outs(%temporary : memref<4xf32>)
  memref.copy %temporary, %out : memref<4xf32> to memref<4xf32>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %out = memref.alloca() : memref<4xf32>
  func.call @kernel(%out) : (memref<4xf32>) -> ()
  %v = vector.load %out[%c0] : memref<4xf32>, vector<4xf32>
  vector.print %v : vector<4xf32>
  return
}
