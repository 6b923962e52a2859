// RUN: %check_rewrite %s > %t.mlir
// RUN: cat %t.mlir | FileCheck %s
// RUN: mlir-opt %t.mlir --expand-strided-metadata --finalize-memref-to-llvm \
// RUN:   | FileCheck %s --check-prefix=LLVM --implicit-check-not=memrefCopy
// RUN: mlir-opt %s --expand-strided-metadata --finalize-memref-to-llvm | grep memrefCopy
// RUN: hone-opt %s --hone-lower-copies --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// No copy calls the runtime library afterwards.
// steps: lower_copies
// LLVM: llvm.intr.memcpy
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>
!half = memref<2xi32, strided<[1], offset: ?>>

// CHECK-LABEL: func.func @contiguous(
func.func @contiguous(%a: !row, %b: !row) {
  // CHECK-NOT: scf.for
  // CHECK: memref.copy
  memref.copy %a, %b : !row to !row
  return
}

// CHECK-LABEL: func.func @strided(
func.func @strided(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  // CHECK: scf.for
  // CHECK-NOT: memref.copy
  // REMARK-DAG: Function=strided |{{.*}}lowered without the runtime library
  %odd = memref.subview %a[1] [2] [2] : !row to memref<2xi32, strided<[2], offset: 1>>
  %lower = memref.subview %b[%c0] [2] [1] : !row to !half
  memref.copy %odd, %lower : memref<2xi32, strided<[2], offset: 1>> to !half
  return
}

// CHECK-LABEL: func.func @reversed(
func.func @reversed(%a: !row, %b: !row) {
  // CHECK: scf.for
  %reversed = memref.reinterpret_cast %a to offset: [3], sizes: [4], strides: [-1] : !row to memref<4xi32, strided<[-1], offset: 3>>
  memref.copy %reversed, %b : memref<4xi32, strided<[-1], offset: 3>> to !row
  return
}

// CHECK-LABEL: func.func @contiguous_rows(
func.func @contiguous_rows(%a: !row, %b: !row) {
  %c1 = arith.constant 1 : index
  // CHECK: scf.for
  // CHECK-NOT: scf.for
  // CHECK: memref.copy {{.*}} : memref<1x2xi32
  %windows = memref.reinterpret_cast %a to offset: [1], sizes: [2, 2], strides: [%c1, 1] : !row to memref<2x2xi32, strided<[?, 1], offset: 1>>
  %matrix = memref.expand_shape %b [[0, 1]] output_shape [2, 2] : !row into memref<2x2xi32>
  memref.copy %windows, %matrix : memref<2x2xi32, strided<[?, 1], offset: 1>> to memref<2x2xi32>
  return
}

// CHECK-LABEL: func.func @transposed(
func.func @transposed(%a: !row, %b: !row) {
  // CHECK-COUNT-2: scf.for
  %from = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : !row into memref<2x2xi32>
  %to = memref.expand_shape %b [[0, 1]] output_shape [2, 2] : !row into memref<2x2xi32>
  %columns = memref.transpose %from (i, j) -> (j, i) : memref<2x2xi32> to memref<2x2xi32, strided<[1, 2]>>
  memref.copy %columns, %to : memref<2x2xi32, strided<[1, 2]>> to memref<2x2xi32>
  return
}

// CHECK-LABEL: func.func @dynamic_size(
func.func @dynamic_size(%a: !row, %b: !row) {
  %c3 = arith.constant 3 : index
  // CHECK: scf.for
  %from = memref.subview %a[1] [%c3] [1] : !row to memref<?xi32, strided<[1], offset: 1>>
  %to = memref.subview %b[0] [%c3] [1] : !row to memref<?xi32, strided<[1]>>
  memref.copy %from, %to : memref<?xi32, strided<[1], offset: 1>> to memref<?xi32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func @zero_size(
func.func @zero_size(%a: !row, %b: !row) {
  // CHECK-NOT: memref.copy
  %from = memref.subview %a[0] [0] [2] : !row to memref<0xi32, strided<[2]>>
  %to = memref.subview %b[0] [0] [1] : !row to memref<0xi32, strided<[1]>>
  memref.copy %from, %to : memref<0xi32, strided<[2]>> to memref<0xi32, strided<[1]>>
  return
}

// CHECK-LABEL: func.func @rank_zero(
func.func @rank_zero(%a: !row, %b: !row) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  // CHECK-NOT: scf.for
  %from = memref.subview %a[%c2] [1] [1] : !row to memref<i32, strided<[], offset: ?>>
  %to = memref.subview %b[%c1] [1] [1] : !row to memref<i32, strided<[], offset: ?>>
  memref.copy %from, %to : memref<i32, strided<[], offset: ?>> to memref<i32, strided<[], offset: ?>>
  return
}

// CHECK-LABEL: func.func @casts(
func.func @casts(%a: !row, %b: !row) {
  // CHECK-NOT: scf.for
  // CHECK: memref.copy {{.*}} : memref<4xi32> to memref<4xi32>
  %from = memref.cast %a : !row to memref<*xi32>
  %to = memref.cast %b : !row to memref<?xi32, strided<[?], offset: ?>>
  memref.copy %from, %to : memref<*xi32> to memref<?xi32, strided<[?], offset: ?>>
  return
}

// CHECK-LABEL: func.func @one_unknown_rank(
func.func @one_unknown_rank(%a: !row, %b: !row) {
  %true = arith.constant true
  // CHECK: scf.for
  %first = memref.cast %a : !row to memref<*xi32>
  %second = memref.cast %b : !row to memref<*xi32>
  %from = arith.select %true, %first, %second : memref<*xi32>
  memref.copy %from, %b : memref<*xi32> to !row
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
  func.call @contiguous(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 1, 2, 3, 4 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @strided(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 4, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @reversed(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 4, 3, 2, 1 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @contiguous_rows(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 3, 3, 4 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @transposed(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 1, 3, 2, 4 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @dynamic_size(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 3, 4, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @zero_size(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @rank_zero(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 10, 3, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @casts(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 1, 2, 3, 4 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @one_unknown_rank(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 1, 2, 3, 4 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
