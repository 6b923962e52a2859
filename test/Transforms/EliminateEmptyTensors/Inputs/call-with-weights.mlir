// Read-only globals: a write to either ends the run.
memref.global "private" constant @x : memref<4xi32> = dense<[1, 2, 3, 4]>
memref.global "private" constant @weights : memref<4xi32> = dense<[5, 6, 7, 8]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %x = memref.get_global @x : memref<4xi32>
  %weights = memref.get_global @weights : memref<4xi32>
  %sum = call @f(%x, %weights) : (memref<4xi32>, memref<4xi32>) -> memref<4xi32>
  %row = vector.load %sum[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  // prints: ( 26, 40, 58, 80 )
  return
}
