// RUN: %check_rewrite %s

// A 16-byte temporary of an scf.forall iteration is not allocated on the heap.
// steps: hone_cpu_pipeline
// at most: 0 memref\.alloc\(
// prints: 16
func.func @kernel(%input: memref<8x4xf32>, %output: memref<8xf32>) {
  scf.forall (%row) in (8) {
    %input_row = memref.subview %input[%row, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    %squares = memref.alloc() : memref<4xf32>
    linalg.square ins(%input_row : memref<4xf32, strided<[1], offset: ?>>) outs(%squares : memref<4xf32>)
    %sum = memref.subview %output[%row] [1] [1] : memref<8xf32> to memref<f32, strided<[], offset: ?>>
    linalg.reduce { arith.addf } ins(%squares : memref<4xf32>) outs(%sum : memref<f32, strided<[], offset: ?>>) dimensions = [0]
  }
  return
}

memref.global "private" constant @input : memref<8x4xf32> = dense<2.0>
memref.global "private" @output : memref<8xf32> = dense<0.0>

func.func @main() {
  %c5 = arith.constant 5 : index
  %input = memref.get_global @input : memref<8x4xf32>
  %output = memref.get_global @output : memref<8xf32>
  func.call @kernel(%input, %output) : (memref<8x4xf32>, memref<8xf32>) -> ()
  %element = memref.load %output[%c5] : memref<8xf32>
  vector.print %element : f32
  return
}
