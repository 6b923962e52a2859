// Two layers fused in an scf.forall over row blocks, each with a temporary, on OpenMP threads.
// threads: 2
// Generated from schedules/mlp-threads.mlir by schedules/apply.py.
#map = affine_map<(d0) -> (d0 * 8)>
#map1 = affine_map<(d0)[s0] -> (d0 * 8 + s0)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @kernel(%arg0: tensor<256x64xf32>, %arg1: tensor<64x256xf32>, %arg2: tensor<256xf32>, %arg3: tensor<256x64xf32>, %arg4: memref<256x64xf32>) {
    %0 = ub.poison : f32
    %cst = arith.constant dense<0.000000e+00> : vector<1x32xf32>
    %c16 = arith.constant 16 : index
    %c4 = arith.constant 4 : index
    %c64 = arith.constant 64 : index
    %c32 = arith.constant 32 : index
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c8 = arith.constant 8 : index
    %c0 = arith.constant 0 : index
    %1 = tensor.empty() : tensor<256x64xf32>
    %2 = scf.forall (%arg5) in (32) shared_outs(%arg6 = %1) -> (tensor<256x64xf32>) {
      %3 = affine.apply #map(%arg5)
      %4 = tensor.empty() : tensor<8x256xf32>
      %5 = scf.for %arg7 = %c0 to %c8 step %c1 iter_args(%arg8 = %4) -> (tensor<8x256xf32>) {
        %10 = scf.for %arg9 = %c0 to %c256 step %c32 iter_args(%arg10 = %arg8) -> (tensor<8x256xf32>) {
          %11 = vector.transfer_write %cst, %arg10[%arg7, %arg9] {in_bounds = [true, true]} : vector<1x32xf32>, tensor<8x256xf32>
          scf.yield %11 : tensor<8x256xf32>
        }
        scf.yield %10 : tensor<8x256xf32>
      }
      %6 = scf.for %arg7 = %c0 to %c8 step %c4 iter_args(%arg8 = %5) -> (tensor<8x256xf32>) {
        %10 = affine.apply #map1(%arg5)[%arg7]
        %11 = scf.for %arg9 = %c0 to %c256 step %c16 iter_args(%arg10 = %arg8) -> (tensor<8x256xf32>) {
          %12 = vector.transfer_read %arg10[%arg7, %arg9], %0 {in_bounds = [true, true]} : tensor<8x256xf32>, vector<4x16xf32>
          %13 = scf.for %arg11 = %c0 to %c64 step %c1 iter_args(%arg12 = %12) -> (vector<4x16xf32>) {
            %15 = vector.transfer_read %arg0[%10, %arg11], %0 {in_bounds = [true, true]} : tensor<256x64xf32>, vector<4x1xf32>
            %16 = vector.transfer_read %arg1[%arg11, %arg9], %0 {in_bounds = [true, true]} : tensor<64x256xf32>, vector<1x16xf32>
            %17 = vector.contract {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %15, %16, %arg12 : vector<4x1xf32>, vector<1x16xf32> into vector<4x16xf32>
            scf.yield %17 : vector<4x16xf32>
          }
          %14 = vector.transfer_write %13, %arg10[%arg7, %arg9] {in_bounds = [true, true]} : vector<4x16xf32>, tensor<8x256xf32>
          scf.yield %14 : tensor<8x256xf32>
        }
        scf.yield %11 : tensor<8x256xf32>
      }
      %7 = scf.for %arg7 = %c0 to %c8 step %c1 iter_args(%arg8 = %4) -> (tensor<8x256xf32>) {
        %10 = scf.for %arg9 = %c0 to %c256 step %c32 iter_args(%arg10 = %arg8) -> (tensor<8x256xf32>) {
          %11 = vector.transfer_read %6[%arg7, %arg9], %0 {in_bounds = [true, true]} : tensor<8x256xf32>, vector<1x32xf32>
          %12 = vector.transfer_read %arg2[%arg9], %0 {in_bounds = [true]} : tensor<256xf32>, vector<32xf32>
          %13 = vector.broadcast %12 : vector<32xf32> to vector<1x32xf32>
          %14 = arith.addf %11, %13 : vector<1x32xf32>
          %15 = arith.maxnumf %14, %cst : vector<1x32xf32>
          %16 = vector.transfer_write %15, %arg10[%arg7, %arg9] {in_bounds = [true, true]} : vector<1x32xf32>, tensor<8x256xf32>
          scf.yield %16 : tensor<8x256xf32>
        }
        scf.yield %10 : tensor<8x256xf32>
      }
      %extracted_slice = tensor.extract_slice %arg6[%3, 0] [8, 64] [1, 1] : tensor<256x64xf32> to tensor<8x64xf32>
      %8 = scf.for %arg7 = %c0 to %c8 step %c1 iter_args(%arg8 = %extracted_slice) -> (tensor<8x64xf32>) {
        %10 = scf.for %arg9 = %c0 to %c64 step %c32 iter_args(%arg10 = %arg8) -> (tensor<8x64xf32>) {
          %11 = vector.transfer_write %cst, %arg10[%arg7, %arg9] {in_bounds = [true, true]} : vector<1x32xf32>, tensor<8x64xf32>
          scf.yield %11 : tensor<8x64xf32>
        }
        scf.yield %10 : tensor<8x64xf32>
      }
      %9 = scf.for %arg7 = %c0 to %c8 step %c4 iter_args(%arg8 = %8) -> (tensor<8x64xf32>) {
        %10 = scf.for %arg9 = %c0 to %c64 step %c16 iter_args(%arg10 = %arg8) -> (tensor<8x64xf32>) {
          %11 = vector.transfer_read %arg10[%arg7, %arg9], %0 {in_bounds = [true, true]} : tensor<8x64xf32>, vector<4x16xf32>
          %12 = scf.for %arg11 = %c0 to %c256 step %c1 iter_args(%arg12 = %11) -> (vector<4x16xf32>) {
            %14 = vector.transfer_read %7[%arg7, %arg11], %0 {in_bounds = [true, true]} : tensor<8x256xf32>, vector<4x1xf32>
            %15 = vector.transfer_read %arg3[%arg11, %arg9], %0 {in_bounds = [true, true]} : tensor<256x64xf32>, vector<1x16xf32>
            %16 = vector.contract {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %14, %15, %arg12 : vector<4x1xf32>, vector<1x16xf32> into vector<4x16xf32>
            scf.yield %16 : vector<4x16xf32>
          }
          %13 = vector.transfer_write %12, %arg10[%arg7, %arg9] {in_bounds = [true, true]} : vector<4x16xf32>, tensor<8x64xf32>
          scf.yield %13 : tensor<8x64xf32>
        }
        scf.yield %10 : tensor<8x64xf32>
      }
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %9 into %arg6[%3, 0] [8, 64] [1, 1] : tensor<8x64xf32> into tensor<256x64xf32>
      }
    }
    bufferization.materialize_in_destination %2 in restrict writable %arg4 : (tensor<256x64xf32>, memref<256x64xf32>) -> ()
    return
  }
}
