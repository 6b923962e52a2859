// An i8 GEMM that accumulates in vectorized 4x16 tiles of i32, fused with requantization to i8.
// Generated from schedules/gemm-i8.mlir by schedules/apply.py.
#map = affine_map<(d0) -> (d0 * 4)>
#map1 = affine_map<(d0) -> (d0 * 16)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map3 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map4 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @kernel(%arg0: tensor<192x128xi8>, %arg1: tensor<128x192xi8>, %arg2: tensor<192xi32>, %arg3: memref<192x192xi8>) {
    %cst = arith.constant dense<127> : vector<4x16xi32>
    %cst_0 = arith.constant dense<-128> : vector<4x16xi32>
    %cst_1 = arith.constant dense<10> : vector<4x16xi32>
    %0 = ub.poison : i32
    %1 = ub.poison : i8
    %cst_2 = arith.constant dense<0> : vector<4x16xi32>
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    %c0 = arith.constant 0 : index
    %2 = tensor.empty() : tensor<192x192xi8>
    %3 = scf.forall (%arg4, %arg5) in (48, 12) shared_outs(%arg6 = %2) -> (tensor<192x192xi8>) {
      %4 = affine.apply #map(%arg4)
      %5 = affine.apply #map1(%arg5)
      %6 = scf.for %arg7 = %c0 to %c128 step %c1 iter_args(%arg8 = %cst_2) -> (vector<4x16xi32>) {
        %15 = vector.transfer_read %arg0[%4, %arg7], %1 {in_bounds = [true, true]} : tensor<192x128xi8>, vector<4x1xi8>
        %16 = vector.transfer_read %arg1[%arg7, %5], %1 {in_bounds = [true, true]} : tensor<128x192xi8>, vector<1x16xi8>
        %17 = arith.extsi %15 : vector<4x1xi8> to vector<4x1xi32>
        %18 = arith.extsi %16 : vector<1x16xi8> to vector<1x16xi32>
        %19 = vector.contract {indexing_maps = [#map2, #map3, #map4], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %17, %18, %arg8 : vector<4x1xi32>, vector<1x16xi32> into vector<4x16xi32>
        scf.yield %19 : vector<4x16xi32>
      }
      %extracted_slice = tensor.extract_slice %arg6[%4, %5] [4, 16] [1, 1] : tensor<192x192xi8> to tensor<4x16xi8>
      %7 = vector.transfer_read %arg2[%5], %0 {in_bounds = [true]} : tensor<192xi32>, vector<16xi32>
      %8 = vector.broadcast %7 : vector<16xi32> to vector<4x16xi32>
      %9 = arith.addi %6, %8 : vector<4x16xi32>
      %10 = arith.shrsi %9, %cst_1 : vector<4x16xi32>
      %11 = arith.maxsi %10, %cst_0 : vector<4x16xi32>
      %12 = arith.minsi %11, %cst : vector<4x16xi32>
      %13 = arith.trunci %12 : vector<4x16xi32> to vector<4x16xi8>
      %14 = vector.transfer_write %13, %extracted_slice[%c0, %c0] {in_bounds = [true, true]} : vector<4x16xi8>, tensor<4x16xi8>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %14 into %arg6[%4, %5] [4, 16] [1, 1] : tensor<4x16xi8> into tensor<192x192xi8>
      }
    }
    bufferization.materialize_in_destination %3 in restrict writable %arg3 : (tensor<192x192xi8>, memref<192x192xi8>) -> ()
    return
  }
}
