!matrix = memref<512x128xf32>
!column = memref<512xf32>
func.func @softmax(%input: !matrix, %output: !matrix) {
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %column = memref.alloca() : !column
  %repeated = memref.alloca() : !matrix
  linalg.fill ins(%lowest : f32) outs(%column : !column)
  linalg.reduce { arith.maximumf } ins(%input : !matrix) outs(%column : !column) dimensions = [1]
  linalg.broadcast ins(%column : !column) outs(%repeated : !matrix) dimensions = [1]
  linalg.sub ins(%input, %repeated : !matrix, !matrix) outs(%output : !matrix)
  linalg.exp ins(%output : !matrix) outs(%output : !matrix)
  linalg.fill ins(%zero : f32) outs(%column : !column)
  linalg.reduce { arith.addf } ins(%output : !matrix) outs(%column : !column) dimensions = [1]
  linalg.broadcast ins(%column : !column) outs(%repeated : !matrix) dimensions = [1]
  linalg.div ins(%output, %repeated : !matrix, !matrix) outs(%output : !matrix)
  return
}
