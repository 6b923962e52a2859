// RUN: %check_rewrite %s

// plan_memory must pack temporaries whose sizes are known at function entry into one allocation.
// steps: hone_pipeline plan_memory
// at most: 1 memref\.alloc\(
!tokens = tensor<?x64xf32>
!weights = tensor<64x64xf32>
func.func @run_layers(%x: !tokens, %w: !weights, %output: memref<?x64xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %token_count = tensor.dim %x, %c0 : !tokens
  %empty = tensor.empty(%token_count) : !tokens
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !tokens) -> !tokens
  %a = linalg.matmul ins(%x, %w : !tokens, !weights) outs(%zeros : !tokens) -> !tokens
  %b = linalg.matmul ins(%a, %w : !tokens, !weights) outs(%zeros : !tokens) -> !tokens
  %c = linalg.matmul ins(%b, %w : !tokens, !weights) outs(%zeros : !tokens) -> !tokens
  %d = linalg.matmul ins(%c, %w : !tokens, !weights) outs(%zeros : !tokens) -> !tokens
  bufferization.materialize_in_destination %d in restrict writable %output : (!tokens, memref<?x64xf32>) -> ()
  return
}
