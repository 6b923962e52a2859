// RUN: %check_rewrite %s -O3 | FileCheck %s
// RUN: hone-opt %s --hone-assume-distinct-buffers --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// A kernel reads %in[1] before and after it writes %out. Only separate allocations get an assumption.
// steps: assume_distinct_buffers
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>
!half = memref<2xi32, strided<[1], offset: ?>>

memref.global "private" @global : !row = dense<0>

// CHECK-LABEL: func.func private @separate(
func.func private @separate(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK: memref.distinct_objects %arg0, %arg1
  // REMARK-DAG: Function=separate |{{.*}}assumes that pairs of its arguments are distinct
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @forwarded(
func.func private @forwarded(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK: memref.distinct_objects %arg0, %arg1
  // REMARK-DAG: Function=forwarded |{{.*}}assumes that pairs of its arguments are distinct
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @forwards(
func.func private @forwards(%in: !row, %out: !row) {
  func.call @forwarded(%in, %out) : (!row, !row) -> ()
  return
}

// CHECK-LABEL: func.func private @same(
func.func private @same(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @selected(
func.func private @selected(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @from_public(
func.func private @from_public(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @address_taken(
func.func private @address_taken(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @in_recursion(
func.func private @in_recursion(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @returned_alias(
func.func private @returned_alias(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @global_twice(
func.func private @global_twice(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @disjoint(
func.func private @disjoint(%in: !half, %out: !half) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !half
  memref.store %i7, %out[%c0] : !half
  memref.store %i8, %out[%c1] : !half
  %y = memref.load %in[%c1] : !half
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !half
  return
}

// CHECK-LABEL: func.func private @overlapping(
func.func private @overlapping(%in: !half, %out: !half) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !half
  memref.store %i7, %out[%c0] : !half
  memref.store %i8, %out[%c1] : !half
  %y = memref.load %in[%c1] : !half
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !half
  return
}

// CHECK-LABEL: func.func @marked(
func.func @marked(%in: !row {hone.distinct}, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func private @identity(
func.func private @identity(%buffer: !row) -> !row {
  return %buffer : !row
}

// CHECK-LABEL: func.func private @recursive(
func.func private @recursive(%in: !row, %out: !row, %descends: i1) {
  %false = arith.constant false
  // CHECK-NOT: memref.distinct_objects
  scf.if %descends {
    func.call @recursive(%out, %out, %false) : (!row, !row, i1) -> ()
  } else {
    func.call @in_recursion(%in, %out) : (!row, !row) -> ()
  }
  return
}

// CHECK-LABEL: func.func @pass_separate(
func.func @pass_separate(%a: !row, %b: !row) {
  %t = memref.alloca() : !row
  memref.copy %a, %t : !row to !row
  func.call @separate(%t, %b) : (!row, !row) -> ()
  func.call @forwards(%t, %b) : (!row, !row) -> ()
  return
}

// One call of two passes the same buffer twice.
// CHECK-LABEL: func.func @pass_same(
func.func @pass_same(%a: !row, %b: !row) {
  %t = memref.alloca() : !row
  func.call @same(%a, %t) : (!row, !row) -> ()
  func.call @same(%a, %a) : (!row, !row) -> ()
  return
}

// CHECK-LABEL: func.func @pass_disjoint(
func.func @pass_disjoint(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %in = memref.subview %a[%c0] [2] [1] : !row to !half
  %out = memref.subview %a[%c2] [2] [1] : !row to !half
  func.call @disjoint(%in, %out) : (!half, !half) -> ()
  return
}

// CHECK-LABEL: func.func @pass_overlapping(
func.func @pass_overlapping(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %in = memref.subview %a[%c0] [2] [1] : !row to !half
  %out = memref.subview %a[%c1] [2] [1] : !row to !half
  func.call @overlapping(%in, %out) : (!half, !half) -> ()
  return
}

// CHECK-LABEL: func.func @pass_selected(
func.func @pass_selected(%a: !row, %b: !row) {
  %true = arith.constant true
  %t = memref.alloca() : !row
  %in = arith.select %true, %a, %t : !row
  func.call @selected(%in, %a) : (!row, !row) -> ()
  return
}

// Two plain arguments of a public function may be one buffer.
// CHECK-LABEL: func.func @pass_plain_arguments(
func.func @pass_plain_arguments(%a: !row, %b: !row) {
  // CHECK-NOT: memref.distinct_objects
  func.call @from_public(%a, %b) : (!row, !row) -> ()
  return
}

// CHECK-LABEL: func.func @pass_indirectly(
func.func @pass_indirectly(%a: !row, %b: !row) {
  %t = memref.alloca() : !row
  func.call @address_taken(%a, %t) : (!row, !row) -> ()
  %callee = func.constant @address_taken : (!row, !row) -> ()
  func.call_indirect %callee(%a, %a) : (!row, !row) -> ()
  return
}

// CHECK-LABEL: func.func @pass_through_recursion(
func.func @pass_through_recursion(%a: !row, %b: !row) {
  %true = arith.constant true
  %t = memref.alloca() : !row
  memref.copy %b, %t : !row to !row
  func.call @recursive(%t, %a, %true) : (!row, !row, i1) -> ()
  return
}

// CHECK-LABEL: func.func @pass_returned_alias(
func.func @pass_returned_alias(%a: !row, %b: !row) {
  %in = func.call @identity(%a) : (!row) -> !row
  func.call @returned_alias(%in, %a) : (!row, !row) -> ()
  return
}

// A call in the module overrides the mark.
// CHECK-LABEL: func.func @pass_same_to_marked(
func.func @pass_same_to_marked(%a: !row, %b: !row) {
  func.call @marked(%a, %a) : (!row, !row) -> ()
  return
}

// CHECK-LABEL: func.func @pass_global_twice(
func.func @pass_global_twice(%a: !row, %b: !row) {
  %in = memref.get_global @global : !row
  %out = memref.get_global @global : !row
  memref.copy %a, %in : !row to !row
  func.call @global_twice(%in, %out) : (!row, !row) -> ()
  memref.copy %out, %b : !row to !row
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
  func.call @pass_separate(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 4, 8, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_same(%a, %b) : (!row, !row) -> ()
  // prints: ( 10, 8, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_disjoint(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 4, 8, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_overlapping(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 9, 8, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_selected(%a, %b) : (!row, !row) -> ()
  // prints: ( 10, 8, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_plain_arguments(%a, %a) : (!row, !row) -> ()
  // prints: ( 10, 8, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_indirectly(%a, %b) : (!row, !row) -> ()
  // prints: ( 10, 8, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_through_recursion(%a, %b) : (!row, !row) -> ()
  // prints: ( 10, 8, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_returned_alias(%a, %b) : (!row, !row) -> ()
  // prints: ( 10, 8, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_same_to_marked(%a, %b) : (!row, !row) -> ()
  // prints: ( 10, 8, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @pass_global_twice(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 10, 8, 3, 4 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
