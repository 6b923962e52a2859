// c += a * b in 32x32 block tiles. Asynchronous copies fetch the operand tiles of the next reduction
// step into one half of a double buffer while the threads multiply those in the other half.
// max shared bytes: 8192
// barriers: 1
!a_buffers = memref<2x32x16xf32, #gpu.address_space<workgroup>>
!b_buffers = memref<2x16x32xf32, #gpu.address_space<workgroup>>
!a_tile = memref<32x16xf32, strided<[16, 1], offset: ?>, #gpu.address_space<workgroup>>
!b_tile = memref<16x32xf32, strided<[32, 1], offset: ?>, #gpu.address_space<workgroup>>
!a_part = memref<4x16xf32, strided<[16, 1], offset: ?>, #gpu.address_space<workgroup>>
!b_part = memref<16x4xf32, strided<[32, 1], offset: ?>, #gpu.address_space<workgroup>>
!c_part = memref<4x4xf32, strided<[256, 1], offset: ?>>
#times4 = affine_map<(i) -> (i * 4)>
#a_row = affine_map<(thread) -> (thread floordiv 4)>
#a_column = affine_map<(thread) -> ((thread mod 4) * 4)>
#b_row = affine_map<(thread) -> (thread floordiv 8)>
#b_column = affine_map<(thread) -> ((thread mod 8) * 4)>
#in_block = affine_map<(block, i) -> (block * 32 + i)>
#in_step = affine_map<(step, i) -> (step * 16 + i)>
func.func @matmul_async(%a: memref<256x128xf32> {hone.distinct}, %b: memref<128x256xf32> {hone.distinct}, %c: memref<256x256xf32>) {
  scf.forall (%block_y, %block_x) in (8, 8) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c8 = arith.constant 8 : index
    %c9 = arith.constant 9 : index
    %a_buffers = memref.alloc() {alignment = 16} : !a_buffers
    %b_buffers = memref.alloc() {alignment = 16} : !b_buffers
    scf.for %step = %c0 to %c9 step %c1 {
      %next_step = arith.addi %step, %c1 : index
      %loading = arith.remui %step, %c2 : index
      %loaded = arith.remui %next_step, %c2 : index
      %has_next = arith.cmpi ult, %step, %c8 : index
      scf.if %has_next {
        %a_tile = memref.subview %a_buffers[%loading, 0, 0] [1, 32, 16] [1, 1, 1] : !a_buffers to !a_tile
        %b_tile = memref.subview %b_buffers[%loading, 0, 0] [1, 16, 32] [1, 1, 1] : !b_buffers to !b_tile
        scf.forall (%thread) in (64) {
          scf.for %half = %c0 to %c2 step %c1 {
            %chunk = affine.apply affine_map<(half, thread) -> (half * 64 + thread)>(%half, %thread)
            %a_row = affine.apply #a_row(%chunk)
            %a_column = affine.apply #a_column(%chunk)
            %i = affine.apply #in_block(%block_y, %a_row)
            %a_k = affine.apply #in_step(%step, %a_column)
            %a_copy = nvgpu.device_async_copy %a[%i, %a_k], %a_tile[%a_row, %a_column], 4 : memref<256x128xf32> to !a_tile
            %b_row = affine.apply #b_row(%chunk)
            %b_column = affine.apply #b_column(%chunk)
            %b_k = affine.apply #in_step(%step, %b_row)
            %j = affine.apply #in_block(%block_x, %b_column)
            %b_copy = nvgpu.device_async_copy %b[%b_k, %j], %b_tile[%b_row, %b_column], 4 : memref<128x256xf32> to !b_tile
          }
        } {mapping = [#gpu.thread<linear_dim_0>]}
      }
      %has_previous = arith.cmpi ugt, %step, %c0 : index
      %group = nvgpu.device_async_create_group
      scf.if %has_previous {
        %a_tile = memref.subview %a_buffers[%loaded, 0, 0] [1, 32, 16] [1, 1, 1] : !a_buffers to !a_tile
        %b_tile = memref.subview %b_buffers[%loaded, 0, 0] [1, 16, 32] [1, 1, 1] : !b_buffers to !b_tile
        scf.forall (%y, %x) in (8, 8) {
          %row = affine.apply #times4(%y)
          %column = affine.apply #times4(%x)
          %i = affine.apply #in_block(%block_y, %row)
          %j = affine.apply #in_block(%block_x, %column)
          %a_part = memref.subview %a_tile[%row, 0] [4, 16] [1, 1] : !a_tile to !a_part
          %b_part = memref.subview %b_tile[0, %column] [16, 4] [1, 1] : !b_tile to !b_part
          %c_part = memref.subview %c[%i, %j] [4, 4] [1, 1] : memref<256x256xf32> to !c_part
          linalg.matmul ins(%a_part, %b_part : !a_part, !b_part) outs(%c_part : !c_part)
        } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
      }
      nvgpu.device_async_wait %group
    }
  } {mapping = [#gpu.block<y>, #gpu.block<x>]}
  return
}
