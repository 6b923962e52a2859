// RUN: %check_rewrite %s

// A gpu.alloc that does not escape must get a gpu.dealloc after its last use.
// at least: 1 gpu\.dealloc
func.func @copy_through_device(%input: memref<64xf32>, %output: memref<64xf32>) {
  %device = gpu.alloc () : memref<64xf32>
  gpu.memcpy %device, %input : memref<64xf32>, memref<64xf32>
  gpu.memcpy %output, %device : memref<64xf32>, memref<64xf32>
  return
}
