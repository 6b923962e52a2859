// RUN: %check_rewrite %s | FileCheck %s

// steps: convert_results_to_arguments hone_pipeline

!row = tensor<2xi32>

// The old value stays in the argument, so the update must not overwrite it.
// CHECK-LABEL: func.func @old_and_new(
// CHECK-SAME: array<i64: 0, 2, 0, -1>
func.func @old_and_new(%x: !row, %value: i32) -> (!row, !row, !row, i32) {
  %c0 = arith.constant 0 : index
  %new = tensor.insert %value into %x[%c0] : !row
  return %x, %new, %x, %value : !row, !row, !row, i32
}

// CHECK-LABEL: func.func @read_only(
// CHECK-SAME: array<i64: 2>
// CHECK-NOT: memref.alloc
func.func @read_only(%x: !row {bufferization.writable = false}, %value: i32) -> !row {
  %c1 = arith.constant 1 : index
  %new = tensor.insert %value into %x[%c1] : !row
  return %new : !row
}

// CHECK-LABEL: func.func @stores(
// CHECK-SAME: array<i64: 0>
// CHECK-NOT: {{alloc|copy}}
func.func @stores(%x: !row, %value: i32) -> !row {
  %c1 = arith.constant 1 : index
  %buffer = bufferization.to_buffer %x : !row to memref<2xi32>
  memref.store %value, %buffer[%c1] : memref<2xi32>
  %new = bufferization.to_tensor %buffer restrict : memref<2xi32> to !row
  return %new : !row
}

// CHECK-LABEL: func.func @buffers(
// CHECK-SAME: array<i64: 2, 0>
// CHECK-NOT: {{alloc|copy}}
func.func @buffers(%x: memref<i32>, %value: i32) -> (memref<i32>, memref<i32>) {
  %new = memref.alloc() : memref<i32>
  memref.store %value, %new[] : memref<i32>
  return %new, %x : memref<i32>, memref<i32>
}

// CHECK-LABEL: func.func private @print(
func.func private @print(%x: !row) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %vector = vector.transfer_read %x[%c0], %zero : !row, vector<2xi32>
  vector.print %vector : vector<2xi32>
  return
}

func.func @main() {
  %seven = arith.constant 7 : i32
  %nine = arith.constant 9 : i32
  %x = tensor.from_elements %nine, %nine : !row
  // prints: ( 9, 9 )
  // prints: ( 7, 9 )
  %a:4 = func.call @old_and_new(%x, %seven) : (!row, i32) -> (!row, !row, !row, i32)
  func.call @print(%a#2) : (!row) -> ()
  func.call @print(%a#1) : (!row) -> ()
  // prints: ( 9, 7 )
  %b = func.call @read_only(%x, %a#3) : (!row, i32) -> !row
  func.call @print(%b) : (!row) -> ()
  // prints: ( 7, 7 )
  // prints: ( 7, 9 )
  %c = func.call @stores(%a#1, %seven) : (!row, i32) -> !row
  func.call @print(%c) : (!row) -> ()
  func.call @print(%a#1) : (!row) -> ()
  // prints: 7
  %buffer = memref.alloca() : memref<i32>
  %d:2 = func.call @buffers(%buffer, %seven) : (memref<i32>, i32) -> (memref<i32>, memref<i32>)
  %element = memref.load %d#0[] : memref<i32>
  vector.print %element : i32
  return
}
