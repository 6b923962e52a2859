// RUN: %check_rewrite %s

// A peak_bytes budget of 1024 must fail for a function that holds three call results of 1024 bytes each at once.
// steps: inline
// must refuse
func.func private @create_buffer(%value: f32) -> memref<256xf32> {
  %buffer = memref.alloc() : memref<256xf32>
  linalg.fill ins(%value : f32) outs(%buffer : memref<256xf32>)
  return %buffer : memref<256xf32>
}
func.func @sum_three(%value: f32, %output: memref<256xf32>) {
  %a = call @create_buffer(%value) : (f32) -> memref<256xf32>
  %b = call @create_buffer(%value) : (f32) -> memref<256xf32>
  %c = call @create_buffer(%value) : (f32) -> memref<256xf32>
  linalg.add ins(%a, %b : memref<256xf32>, memref<256xf32>) outs(%output : memref<256xf32>)
  linalg.add ins(%c, %output : memref<256xf32>, memref<256xf32>) outs(%output : memref<256xf32>)
  memref.dealloc %a : memref<256xf32>
  memref.dealloc %b : memref<256xf32>
  memref.dealloc %c : memref<256xf32>
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    transform.hone.expect_at_most %module {peak_bytes = 1024} : !transform.any_op
    transform.yield
  }
}
