// One step of a decoder. It appends a key and a value to its caches, and returns them after the
// output of linear attention over the rows so far.
!cache = tensor<4096x256xf32>
!prefix = tensor<?x256xf32>
!row = tensor<256xf32>
!matrix = tensor<256x256xf32>

func.func @step(%keys: !cache, %values: !cache, %x: !row, %key_weights: !matrix, %value_weights: !matrix,
                %position: index) -> (!row, !cache, !cache) {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !row
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !row) -> !row
  %key = linalg.matvec ins(%key_weights, %x : !matrix, !row) outs(%zeros : !row) -> !row
  %value = linalg.matvec ins(%value_weights, %x : !matrix, !row) outs(%zeros : !row) -> !row
  %new_keys = tensor.insert_slice %key into %keys[%position, 0] [1, 256] [1, 1] : !row into !cache
  %new_values = tensor.insert_slice %value into %values[%position, 0] [1, 256] [1, 1] : !row into !cache

  %c1 = arith.constant 1 : index
  %length = arith.addi %position, %c1 : index
  %past_keys = tensor.extract_slice %new_keys[0, 0] [%length, 256] [1, 1] : !cache to !prefix
  %past_values = tensor.extract_slice %new_values[0, 0] [%length, 256] [1, 1] : !cache to !prefix
  %empty_scores = tensor.empty(%length) : tensor<?xf32>
  %zero_scores = linalg.fill ins(%zero : f32) outs(%empty_scores : tensor<?xf32>) -> tensor<?xf32>
  %scores = linalg.matvec ins(%past_keys, %x : !prefix, !row) outs(%zero_scores : tensor<?xf32>) -> tensor<?xf32>
  %output = linalg.vecmat ins(%scores, %past_values : tensor<?xf32>, !prefix) outs(%zeros : !row) -> !row
  return %output, %new_keys, %new_values : !row, !cache, !cache
}
