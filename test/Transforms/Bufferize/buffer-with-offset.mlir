// RUN: %check_rewrite %s @hone_pipeline

// Copies get the layout that the program asks for, even if no allocation has it.
// prints: 7
// prints: 7
func.func @f(%x: i32, %n: index) {
  %c1 = arith.constant 1 : index
  %t = tensor.splat %x[%n] : tensor<?xi32>
  %shifted = bufferization.to_buffer %t : tensor<?xi32> to memref<?xi32, strided<[1], offset: 3>>
  %y = memref.load %shifted[%c1] : memref<?xi32, strided<[1], offset: 3>>
  vector.print %y : i32
  %dense = bufferization.clone %shifted : memref<?xi32, strided<[1], offset: 3>> to memref<?xi32>
  %z = memref.load %dense[%c1] : memref<?xi32>
  vector.print %z : i32
  return
}
func.func @main() {
  %seven = arith.constant 7 : i32
  %c2 = arith.constant 2 : index
  call @f(%seven, %c2) : (i32, index) -> ()
  return
}
