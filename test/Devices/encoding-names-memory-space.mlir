// RUN: %check_rewrite %s

// With use_encoding_for_memory_space, a tensor encoding becomes the memory space of its buffer.
// steps: inline
// at least: 1 memref\.alloc\(\).*memref<8xf32, 3>
func.func @kernel(%x: tensor<8xf32, 1>, %position: index) -> f32 {
  %scratch = tensor.empty() : tensor<8xf32, 3>
  %y = linalg.exp ins(%x : tensor<8xf32, 1>) outs(%scratch : tensor<8xf32, 3>) -> tensor<8xf32, 3>
  %element = tensor.extract %y[%position] : tensor<8xf32, 3>
  return %element : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocs, %copies = transform.hone.bufferize %root {use_encoding_for_memory_space = true} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
