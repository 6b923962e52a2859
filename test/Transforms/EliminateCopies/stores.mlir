// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s --hone-eliminate-copies --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// A load becomes the stored value, and an overwritten store is erased, only if no access can intervene.
// steps: eliminate_copies
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>
!half = memref<2xi32, strided<[1], offset: ?>>

// CHECK-LABEL: func.func @scalar(
func.func @scalar(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.load
  // REMARK-DAG: Function=scalar |{{.*}}replaced a load by the stored value
  memref.store %i7, %a[%c0] : !row
  memref.store %i8, %a[%c1] : !row
  %x = memref.load %a[%c0] : !row
  memref.store %x, %b[%c0] : !row
  return
}

// CHECK-LABEL: func.func @vector_through_view(
func.func @vector_through_view(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  // CHECK-NOT: vector.transfer_read
  %pair = arith.constant dense<[7, 8]> : vector<2xi32>
  vector.store %pair, %a[%c2] : !row, vector<2xi32>
  %upper = memref.subview %a[%c2] [2] [1] : !row to !half
  %x = vector.transfer_read %upper[%c0], %i0 {in_bounds = [true]} : !half, vector<2xi32>
  vector.store %x, %b[%c0] : !row, vector<2xi32>
  return
}

// CHECK-LABEL: func.func @into_loop(
func.func @into_loop(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %i7 = arith.constant 7 : i32
  // CHECK-NOT: memref.load
  memref.store %i7, %a[%c0] : !row
  scf.for %i = %c0 to %c2 step %c1 {
    %x = memref.load %a[%c0] : !row
    memref.store %x, %a[%c3] : !row
  }
  return
}

// CHECK-LABEL: func.func @changed_by_later_iteration(
func.func @changed_by_later_iteration(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i7 = arith.constant 7 : i32
  // CHECK: memref.load
  memref.store %i7, %a[%c0] : !row
  scf.for %i = %c0 to %c2 step %c1 {
    %x = memref.load %a[%c0] : !row
    %y = arith.addi %x, %x : i32
    memref.store %y, %a[%c0] : !row
  }
  return
}

// @main passes one buffer twice.
// CHECK-LABEL: func.func @arguments_alias(
func.func @arguments_alias(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK: memref.load
  memref.store %i7, %a[%c0] : !row
  memref.store %i8, %b[%c0] : !row
  %x = memref.load %a[%c0] : !row
  memref.store %x, %a[%c1] : !row
  return
}

// CHECK-LABEL: func.func @partly_overwritten(
func.func @partly_overwritten(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i9 = arith.constant 9 : i32
  // CHECK: vector.load
  %pair = arith.constant dense<[7, 8]> : vector<2xi32>
  vector.store %pair, %a[%c0] : !row, vector<2xi32>
  memref.store %i9, %a[%c1] : !row
  %x = vector.load %a[%c0] : !row, vector<2xi32>
  vector.store %x, %b[%c0] : !row, vector<2xi32>
  return
}

// CHECK-LABEL: func.func @masked(
func.func @masked(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i9 = arith.constant 9 : i32
  // CHECK: memref.store
  // CHECK: vector.transfer_read
  %pair = arith.constant dense<[7, 8]> : vector<2xi32>
  memref.store %i9, %a[%c1] : !row
  %mask = vector.constant_mask [1] : vector<2xi1>
  vector.transfer_write %pair, %a[%c0], %mask {in_bounds = [true]} : vector<2xi32>, !row
  %x = vector.transfer_read %a[%c0], %i0 {in_bounds = [true]} : !row, vector<2xi32>
  vector.store %x, %b[%c0] : !row, vector<2xi32>
  return
}

// CHECK-LABEL: func.func @out_of_bounds(
func.func @out_of_bounds(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %i0 = arith.constant 0 : i32
  // CHECK: vector.transfer_read
  %pair = arith.constant dense<[7, 8]> : vector<2xi32>
  vector.transfer_write %pair, %a[%c3] : vector<2xi32>, !row
  %x = vector.transfer_read %a[%c3], %i0 : !row, vector<2xi32>
  vector.store %x, %b[%c0] : !row, vector<2xi32>
  return
}

