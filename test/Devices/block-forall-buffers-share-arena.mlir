// RUN: %check_rewrite %s

// plan_memory must pack the workgroup buffers of one block-mapped scf.forall into an arena for each block.
// steps: plan_memory
// at most: 1 memref\.alloc\(
!shared = memref<64xf32, #gpu.address_space<workgroup>>
!row = memref<64xf32, strided<[1], offset: ?>>
func.func @transform_rows(%rows: memref<8x64xf32>) {
  scf.forall (%block) in (8) {
    %row = memref.subview %rows[%block, 0] [1, 64] [1, 1] : memref<8x64xf32> to !row
    %first = memref.alloc() : !shared
    linalg.exp ins(%row : !row) outs(%first : !shared)
    linalg.copy ins(%first : !shared) outs(%row : !row)
    %second = memref.alloc() : !shared
    linalg.tanh ins(%row : !row) outs(%second : !shared)
    linalg.copy ins(%second : !shared) outs(%row : !row)
  } {mapping = [#gpu.block<x>]}
  return
}
