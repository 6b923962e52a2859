// GEMM, bias and ReLU with dynamic sizes, in 4x16 tiles of masked vectors.
// dynamic size: 100
// Generated from schedules/gemm-masked-vectors.mlir by schedules/apply.py.
#map = affine_map<()[s0] -> (s0 ceildiv 4)>
#map1 = affine_map<()[s0] -> (s0 ceildiv 16)>
#map2 = affine_map<(d0) -> (d0 * 4)>
#map3 = affine_map<(d0) -> (d0 * 16)>
#map4 = affine_map<(d0)[s0] -> (d0 * -4 + s0, 4)>
#map5 = affine_map<(d0)[s0] -> (d0 * -16 + s0, 16)>
#map6 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map7 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map8 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map9 = affine_map<(d0) -> (0, d0)>
module {
  func.func @kernel(%arg0: tensor<?x?xf32>, %arg1: tensor<?x?xf32>, %arg2: tensor<?xf32>, %arg3: memref<?x?xf32>) {
    %cst = arith.constant dense<0.000000e+00> : vector<4x16xf32>
    %0 = ub.poison : f32
    %cst_0 = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
    %dim_1 = tensor.dim %arg1, %c1 : tensor<?x?xf32>
    %1 = tensor.empty(%dim, %dim_1) : tensor<?x?xf32>
    %2 = affine.apply #map()[%dim]
    %3 = affine.apply #map1()[%dim_1]
    %4 = scf.forall (%arg4, %arg5) in (%2, %3) shared_outs(%arg6 = %1) -> (tensor<?x?xf32>) {
      %5 = affine.apply #map2(%arg4)
      %6 = affine.apply #map3(%arg5)
      %7 = affine.min #map4(%arg4)[%dim]
      %8 = affine.min #map5(%arg5)[%dim_1]
      %dim_2 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
      %extracted_slice = tensor.extract_slice %arg0[%5, 0] [%7, %dim_2] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
      %extracted_slice_3 = tensor.extract_slice %arg1[0, %6] [%dim_2, %8] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
      %extracted_slice_4 = tensor.extract_slice %arg6[%5, %6] [%7, %8] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
      %9 = vector.create_mask %7, %8 : vector<4x16xi1>
      %10 = vector.transfer_write %cst, %extracted_slice_4[%c0, %c0], %9 {in_bounds = [true, true]} : vector<4x16xf32>, tensor<?x?xf32>
      %11 = vector.create_mask %7, %c1 : vector<4x1xi1>
      %12 = vector.create_mask %c1, %8 : vector<1x16xi1>
      %13 = vector.create_mask %7, %8, %c1 : vector<4x16x1xi1>
      %extracted_slice_5 = tensor.extract_slice %10[0, 0] [%7, %8] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
      %14 = vector.transfer_read %extracted_slice_5[%c0, %c0], %cst_0, %9 {in_bounds = [true, true]} : tensor<?x?xf32>, vector<4x16xf32>
      %15 = scf.for %arg7 = %c0 to %dim_2 step %c1 iter_args(%arg8 = %14) -> (vector<4x16xf32>) {
        %extracted_slice_7 = tensor.extract_slice %extracted_slice[0, %arg7] [%7, 1] [1, 1] : tensor<?x?xf32> to tensor<?x1xf32>
        %extracted_slice_8 = tensor.extract_slice %extracted_slice_3[%arg7, 0] [1, %8] [1, 1] : tensor<?x?xf32> to tensor<1x?xf32>
        %23 = vector.transfer_read %extracted_slice_7[%c0, %c0], %cst_0, %11 {in_bounds = [true, true]} : tensor<?x1xf32>, vector<4x1xf32>
        %24 = vector.transfer_read %extracted_slice_8[%c0, %c0], %cst_0, %12 {in_bounds = [true, true]} : tensor<1x?xf32>, vector<1x16xf32>
        %25 = vector.mask %13 { vector.contract {indexing_maps = [#map6, #map7, #map8], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %23, %24, %arg8 : vector<4x1xf32>, vector<1x16xf32> into vector<4x16xf32> } : vector<4x16x1xi1> -> vector<4x16xf32>
        scf.yield %25 : vector<4x16xf32>
      }
      %16 = vector.transfer_write %15, %extracted_slice_5[%c0, %c0], %9 {in_bounds = [true, true]} : vector<4x16xf32>, tensor<?x?xf32>
      %inserted_slice = tensor.insert_slice %16 into %10[0, 0] [%7, %8] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
      %extracted_slice_6 = tensor.extract_slice %arg2[%6] [%8] [1] : tensor<?xf32> to tensor<?xf32>
      %17 = vector.transfer_read %inserted_slice[%c0, %c0], %0, %9 {in_bounds = [true, true]} : tensor<?x?xf32>, vector<4x16xf32>
      %18 = vector.create_mask %8 : vector<16xi1>
      %19 = vector.transfer_read %extracted_slice_6[%c0], %0, %18 {in_bounds = [true, true], permutation_map = #map9} : tensor<?xf32>, vector<4x16xf32>
      %20 = arith.addf %17, %19 : vector<4x16xf32>
      %21 = arith.maxnumf %20, %cst : vector<4x16xf32>
      %22 = vector.transfer_write %21, %extracted_slice_4[%c0, %c0], %9 {in_bounds = [true, true]} : vector<4x16xf32>, tensor<?x?xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %22 into %arg6[%5, %6] [%7, %8] [1, 1] : tensor<?x?xf32> into tensor<?x?xf32>
      }
    }
    bufferization.materialize_in_destination %4 in restrict writable %arg3 : (tensor<?x?xf32>, memref<?x?xf32>) -> ()
    return
  }
}
