// Row norms by split_reduction into 32 partial sums, which a loop updates as one vector.
// Generated from schedules/split-reduction.mlir by schedules/apply.py.
module {
  func.func @kernel(%arg0: tensor<256x4096xf32>, %arg1: memref<256xf32>) {
    %0 = ub.poison : f32
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    %c256 = arith.constant 256 : index
    %c0 = arith.constant 0 : index
    %cst = arith.constant 0.000000e+00 : f32
    %1 = tensor.empty() : tensor<256xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<256xf32>) -> tensor<256xf32>
    %expanded = tensor.expand_shape %arg0 [[0], [1, 2]] output_shape [256, 128, 32] : tensor<256x4096xf32> into tensor<256x128x32xf32>
    %3 = tensor.empty() : tensor<256x32xf32>
    %4 = linalg.fill ins(%cst : f32) outs(%3 : tensor<256x32xf32>) -> tensor<256x32xf32>
    %5 = scf.for %arg2 = %c0 to %c256 step %c1 iter_args(%arg3 = %4) -> (tensor<256x32xf32>) {
      %extracted_slice = tensor.extract_slice %arg3[%arg2, 0] [1, 32] [1, 1] : tensor<256x32xf32> to tensor<1x32xf32>
      %8 = vector.transfer_read %extracted_slice[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<1x32xf32>, vector<1x32xf32>
      %9 = scf.for %arg4 = %c0 to %c128 step %c1 iter_args(%arg5 = %8) -> (vector<1x32xf32>) {
        %extracted_slice_0 = tensor.extract_slice %expanded[%arg2, %arg4, 0] [1, 1, 32] [1, 1, 1] : tensor<256x128x32xf32> to tensor<1x1x32xf32>
        %11 = vector.transfer_read %extracted_slice_0[%c0, %c0, %c0], %0 {in_bounds = [true, true, true]} : tensor<1x1x32xf32>, vector<1x1x32xf32>
        %12 = arith.mulf %11, %11 : vector<1x1x32xf32>
        %13 = vector.shape_cast %12 : vector<1x1x32xf32> to vector<1x32xf32>
        %14 = arith.addf %arg5, %13 : vector<1x32xf32>
        scf.yield %14 : vector<1x32xf32>
      }
      %10 = vector.transfer_write %9, %extracted_slice[%c0, %c0] {in_bounds = [true, true]} : vector<1x32xf32>, tensor<1x32xf32>
      %inserted_slice = tensor.insert_slice %10 into %arg3[%arg2, 0] [1, 32] [1, 1] : tensor<1x32xf32> into tensor<256x32xf32>
      scf.yield %inserted_slice : tensor<256x32xf32>
    }
    %6 = scf.for %arg2 = %c0 to %c256 step %c1 iter_args(%arg3 = %2) -> (tensor<256xf32>) {
      %extracted_slice = tensor.extract_slice %5[%arg2, 0] [1, 32] [1, 1] : tensor<256x32xf32> to tensor<1x32xf32>
      %extracted_slice_0 = tensor.extract_slice %arg3[%arg2] [1] [1] : tensor<256xf32> to tensor<1xf32>
      %8 = vector.transfer_read %extracted_slice[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<1x32xf32>, vector<1x32xf32>
      %9 = vector.transfer_read %extracted_slice_0[%c0], %0 {in_bounds = [true]} : tensor<1xf32>, vector<1xf32>
      %10 = vector.multi_reduction <add>, %8, %9 [1] : vector<1x32xf32> to vector<1xf32>
      %11 = vector.transfer_write %10, %extracted_slice_0[%c0] {in_bounds = [true]} : vector<1xf32>, tensor<1xf32>
      %inserted_slice = tensor.insert_slice %11 into %arg3[%arg2] [1] [1] : tensor<1xf32> into tensor<256xf32>
      scf.yield %inserted_slice : tensor<256xf32>
    }
    %7 = linalg.sqrt ins(%6 : tensor<256xf32>) outs(%1 : tensor<256xf32>) -> tensor<256xf32>
    bufferization.materialize_in_destination %7 in restrict writable %arg1 : (tensor<256xf32>, memref<256xf32>) -> ()
    return
  }
}
