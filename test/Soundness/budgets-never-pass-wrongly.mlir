// RUN: %mlir_opt %s --canonicalize --transform-interpreter --verify-diagnostics

// The canonicalizer keeps a budget, which counts an allocation in a linalg body as one in a loop.
func.func private @use(memref<4xf32>) -> f32
func.func @f(%output: memref<8xf32>) {
  linalg.map outs(%output : memref<8xf32>) (%init: f32) {
    // expected-note @below {{'memref.alloc'}}
    %scratch = memref.alloc() : memref<4xf32>
    %element = func.call @use(%scratch) : (memref<4xf32>) -> f32
    linalg.yield %element : f32
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{expected at most 0 allocs_in_loops, but found 1}}
    transform.hone.expect_at_most %root {allocs_in_loops = 0} : !transform.any_op
    transform.yield
  }
}
