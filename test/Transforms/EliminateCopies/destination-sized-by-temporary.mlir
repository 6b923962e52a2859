// RUN: %check_rewrite %s | FileCheck %s

// The destination takes its size from a memref.dim of the temporary, as a bufferized insert_slice does.
// steps: eliminate_copies
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>

// CHECK-LABEL: func.func @dynamic_size(
func.func @dynamic_size(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %i7 = arith.constant 7 : i32
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %t = memref.alloc(%c3) : memref<?xi32>
  linalg.fill ins(%i7 : i32) outs(%t : memref<?xi32>)
  %size = memref.dim %t, %c0 : memref<?xi32>
  %part = memref.subview %b[0] [%size] [1] : !row to memref<?xi32, strided<[1]>>
  memref.copy %t, %part : memref<?xi32> to memref<?xi32, strided<[1]>>
  memref.dealloc %t : memref<?xi32>
  return
}

// CHECK-LABEL: func.func private @reset(
func.func private @reset(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %first = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %second = arith.constant dense<[10, 20, 30, 40]> : vector<4xi32>
  vector.store %first, %a[%c0] : !row, vector<4xi32>
  vector.store %second, %b[%c0] : !row, vector<4xi32>
  return
}

// CHECK-LABEL: func.func private @print_and_reset(
func.func private @print_and_reset(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %first = vector.load %a[%c0] : !row, vector<4xi32>
  %second = vector.load %b[%c0] : !row, vector<4xi32>
  %both = vector.shuffle %first, %second [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xi32>, vector<4xi32>
  vector.print %both : vector<8xi32>
  func.call @reset(%a, %b) : (!row, !row) -> ()
  return
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %a = memref.alloca() : !row
  %b = memref.alloca() : !row
  func.call @reset(%a, %b) : (!row, !row) -> ()
  func.call @dynamic_size(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 7, 7, 7, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
