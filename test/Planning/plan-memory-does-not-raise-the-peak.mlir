// RUN: %check_rewrite %s

// plan_memory must not raise the peak (4352 bytes here) when a large temporary dies before the result is allocated.
// steps: inline
// prints: 3
func.func @compute(%value: f32) -> memref<1024xf32> {
  %c0 = arith.constant 0 : index
  %large = memref.alloc() : memref<1024xf32>
  linalg.fill ins(%value : f32) outs(%large : memref<1024xf32>)
  %small = memref.alloc() : memref<64xf32>
  linalg.fill ins(%value : f32) outs(%small : memref<64xf32>)
  %from_large = memref.load %large[%c0] : memref<1024xf32>
  memref.dealloc %large : memref<1024xf32>
  %result = memref.alloc() : memref<1024xf32>
  linalg.fill ins(%from_large : f32) outs(%result : memref<1024xf32>)
  %from_small = memref.load %small[%c0] : memref<64xf32>
  memref.dealloc %small : memref<64xf32>
  memref.store %from_small, %result[%c0] : memref<1024xf32>
  return %result : memref<1024xf32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %value = arith.constant 3.0 : f32
  %result = call @compute(%value) : (f32) -> memref<1024xf32>
  %first = memref.load %result[%c0] : memref<1024xf32>
  vector.print %first : f32
  memref.dealloc %result : memref<1024xf32>
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %function = transform.structured.match attributes {sym_name = "compute"} in %root : (!transform.any_op) -> !transform.any_op
    transform.hone.expect_at_most %function {peak_bytes = 4352} : !transform.any_op
    %arenas = transform.hone.plan_memory %function : (!transform.any_op) -> !transform.any_op
    transform.hone.expect_at_most %function {peak_bytes = 4352} : !transform.any_op
    transform.yield
  }
}
