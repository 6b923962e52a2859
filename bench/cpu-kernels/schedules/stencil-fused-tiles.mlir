// A separable 3x3 blur whose horizontal pass is recomputed for each 8x64 tile; LLVM must vectorize.
module attributes {transform.with_named_sequence} {
  func.func @kernel(%input: tensor<258x258xf32>, %output: memref<256x256xf32>) {
    %third = arith.constant 0.333333343 : f32
    %input0 = tensor.extract_slice %input[0, 0] [258, 256] [1, 1] : tensor<258x258xf32> to tensor<258x256xf32>
    %input1 = tensor.extract_slice %input[0, 1] [258, 256] [1, 1] : tensor<258x258xf32> to tensor<258x256xf32>
    %input2 = tensor.extract_slice %input[0, 2] [258, 256] [1, 1] : tensor<258x258xf32> to tensor<258x256xf32>
    %rows_empty = tensor.empty() : tensor<258x256xf32>
    %rows = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]}
        ins(%input0, %input1, %input2 : tensor<258x256xf32>, tensor<258x256xf32>, tensor<258x256xf32>) outs(%rows_empty : tensor<258x256xf32>) attrs = {horizontal} {
    ^bb0(%previous: f32, %center: f32, %next: f32, %unused: f32):
      %pair = arith.addf %previous, %next : f32
      %sum = arith.addf %pair, %center : f32
      %mean = arith.mulf %sum, %third : f32
      linalg.yield %mean : f32
    } -> tensor<258x256xf32>
    %zero = arith.constant 0.0 : f32
    %weights = arith.constant dense<[0.25, 0.5, 0.25]> : tensor<3xf32>
    %empty = tensor.empty() : tensor<256x256xf32>
    %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<256x256xf32>) -> tensor<256x256xf32>
    %result = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0 + d1, d2)>, affine_map<(d0, d1, d2) -> (d1)>, affine_map<(d0, d1, d2) -> (d0, d2)>], iterator_types = ["parallel", "reduction", "parallel"]}
        ins(%rows, %weights : tensor<258x256xf32>, tensor<3xf32>) outs(%init : tensor<256x256xf32>) attrs = {vertical} {
    ^bb0(%value: f32, %weight: f32, %accumulator: f32):
      %term = arith.mulf %value, %weight : f32
      %sum = arith.addf %accumulator, %term : f32
      linalg.yield %sum : f32
    } -> tensor<256x256xf32>
    bufferization.materialize_in_destination %result in restrict writable %output : (tensor<256x256xf32>, memref<256x256xf32>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %horizontal = transform.structured.match attributes {horizontal} in %root : (!transform.any_op) -> !transform.any_op
    %vertical = transform.structured.match attributes {vertical} in %root : (!transform.any_op) -> !transform.any_op
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %forall = transform.structured.tile_using_forall %vertical tile_sizes [8, 0, 64]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %horizontal_tile, %horizontal_tile_parent = transform.structured.fuse_into_containing_op %horizontal into %forall
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fill_tile, %fill_tile_parent = transform.structured.fuse_into_containing_op %fill into %forall
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.apply_patterns to %func {
      transform.apply_patterns.tensor.fold_tensor_empty
      transform.apply_patterns.tensor.merge_consecutive_insert_extract_slice
    } : !transform.any_op
    transform.apply_patterns to %func {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }
}
