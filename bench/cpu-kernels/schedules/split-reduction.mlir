// Row norms by split_reduction into 32 partial sums, which a loop updates as one vector.
module attributes {transform.with_named_sequence} {
  func.func @kernel(%input: tensor<256x4096xf32>, %output: memref<256xf32>) {
    %zero = arith.constant 0.0 : f32
    %empty = tensor.empty() : tensor<256xf32>
    %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<256xf32>) -> tensor<256xf32>
    %sums = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]}
        ins(%input : tensor<256x4096xf32>) outs(%init : tensor<256xf32>) attrs = {reduction} {
    ^bb0(%value: f32, %accumulator: f32):
      %square = arith.mulf %value, %value : f32
      %sum = arith.addf %square, %accumulator : f32
      linalg.yield %sum : f32
    } -> tensor<256xf32>
    %result = linalg.sqrt ins(%sums : tensor<256xf32>) outs(%empty : tensor<256xf32>) -> tensor<256xf32>
    bufferization.materialize_in_destination %result in restrict writable %output : (tensor<256xf32>, memref<256xf32>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %reduction = transform.structured.match attributes {reduction} in %root : (!transform.any_op) -> !transform.any_op
    %partial_empty, %fill, %partial, %combine = transform.structured.split_reduction %reduction
        {split_factor = 32, insert_split_dimension = 1, inner_parallel}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %step, %step_loops:2 = transform.structured.tile_using_for %partial tile_sizes [1, 1, 0]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %row, %row_loops = transform.structured.tile_using_for %combine tile_sizes [1, 0]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.structured.vectorize %step : !transform.any_op
    transform.structured.vectorize %row : !transform.any_op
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
