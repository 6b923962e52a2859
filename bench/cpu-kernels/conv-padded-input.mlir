// A 3x3 convolution of a padded input, fused with bias and ReLU, decomposed to 1-D and vectorized.
// Generated from schedules/conv-padded-input.mlir by schedules/apply.py.
#map = affine_map<(d0) -> (d0 * 4)>
#map1 = affine_map<(d0) -> (d0 * 16)>
#map2 = affine_map<()[s0, s1] -> (s0 + s1)>
#map3 = affine_map<(d0)[s0] -> (d0 * 4 + s0)>
#map4 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>
#map5 = affine_map<(d0, d1, d2, d3) -> (d3, d2)>
#map6 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
#map7 = affine_map<(d0) -> (0, 0, 0, d0)>
module {
  func.func @kernel(%arg0: tensor<1x28x28x16xf32>, %arg1: tensor<3x3x16x32xf32>, %arg2: tensor<32xf32>, %arg3: memref<1x28x28x32xf32>) {
    %c3 = arith.constant 3 : index
    %cst = arith.constant dense<0.000000e+00> : vector<1x1x4x16xf32>
    %0 = ub.poison : f32
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c1 = arith.constant 1 : index
    %cst_0 = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %arg0 low[0, 1, 1, 0] high[0, 1, 1, 0] {
    ^bb0(%arg4: index, %arg5: index, %arg6: index, %arg7: index):
      tensor.yield %cst_0 : f32
    } : tensor<1x28x28x16xf32> to tensor<1x30x30x16xf32>
    %1 = tensor.empty() : tensor<1x28x28x32xf32>
    %2 = scf.forall (%arg4, %arg5, %arg6) in (28, 7, 2) shared_outs(%arg7 = %1) -> (tensor<1x28x28x32xf32>) {
      %3 = affine.apply #map(%arg5)
      %4 = affine.apply #map1(%arg6)
      %extracted_slice = tensor.extract_slice %arg7[0, %arg4, %3, %4] [1, 1, 4, 16] [1, 1, 1, 1] : tensor<1x28x28x32xf32> to tensor<1x1x4x16xf32>
      %5 = vector.transfer_write %cst, %extracted_slice[%c0, %c0, %c0, %c0] {in_bounds = [true, true, true, true]} : vector<1x1x4x16xf32>, tensor<1x1x4x16xf32>
      %6 = vector.transfer_read %5[%c0, %c0, %c0, %c0], %cst_0 {in_bounds = [true, true, true]} : tensor<1x1x4x16xf32>, vector<1x4x16xf32>
      %7 = scf.for %arg8 = %c0 to %c3 step %c1 iter_args(%arg9 = %6) -> (vector<1x4x16xf32>) {
        %13 = affine.apply #map2()[%arg4, %arg8]
        %14 = scf.for %arg10 = %c0 to %c3 step %c1 iter_args(%arg11 = %arg9) -> (vector<1x4x16xf32>) {
          %15 = affine.apply #map3(%arg5)[%arg10]
          %16 = scf.for %arg12 = %c0 to %c16 step %c1 iter_args(%arg13 = %arg11) -> (vector<1x4x16xf32>) {
            %17 = vector.transfer_read %padded[%c0, %13, %15, %arg12], %cst_0 {in_bounds = [true, true, true]} : tensor<1x30x30x16xf32>, vector<1x4x1xf32>
            %18 = vector.transfer_read %arg1[%arg8, %arg10, %arg12, %4], %cst_0 {in_bounds = [true, true, true]} : tensor<3x3x16x32xf32>, vector<1x1x16xf32>
            %19 = vector.extract %18[0] : vector<1x16xf32> from vector<1x1x16xf32>
            %20 = vector.contract {indexing_maps = [#map4, #map5, #map6], iterator_types = ["parallel", "parallel", "parallel", "reduction"], kind = #vector.kind<add>} %17, %19, %arg13 : vector<1x4x1xf32>, vector<1x16xf32> into vector<1x4x16xf32>
            scf.yield %20 : vector<1x4x16xf32>
          }
          scf.yield %16 : vector<1x4x16xf32>
        }
        scf.yield %14 : vector<1x4x16xf32>
      }
      %8 = vector.broadcast %7 : vector<1x4x16xf32> to vector<1x1x4x16xf32>
      %9 = vector.transfer_read %arg2[%4], %0 {in_bounds = [true, true, true, true], permutation_map = #map7} : tensor<32xf32>, vector<1x1x4x16xf32>
      %10 = arith.addf %8, %9 : vector<1x1x4x16xf32>
      %11 = arith.maxnumf %10, %cst : vector<1x1x4x16xf32>
      %12 = vector.transfer_write %11, %extracted_slice[%c0, %c0, %c0, %c0] {in_bounds = [true, true, true, true]} : vector<1x1x4x16xf32>, tensor<1x1x4x16xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %12 into %arg7[0, %arg4, %3, %4] [1, 1, 4, 16] [1, 1, 1, 1] : tensor<1x1x4x16xf32> into tensor<1x28x28x32xf32>
      }
    }
    bufferization.materialize_in_destination %2 in restrict writable %arg3 : (tensor<1x28x28x32xf32>, memref<1x28x28x32xf32>) -> ()
    return
  }
}
