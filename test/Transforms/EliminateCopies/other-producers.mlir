// RUN: %check_rewrite %s | FileCheck %s

// Staging copies in the forms that other compilers and upstream passes leave.
// steps: eliminate_copies
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>
!half = memref<2xi32, strided<[1], offset: ?>>

// CHECK-LABEL: func.func @bufferization_dealloc(
func.func @bufferization_dealloc(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy}}
  %t = memref.alloc() : !row
  memref.copy %a, %t : !row to !row
  %x = memref.load %t[%c1] : !row
  memref.store %x, %b[%c0] : !row
  bufferization.dealloc (%t : !row) if (%true)
  return
}

// Each iteration overwrites all of the temporary first.
// CHECK-LABEL: func.func @hoisted_temporary(
func.func @hoisted_temporary(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i7 = arith.constant 7 : i32
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy}}
  %t = memref.alloc() : memref<2xi32>
  scf.for %i = %c0 to %c3 step %c1 {
    linalg.fill ins(%i7 : i32) outs(%t : memref<2xi32>)
    %to = memref.subview %b[%i] [2] [1] : !row to !half
    memref.copy %t, %to : memref<2xi32> to !half
  }
  memref.dealloc %t : memref<2xi32>
  return
}

// CHECK-LABEL: func.func @through_cast(
func.func @through_cast(%a: !row, %b: !row) {
  %i7 = arith.constant 7 : i32
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy}}
  %t = memref.alloc() : !row
  linalg.fill ins(%i7 : i32) outs(%t : !row)
  %u = memref.cast %t : !row to memref<?xi32>
  memref.copy %u, %b : memref<?xi32> to !row
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @through_collapse(
func.func @through_collapse(%a: !row, %b: !row) {
  %i7 = arith.constant 7 : i32
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy}}
  %t = memref.alloc() : memref<2x2xi32>
  linalg.fill ins(%i7 : i32) outs(%t : memref<2x2xi32>)
  %u = memref.collapse_shape %t [[0, 1]] : memref<2x2xi32> into !row
  memref.copy %u, %b : !row to !row
  memref.dealloc %t : memref<2x2xi32>
  return
}

// An op that may not return cannot change the source.
// CHECK-LABEL: func.func @assertion(
func.func @assertion(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy}}
  %t = memref.alloc() : !row
  memref.copy %a, %t : !row to !row
  %y = memref.load %a[%c0] : !row
  %is_valid = arith.cmpi ne, %y, %i0 : i32
  cf.assert %is_valid, "zero"
  %x = memref.load %t[%c1] : !row
  memref.store %x, %b[%c0] : !row
  memref.dealloc %t : !row
  return
}

// Each element of the destination is read before it is written.
// CHECK-LABEL: func.func @elementwise_update(
func.func @elementwise_update(%a: !row, %b: !row) {
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy}}
  %t = memref.alloc() : !row
  linalg.add ins(%a, %a : !row, !row) outs(%t : !row)
  memref.copy %t, %a : !row to !row
  memref.dealloc %t : !row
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
  func.call @bufferization_dealloc(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @hoisted_temporary(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 7, 7, 7, 7 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @through_cast(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 7, 7, 7, 7 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @through_collapse(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 7, 7, 7, 7 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @assertion(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @elementwise_update(%a, %b) : (!row, !row) -> ()
  // prints: ( 2, 4, 6, 8, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