// CHECK-LABEL: func.func @transposed_read(
func.func @transposed_read(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  // CHECK: vector.transfer_read
  %matrix = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : !row into memref<2x2xi32>
  %value = arith.constant dense<[[5, 6], [7, 8]]> : vector<2x2xi32>
  vector.transfer_write %value, %matrix[%c0, %c0] {in_bounds = [true, true]} : vector<2x2xi32>, memref<2x2xi32>
  %x = vector.transfer_read %matrix[%c0, %c0], %i0 {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x2xi32>, vector<2x2xi32>
  %y = vector.extract %x[0, 1] : i32 from vector<2x2xi32>
  memref.store %y, %b[%c0] : !row
  return
}

// CHECK-LABEL: func.func @atomic_update(
func.func @atomic_update(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i7 = arith.constant 7 : i32
  // CHECK: memref.load
  memref.store %i7, %a[%c0] : !row
  %old = memref.atomic_rmw addi %i1, %a[%c0] : (i32, !row) -> i32
  %x = memref.load %a[%c0] : !row
  memref.store %x, %b[%c0] : !row
  return
}

// CHECK-LABEL: func.func @dead_stores(
func.func @dead_stores(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  // CHECK-NOT: {{memref.store|memref.copy}}
  // REMARK-DAG: Function=dead_stores |{{.*}}erased a store that is overwritten before any read
  memref.store %i7, %a[%c0] : !row
  memref.copy %b, %a : !row to !row
  linalg.fill ins(%i5 : i32) outs(%a : !row)
  return
}

// @main passes one buffer twice.
// CHECK-LABEL: func.func @read_through_alias(
func.func @read_through_alias(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-COUNT-3: memref.store
  memref.store %i7, %a[%c0] : !row
  %x = memref.load %b[%c0] : !row
  memref.store %i8, %a[%c0] : !row
  memref.store %x, %a[%c1] : !row
  return
}

// CHECK-LABEL: func.func @overwritten_conditionally(
func.func @overwritten_conditionally(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  %false = arith.constant false
  // CHECK: memref.store
  memref.store %i7, %a[%c0] : !row
  scf.if %false {
    linalg.fill ins(%i5 : i32) outs(%a : !row)
  }
  return
}

// CHECK-LABEL: func.func @overwritten_by_empty_reduction(
func.func @overwritten_by_empty_reduction(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  // CHECK: memref.store
  memref.store %i7, %a[%c0] : !row
  %empty = memref.alloca(%c0) : memref<?xi32>
  linalg.generic {indexing_maps = [affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%empty : memref<?xi32>) outs(%a : !row) {
  ^bb0(%in: i32, %out: i32):
    linalg.yield %i5 : i32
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
  func.call @scalar(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 8, 3, 4, 7, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @vector_through_view(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 7, 8, 7, 8, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @into_loop(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 2, 3, 7, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @changed_by_later_iteration(%a, %b) : (!row, !row) -> ()
  // prints: ( 28, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @arguments_alias(%a, %a) : (!row, !row) -> ()
  // prints: ( 8, 8, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @partly_overwritten(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 9, 3, 4, 7, 9, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @masked(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 9, 3, 4, 7, 9, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @out_of_bounds(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 7, 7, 0, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @transposed_read(%a, %b) : (!row, !row) -> ()
  // prints: ( 5, 6, 7, 8, 7, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @atomic_update(%a, %b) : (!row, !row) -> ()
  // prints: ( 8, 2, 3, 4, 8, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @dead_stores(%a, %b) : (!row, !row) -> ()
  // prints: ( 5, 5, 5, 5, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @read_through_alias(%a, %a) : (!row, !row) -> ()
  // prints: ( 8, 7, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @overwritten_conditionally(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @overwritten_by_empty_reduction(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
