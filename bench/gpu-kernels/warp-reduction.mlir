// sums[row] += the sum of a row, one block for each. Each of two warps reduces half of the row with
// shuffles, and the block adds up their results.
// max shared bytes: 8
// barriers: 1
func.func @warp_reduction(%input: memref<256x1024xf32> {hone.distinct}, %sums: memref<256xf32>) {
  scf.forall (%row) in (256) {
    %partial_sums = memref.alloc() : memref<2xf32>
    scf.forall (%warp) in (2) {
      %c0 = arith.constant 0 : index
      %c32 = arith.constant 32 : index
      %c512 = arith.constant 512 : index
      %zero = arith.constant 0.0 : f32
      %lane = gpu.lane_id
      %own_sum = scf.for %i = %lane to %c512 step %c32 iter_args(%sum = %zero) -> f32 {
        %column = affine.apply affine_map<(warp, i) -> (warp * 512 + i)>(%warp, %i)
        %element = memref.load %input[%row, %column] : memref<256x1024xf32>
        %next = arith.addf %sum, %element : f32
        scf.yield %next : f32
      }
      %first = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %round_count = arith.constant 5 : i32
      %width = arith.constant 32 : i32
      %warp_sum = scf.for %round = %first to %round_count step %one iter_args(%sum = %own_sum) -> f32 : i32 {
        %mask = arith.shli %one, %round : i32
        %other, %is_valid = gpu.shuffle xor %sum, %mask, %width : f32
        %next = arith.addf %sum, %other : f32
        scf.yield %next : f32
      }
      %is_first = arith.cmpi eq, %lane, %c0 : index
      scf.if %is_first {
        memref.store %warp_sum, %partial_sums[%warp] : memref<2xf32>
      }
    } {mapping = [#gpu.warp<linear_dim_0>]}
    %sum = memref.subview %sums[%row] [1] [1] : memref<256xf32> to memref<f32, strided<[], offset: ?>>
    linalg.reduce { arith.addf } ins(%partial_sums : memref<2xf32>) outs(%sum : memref<f32, strided<[], offset: ?>>) dimensions = [0]
  } {mapping = [#gpu.block<x>]}
  return
}
