// Each block squares a tile, and writes its transpose: threads read the squares of other threads.
!matrix = tensor<64x16xf32>
!tile = tensor<16x16xf32>
func.func @kernel(%input: !matrix, %output: memref<64x16xf32>) {
  %destination = bufferization.to_tensor %output restrict writable : memref<64x16xf32> to !matrix
  %result = scf.forall (%block) in (4) shared_outs(%shared = %destination) -> !matrix {
    %row = affine.apply affine_map<(i) -> (i * 16)>(%block)
    %tile = tensor.extract_slice %input[%row, 0] [16, 16] [1, 1] : !matrix to !tile
    %empty = tensor.empty() : !tile
    %squares = linalg.square ins(%tile : !tile) outs(%empty : !tile) -> !tile
    %output_tile = tensor.extract_slice %shared[%row, 0] [16, 16] [1, 1] : !matrix to !tile
    %transposed = linalg.transpose ins(%squares : !tile) outs(%output_tile : !tile) permutation = [1, 0]
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %transposed into %shared[%row, 0] [16, 16] [1, 1] : !tile into !matrix
    }
  } {mapping = [#gpu.block<x>]}
  bufferization.materialize_in_destination %result in writable %output : (!matrix, memref<64x16xf32>) -> ()
  return
}
