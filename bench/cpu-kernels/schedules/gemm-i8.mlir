// An i8 GEMM that accumulates in vectorized 4x16 tiles of i32, fused with requantization to i8.
module attributes {transform.with_named_sequence} {
  func.func @kernel(%lhs: tensor<192x128xi8>, %rhs: tensor<128x192xi8>, %bias: tensor<192xi32>, %output: memref<192x192xi8>) {
    %zero = arith.constant 0 : i32
    %shift = arith.constant 10 : i32
    %minimum = arith.constant -128 : i32
    %maximum = arith.constant 127 : i32
    %empty = tensor.empty() : tensor<192x192xi32>
    %init = linalg.fill ins(%zero : i32) outs(%empty : tensor<192x192xi32>) -> tensor<192x192xi32>
    %product = linalg.matmul ins(%lhs, %rhs : tensor<192x128xi8>, tensor<128x192xi8>) outs(%init : tensor<192x192xi32>) -> tensor<192x192xi32>
    %narrow_empty = tensor.empty() : tensor<192x192xi8>
    %result = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]}
        ins(%product, %bias : tensor<192x192xi32>, tensor<192xi32>) outs(%narrow_empty : tensor<192x192xi8>) attrs = {epilogue} {
    ^bb0(%value: i32, %offset: i32, %unused: i8):
      %sum = arith.addi %value, %offset : i32
      %scaled = arith.shrsi %sum, %shift : i32
      %bounded = arith.maxsi %scaled, %minimum : i32
      %clamped = arith.minsi %bounded, %maximum : i32
      %narrow = arith.trunci %clamped : i32 to i8
      linalg.yield %narrow : i8
    } -> tensor<192x192xi8>
    bufferization.materialize_in_destination %result in restrict writable %output : (tensor<192x192xi8>, memref<192x192xi8>) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %func = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %epilogue = transform.structured.match attributes {epilogue} in %root : (!transform.any_op) -> !transform.any_op
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %forall = transform.structured.tile_using_forall %epilogue tile_sizes [4, 16]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %matmul_tile, %matmul_tile_parent = transform.structured.fuse_into_containing_op %matmul into %forall
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %fill_tile, %fill_tile_parent = transform.structured.fuse_into_containing_op %fill into %forall
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %step, %step_loops = transform.structured.tile_using_for %matmul_tile tile_sizes [0, 0, 1]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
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
