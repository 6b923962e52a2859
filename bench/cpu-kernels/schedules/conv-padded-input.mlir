// A 3x3 convolution of a padded input, fused with bias and ReLU, decomposed to 1-D and vectorized.
module attributes {transform.with_named_sequence} {
  func.func @kernel(%input: tensor<1x28x28x16xf32>, %filter: tensor<3x3x16x32xf32>, %bias: tensor<32xf32>, %output: memref<1x28x28x32xf32>) {
    %zero = arith.constant 0.0 : f32
    %padded = tensor.pad %input low[0, 1, 1, 0] high[0, 1, 1, 0] {
    ^bb0(%n: index, %h: index, %w: index, %c: index):
      tensor.yield %zero : f32
    } : tensor<1x28x28x16xf32> to tensor<1x30x30x16xf32>
    %empty = tensor.empty() : tensor<1x28x28x32xf32>
    %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32>
    %conv = linalg.conv_2d_nhwc_hwcf ins(%padded, %filter : tensor<1x30x30x16xf32>, tensor<3x3x16x32xf32>)
        outs(%init : tensor<1x28x28x32xf32>) -> tensor<1x28x28x32xf32>
    %result = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>, affine_map<(d0, d1, d2, d3) -> (d3)>, affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
        ins(%conv, %bias : tensor<1x28x28x32xf32>, tensor<32xf32>) outs(%empty : tensor<1x28x28x32xf32>) attrs = {epilogue} {
    ^bb0(%value: f32, %offset: f32, %unused: f32):
      %sum = arith.addf %value, %offset : f32
      %clamped = arith.maxnumf %sum, %zero : f32
      linalg.yield %clamped : f32
    } -> tensor<1x28x28x32xf32>
    bufferization.materialize_in_destination %result in restrict writable %output : (tensor<1x28x28x32xf32>, memref<1x28x28x32xf32>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %epilogue = transform.structured.match attributes {epilogue} in %root : (!transform.any_op) -> !transform.any_op
    %conv = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf"]} in %root : (!transform.any_op) -> !transform.any_op
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %forall = transform.structured.tile_using_forall %epilogue tile_sizes [0, 1, 4, 16]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %conv_tile, %conv_tile_parent = transform.structured.fuse_into_containing_op %conv into %forall
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fill_tile, %fill_tile_parent = transform.structured.fuse_into_containing_op %fill into %forall
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %step, %step_loops:3 = transform.structured.tile_using_for %conv_tile tile_sizes [0, 0, 0, 0, 1, 1, 1]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %row = transform.structured.decompose %step : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %row : !transform.any_op
    transform.structured.vectorize %fill_tile : !transform.any_op
    transform.structured.vectorize %tile : !transform.any_op
    transform.apply_patterns to %func {
      transform.apply_patterns.tensor.fold_tensor_subset_ops_into_vector_transfers
    } : !transform.any_op
    transform.apply_patterns to %func {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %loops : !transform.any_op
    transform.loop.hoist_loop_invariant_subsets %loops : !transform.any_op
    transform.apply_patterns to %func {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.apply_cse to %func : !transform.any_op
    transform.yield
  }
}
