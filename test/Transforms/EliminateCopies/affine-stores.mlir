// RUN: %check_rewrite %s | FileCheck %s

// Affine stores are forwarded and erased as those of the memref dialect are.
// steps: eliminate_copies
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>

// CHECK-LABEL: func.func @forwarded(
func.func @forwarded(%a: !row, %b: !row) {
  %i7 = arith.constant 7 : i32
  // CHECK-NOT: affine.load
  affine.for %i = 0 to 4 {
    affine.store %i7, %a[%i] : !row
    %x = affine.load %a[%i] : !row
    affine.store %x, %b[3 - %i] : !row
  }
  return
}

// CHECK-LABEL: func.func @overwritten(
func.func @overwritten(%a: !row, %b: !row) {
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  // CHECK-NOT: affine.store
  affine.store %i7, %a[1] : !row
  linalg.fill ins(%i5 : i32) outs(%a : !row)
  return
}

// CHECK-LABEL: func.func @other_index(
func.func @other_index(%a: !row, %b: !row) {
  %i7 = arith.constant 7 : i32
  // CHECK: affine.load
  affine.for %i = 0 to 3 {
    affine.store %i7, %a[%i] : !row
    %x = affine.load %a[%i + 1] : !row
    affine.store %x, %b[%i] : !row
  }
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
  func.call @forwarded(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 7, 7, 7, 7, 7, 7, 7 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @overwritten(%a, %b) : (!row, !row) -> ()
  // prints: ( 5, 5, 5, 5, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @other_index(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 7, 7, 4, 2, 3, 4, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
