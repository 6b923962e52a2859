// RUN: %check_rewrite %s @hone_pipeline

// A tensor is a value, also when it comes from a memref or is handed out as one.
func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %m = memref.alloc() : memref<4xi32>
  bufferization.materialize_in_destination %t in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  %before = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  memref.store %nine, %m[%c0] : memref<4xi32>
  call @show(%before) : (tensor<4xi32>) -> ()
  // prints: ( 1, 2, 3, 4 )
  %view = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32>
  %u = tensor.insert %nine into %t[%c1] : tensor<4xi32>
  %old = memref.load %view[%c1] : memref<4xi32>
  %v = tensor.insert %old into %u[%c0] : tensor<4xi32>
  return %v : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 2, 9, 3, 4 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
