// RUN: %check_rewrite %s

// A small buffer goes on the stack even if the function also has a large one, which stays on the heap.
// steps: hone_cpu_pipeline
// prints: 6
// at most: 1 memref\.alloc\(
// at most: 0 memref\.alloca\(.*4194304
func.func @main() {
  %c1 = arith.constant 1 : index
  %three = arith.constant 3.0 : f32
  %small = memref.alloc() : memref<f32>
  %large = memref.alloc() : memref<4194304xf32>
  memref.store %three, %small[] : memref<f32>
  linalg.fill ins(%three : f32) outs(%large : memref<4194304xf32>)
  %a = memref.load %small[] : memref<f32>
  %b = memref.load %large[%c1] : memref<4194304xf32>
  %sum = arith.addf %a, %b : f32
  vector.print %sum : f32
  return
}
