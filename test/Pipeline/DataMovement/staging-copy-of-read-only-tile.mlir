// RUN: %check_rewrite %s

// A buffer that only holds a copy of memory which is unchanged until its last read is replaced by that memory.
// prints: ( ( 19, 22 ), ( 43, 50 ) )
// at most: 1 memref\.copy
memref.global "private" @left : memref<4xf32> = dense<[1.0, 2.0, 3.0, 4.0]>
memref.global "private" @right : memref<4xf32> = dense<[5.0, 6.0, 7.0, 8.0]>
!view = memref<2x2xf32, strided<[?, 1], offset: ?>>
func.func @kernel(%a: memref<4xf32>, %b: memref<4xf32>, %out: memref<2x2xf32>, %offset: index, %stride: index) {
  %zero = arith.constant 0.0 : f32
  %a_view = memref.reinterpret_cast %a to offset: [%offset], sizes: [2, 2], strides: [%stride, 1] : memref<4xf32> to !view
  %a_staging = memref.alloc() : memref<2x2xf32>
  memref.copy %a_view, %a_staging : !view to memref<2x2xf32>
  %a_tile = bufferization.to_tensor %a_staging restrict writable : memref<2x2xf32> to tensor<2x2xf32>
  %b_view = memref.reinterpret_cast %b to offset: [%offset], sizes: [2, 2], strides: [%stride, 1] : memref<4xf32> to !view
  %b_staging = memref.alloc() : memref<2x2xf32>
  memref.copy %b_view, %b_staging : !view to memref<2x2xf32>
  %b_tile = bufferization.to_tensor %b_staging restrict writable : memref<2x2xf32> to tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = linalg.matmul ins(%a_tile, %b_tile : tensor<2x2xf32>, tensor<2x2xf32>) outs(%init : tensor<2x2xf32>) -> tensor<2x2xf32>
  bufferization.materialize_in_destination %product in writable %out : (tensor<2x2xf32>, memref<2x2xf32>) -> ()
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %a = memref.get_global @left : memref<4xf32>
  %b = memref.get_global @right : memref<4xf32>
  %out = memref.alloca() : memref<2x2xf32>
  func.call @kernel(%a, %b, %out, %c0, %c2) : (memref<4xf32>, memref<4xf32>, memref<2x2xf32>, index, index) -> ()
  %v = vector.transfer_read %out[%c0, %c0], %zero : memref<2x2xf32>, vector<2x2xf32>
  vector.print %v : vector<2x2xf32>
  return
}
