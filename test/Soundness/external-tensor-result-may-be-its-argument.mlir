// RUN: %check_rewrite %s

// An external function may return a view of its tensor argument, as docs/bufferization.md allows, so the two are not both freed unconditionally.
// at most: 1 \n    memref\.dealloc
func.func private @scale_in_place(tensor<4xf32>) -> tensor<4xf32> attributes {llvm.emit_c_interface}
func.func @main() {
  %c0 = arith.constant 0 : index
  %value = arith.constant 3.0 : f32
  %input = tensor.splat %value : tensor<4xf32>
  %scaled = call @scale_in_place(%input) : (tensor<4xf32>) -> tensor<4xf32>
  %element = tensor.extract %scaled[%c0] : tensor<4xf32>
  vector.print %element : f32
  return
}
