// RUN: %check_rewrite %s

// A linalg op reads its to_tensor input as a value, also when its body stores into the memref behind it.
// prints: ( 7, 7, 7, 7 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %seven = arith.constant 7 : i32
  %buffer = memref.alloca() : memref<4xi32>
  linalg.fill ins(%seven : i32) outs(%buffer : memref<4xi32>)
  %snapshot = bufferization.to_tensor %buffer : memref<4xi32> to tensor<4xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %copy = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%snapshot : tensor<4xi32>) outs(%empty : tensor<4xi32>) {
  ^bb0(%in: i32, %out: i32):
    %i = linalg.index 0 : index
    %mirror = arith.subi %c3, %i : index
    memref.store %zero, %buffer[%mirror] : memref<4xi32>
    linalg.yield %in : i32
  } -> tensor<4xi32>
  %v = vector.transfer_read %copy[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
