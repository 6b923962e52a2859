// A separable 3x3 blur whose horizontal pass is recomputed for each 8x64 tile; LLVM must vectorize.
// Generated from schedules/stencil-fused-tiles.mlir by schedules/apply.py.
#map = affine_map<(d0) -> (d0 * 8)>
#map1 = affine_map<(d0) -> (d0 * 64)>
#map2 = affine_map<(d0) -> (d0 * 64 + 1)>
#map3 = affine_map<(d0) -> (d0 * 64 + 2)>
#map4 = affine_map<(d0, d1) -> (d0, d1)>
#map5 = affine_map<(d0, d1, d2) -> (d0 + d1, d2)>
#map6 = affine_map<(d0, d1, d2) -> (d1)>
#map7 = affine_map<(d0, d1, d2) -> (d0, d2)>
module {
  func.func @kernel(%arg0: tensor<258x258xf32>, %arg1: memref<256x256xf32>) {
    %cst = arith.constant dense<[2.500000e-01, 5.000000e-01, 2.500000e-01]> : tensor<3xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 0.333333343 : f32
    %0 = tensor.empty() : tensor<256x256xf32>
    %1 = scf.forall (%arg2, %arg3) in (32, 4) shared_outs(%arg4 = %0) -> (tensor<256x256xf32>) {
      %2 = affine.apply #map(%arg2)
      %3 = affine.apply #map1(%arg3)
      %extracted_slice = tensor.extract_slice %arg0[%2, %3] [10, 64] [1, 1] : tensor<258x258xf32> to tensor<10x64xf32>
      %4 = affine.apply #map2(%arg3)
      %extracted_slice_2 = tensor.extract_slice %arg0[%2, %4] [10, 64] [1, 1] : tensor<258x258xf32> to tensor<10x64xf32>
      %5 = affine.apply #map3(%arg3)
      %extracted_slice_3 = tensor.extract_slice %arg0[%2, %5] [10, 64] [1, 1] : tensor<258x258xf32> to tensor<10x64xf32>
      %6 = tensor.empty() : tensor<10x64xf32>
      %7 = linalg.generic {indexing_maps = [#map4, #map4, #map4, #map4], iterator_types = ["parallel", "parallel"]} ins(%extracted_slice, %extracted_slice_2, %extracted_slice_3 : tensor<10x64xf32>, tensor<10x64xf32>, tensor<10x64xf32>) outs(%6 : tensor<10x64xf32>) attrs =  {horizontal} {
      ^bb0(%in: f32, %in_5: f32, %in_6: f32, %out: f32):
        %10 = arith.addf %in, %in_6 : f32
        %11 = arith.addf %10, %in_5 : f32
        %12 = arith.mulf %11, %cst_1 : f32
        linalg.yield %12 : f32
      } -> tensor<10x64xf32>
      %extracted_slice_4 = tensor.extract_slice %arg4[%2, %3] [8, 64] [1, 1] : tensor<256x256xf32> to tensor<8x64xf32>
      %8 = linalg.fill ins(%cst_0 : f32) outs(%extracted_slice_4 : tensor<8x64xf32>) -> tensor<8x64xf32>
      %9 = linalg.generic {indexing_maps = [#map5, #map6, #map7], iterator_types = ["parallel", "reduction", "parallel"]} ins(%7, %cst : tensor<10x64xf32>, tensor<3xf32>) outs(%8 : tensor<8x64xf32>) attrs =  {vertical} {
      ^bb0(%in: f32, %in_5: f32, %out: f32):
        %10 = arith.mulf %in, %in_5 : f32
        %11 = arith.addf %out, %10 : f32
        linalg.yield %11 : f32
      } -> tensor<8x64xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %9 into %arg4[%2, %3] [8, 64] [1, 1] : tensor<8x64xf32> into tensor<256x256xf32>
      }
    }
    bufferization.materialize_in_destination %1 in restrict writable %arg1 : (tensor<256x256xf32>, memref<256x256xf32>) -> ()
    return
  }
}
