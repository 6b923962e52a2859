// RUN: %check_rewrite %s -O3

// A caller passes a buffer and a tensor of it. The tensor keeps its contents when the callee writes the buffer.
// steps: hone_cpu_pipeline

!row = memref<4xi32>
!tensor = tensor<4xi32>

func.func @reverse(%in: !tensor, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %j = arith.subi %c3, %i : index
    %x = tensor.extract %in[%j] : !tensor
    memref.store %x, %out[%i] : !row
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %buffer = memref.alloca() : !row
  %values = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  vector.store %values, %buffer[%c0] : !row, vector<4xi32>
  %tensor = bufferization.to_tensor %buffer restrict : !row to !tensor
  func.call @reverse(%tensor, %buffer) : (!tensor, !row) -> ()
  // prints: ( 4, 3, 2, 1 )
  %buffer_vector = vector.transfer_read %buffer[%c0], %i0 : !row, vector<4xi32>
  vector.print %buffer_vector : vector<4xi32>
  return
}
