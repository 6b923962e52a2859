// The softmax of each row, eight rows for each block. Threads reduce parts of a row; the ops that
// combine the parts and the elementwise ops are not tiled to threads.
// max shared bytes: 4608
// barriers: 6
!matrix = tensor<512x128xf32>
!rows = tensor<8x128xf32>
#element = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#by_row = {indexing_maps = [#element, #row, #element], iterator_types = ["parallel", "parallel"]}
func.func @softmax(%input: !matrix, %output: memref<512x128xf32>) {
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %destination = bufferization.to_tensor %output restrict writable : memref<512x128xf32> to !matrix
  %result = scf.forall (%block) in (64) shared_outs(%shared = %destination) -> !matrix {
    %first = affine.apply affine_map<(i) -> (i * 8)>(%block)
    %input_rows = tensor.extract_slice %input[%first, 0] [8, 128] [1, 1] : !matrix to !rows
    %promoted = bufferization.alloc_tensor() {memory_space = #gpu.address_space<workgroup>} : !rows
    %rows = bufferization.materialize_in_destination %input_rows in %promoted : (!rows, !rows) -> !rows
    %maxima_parts_empty = tensor.empty() : tensor<8x8xf32>
    %maxima_parts = scf.forall (%y, %x) in (8, 8) shared_outs(%parts = %maxima_parts_empty) -> tensor<8x8xf32> {
      %elements = tensor.extract_slice %rows[%y, %x] [1, 16] [1, 8] : !rows to tensor<16xf32>
      %part = tensor.extract_slice %parts[%y, %x] [1, 1] [1, 1] : tensor<8x8xf32> to tensor<f32>
      %init = linalg.fill ins(%lowest : f32) outs(%part : tensor<f32>) -> tensor<f32>
      %reduced = linalg.reduce { arith.maximumf } ins(%elements : tensor<16xf32>) outs(%init : tensor<f32>) dimensions = [0]
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %reduced into %parts[%y, %x] [1, 1] [1, 1] : tensor<f32> into tensor<8x8xf32>
      }
    } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
    %maxima_empty = tensor.empty() : tensor<8xf32>
    %maxima_init = linalg.fill ins(%lowest : f32) outs(%maxima_empty : tensor<8xf32>) -> tensor<8xf32>
    %maxima = linalg.reduce { arith.maximumf } ins(%maxima_parts : tensor<8x8xf32>) outs(%maxima_init : tensor<8xf32>) dimensions = [1]
    %powers_empty = tensor.empty() : !rows
    %powers = linalg.generic #by_row ins(%rows, %maxima : !rows, tensor<8xf32>) outs(%powers_empty : !rows) {
    ^bb0(%element: f32, %maximum: f32, %unused: f32):
      %difference = arith.subf %element, %maximum : f32
      %power = math.exp %difference : f32
      linalg.yield %power : f32
    } -> !rows
    %sums_parts_empty = tensor.empty() : tensor<8x8xf32>
    %sums_parts = scf.forall (%y, %x) in (8, 8) shared_outs(%parts = %sums_parts_empty) -> tensor<8x8xf32> {
      %elements = tensor.extract_slice %powers[%y, %x] [1, 16] [1, 8] : !rows to tensor<16xf32>
      %part = tensor.extract_slice %parts[%y, %x] [1, 1] [1, 1] : tensor<8x8xf32> to tensor<f32>
      %init = linalg.fill ins(%zero : f32) outs(%part : tensor<f32>) -> tensor<f32>
      %reduced = linalg.reduce { arith.addf } ins(%elements : tensor<16xf32>) outs(%init : tensor<f32>) dimensions = [0]
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %reduced into %parts[%y, %x] [1, 1] [1, 1] : tensor<f32> into tensor<8x8xf32>
      }
    } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
    %sums_empty = tensor.empty() : tensor<8xf32>
    %sums_init = linalg.fill ins(%zero : f32) outs(%sums_empty : tensor<8xf32>) -> tensor<8xf32>
    %sums = linalg.reduce { arith.addf } ins(%sums_parts : tensor<8x8xf32>) outs(%sums_init : tensor<8xf32>) dimensions = [1]
    %output_rows = tensor.extract_slice %shared[%first, 0] [8, 128] [1, 1] : !matrix to !rows
    %quotients = linalg.generic #by_row ins(%powers, %sums : !rows, tensor<8xf32>) outs(%output_rows : !rows) {
    ^bb0(%power: f32, %sum: f32, %unused: f32):
      %quotient = arith.divf %power, %sum : f32
      linalg.yield %quotient : f32
    } -> !rows
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %quotients into %shared[%first, 0] [8, 128] [1, 1] : !rows into !matrix
    }
  } {mapping = [#gpu.block<x>]}
  bufferization.materialize_in_destination %result in writable %output : (!matrix, memref<512x128xf32>) -> ()
  return
}
