// Two layers fused in an scf.forall over row blocks, each with a temporary, on OpenMP threads.
// threads: 2
module attributes {transform.with_named_sequence} {
  func.func @kernel(%input: tensor<256x64xf32>, %weights1: tensor<64x256xf32>, %bias: tensor<256xf32>, %weights2: tensor<256x64xf32>, %output: memref<256x64xf32>) {
    %zero = arith.constant 0.0 : f32
    %empty = tensor.empty() : tensor<256x256xf32>
    %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<256x256xf32>) -> tensor<256x256xf32>
    %hidden = linalg.matmul {first} ins(%input, %weights1 : tensor<256x64xf32>, tensor<64x256xf32>) outs(%init : tensor<256x256xf32>) -> tensor<256x256xf32>
    %result = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]}
        ins(%hidden, %bias : tensor<256x256xf32>, tensor<256xf32>) outs(%empty : tensor<256x256xf32>) attrs = {epilogue} {
    ^bb0(%value: f32, %offset: f32, %unused: f32):
      %sum = arith.addf %value, %offset : f32
      %clamped = arith.maxnumf %sum, %zero : f32
      linalg.yield %clamped : f32
    } -> tensor<256x256xf32>
    %empty2 = tensor.empty() : tensor<256x64xf32>
    %init2 = linalg.fill ins(%zero : f32) outs(%empty2 : tensor<256x64xf32>) -> tensor<256x64xf32>
    %product = linalg.matmul {second} ins(%result, %weights2 : tensor<256x256xf32>, tensor<256x64xf32>) outs(%init2 : tensor<256x64xf32>) -> tensor<256x64xf32>
    bufferization.materialize_in_destination %product in restrict writable %output : (tensor<256x64xf32>, memref<256x64xf32>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %first = transform.structured.match attributes {first} in %root : (!transform.any_op) -> !transform.any_op
    %second = transform.structured.match attributes {second} in %root : (!transform.any_op) -> !transform.any_op
    %epilogue = transform.structured.match attributes {epilogue} in %root : (!transform.any_op) -> !transform.any_op
    %fills = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %second_tile, %forall = transform.structured.tile_using_forall %second tile_sizes [8]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %epilogue_tile, %epilogue_tile_parent = transform.structured.fuse_into_containing_op %epilogue into %forall
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %first_tile, %first_tile_parent = transform.structured.fuse_into_containing_op %first into %forall
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fill_tiles, %fill_tiles_parent = transform.structured.fuse_into_containing_op %fills into %forall
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %first_step, %first_step_loops:3 = transform.structured.tile_using_for %first_tile tile_sizes [4, 16, 1]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %second_step, %second_step_loops:3 = transform.structured.tile_using_for %second_tile tile_sizes [4, 16, 1]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %epilogue_step, %epilogue_step_loops:2 = transform.structured.tile_using_for %epilogue_tile tile_sizes [1, 32]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %fill_steps, %fill_steps_loops:2 = transform.structured.tile_using_for %fill_tiles tile_sizes [1, 32]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.apply_patterns to %func {
      transform.apply_patterns.tensor.fold_tensor_empty
    } : !transform.any_op
    %vectorized = transform.structured.vectorize_children_and_apply_patterns %func
        : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.apply_cse to %vectorized : !transform.any_op
    %loops = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_licm to %loops : !transform.any_op
    transform.loop.hoist_loop_invariant_subsets %loops : !transform.any_op
    transform.apply_patterns to %vectorized {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.apply_cse to %vectorized : !transform.any_op
    transform.yield
  }
}
