// RUN: %check_rewrite %s

// A tiled linalg.pack without padding reads its source tile directly, with no temporary and no copy.
// at most: 0 memref\.copy
// at most: 1 memref\.alloc\(
// prints: 14
func.func @kernel(%source: tensor<4x4xf32>) -> tensor<2x2x2x2xf32> {
  %empty = tensor.empty() : tensor<2x2x2x2xf32>
  %result = scf.forall (%i, %j) in (2, 2) shared_outs(%output = %empty) -> tensor<2x2x2x2xf32> {
    %row = affine.apply affine_map<(d) -> (d * 2)>(%i)
    %column = affine.apply affine_map<(d) -> (d * 2)>(%j)
    %source_tile = tensor.extract_slice %source[%row, %column] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
    %output_tile = tensor.extract_slice %output[%i, %j, 0, 0] [1, 1, 2, 2] [1, 1, 1, 1] : tensor<2x2x2x2xf32> to tensor<1x1x2x2xf32>
    %packed = linalg.pack %source_tile inner_dims_pos = [0, 1] inner_tiles = [2, 2] into %output_tile : tensor<2x2xf32> -> tensor<1x1x2x2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %packed into %output[%i, %j, 0, 0] [1, 1, 2, 2] [1, 1, 1, 1] : tensor<1x1x2x2xf32> into tensor<2x2x2x2xf32>
    }
  }
  return %result : tensor<2x2x2x2xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %source = arith.constant dense<[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0], [8.0, 9.0, 10.0, 11.0], [12.0, 13.0, 14.0, 15.0]]> : tensor<4x4xf32>
  %result = func.call @kernel(%source) : (tensor<4x4xf32>) -> tensor<2x2x2x2xf32>
  %element = tensor.extract %result[%c1, %c1, %c1, %c0] : tensor<2x2x2x2xf32>
  vector.print %element : f32
  return
}
