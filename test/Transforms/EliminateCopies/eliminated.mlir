// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s --hone-eliminate-copies --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// Copies that only stage data are erased with their temporaries.
// steps: eliminate_copies
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>
!half = memref<2xi32, strided<[1], offset: ?>>

// CHECK-LABEL: func.func @read_source(
func.func @read_source(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  // REMARK-DAG: Function=read_source |{{.*}}erased a copy and its temporary
  %t = memref.alloc() : !row
  memref.copy %a, %t : !row to !row
  %x = memref.load %t[%c2] : !row
  memref.store %x, %b[%c0] : !row
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @linalg_copy(
func.func @linalg_copy(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %t = memref.alloc() : !row
  linalg.copy ins(%a : !row) outs(%t : !row)
  %x = memref.load %t[%c3] : !row
  memref.dealloc %t : !row
  memref.store %x, %a[%c0] : !row
  return
}

// CHECK-LABEL: func.func @write_destination(
func.func @write_destination(%a: !row, %b: !row) {
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %t = memref.alloc() : !row
  linalg.fill ins(%i7 : i32) outs(%t : !row)
  memref.store %i8, %t[%c1] : !row
  memref.copy %t, %b : !row to !row
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @chain(
func.func @chain(%a: !row, %b: !row) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %t = memref.alloc() : !row
  %u = memref.alloc() : !row
  %v = memref.alloc() : !row
  memref.copy %a, %t : !row to !row
  linalg.copy ins(%t : !row) outs(%u : !row)
  memref.dealloc %t : !row
  memref.copy %u, %v : !row to !row
  memref.dealloc %u : !row
  %x = memref.load %v[%c1] : !row
  memref.dealloc %v : !row
  memref.store %x, %b[%c3] : !row
  return
}

// CHECK-LABEL: func.func @update_in_place(
func.func @update_in_place(%a: !row, %b: !row) {
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %t = memref.alloc() : !row
  memref.copy %a, %t : !row to !row
  linalg.add ins(%t, %t : !row, !row) outs(%t : !row)
  memref.copy %t, %a : !row to !row
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @self_copy(
func.func @self_copy(%a: !row, %b: !row) {
  %c1 = arith.constant 1 : index
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  // REMARK-DAG: Function=self_copy |{{.*}}erased a copy of a buffer onto itself
  %x = memref.subview %a[%c1] [2] [1] : !row to !half
  %y = memref.subview %a[%c1] [2] [1] : !row to !half
  linalg.copy ins(%x : !half) outs(%y : !half)
  return
}

// CHECK-LABEL: func.func @affine_accesses(
func.func @affine_accesses(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %t = memref.alloc() : !row
  affine.for %i = 0 to 4 {
    %x = arith.index_cast %i : index to i32
    affine.store %x, %t[3 - %i] : !row
  }
  memref.copy %t, %b : !row to !row
  memref.dealloc %t : !row
  %u = memref.alloc() : !row
  memref.copy %a, %u : !row to !row
  %y = affine.load %u[2] : !row
  memref.dealloc %u : !row
  memref.store %y, %a[%c0] : !row
  return
}

// The temporary is allocated outside the loop, and each iteration overwrites it.
// CHECK-LABEL: func.func @in_loop(
func.func @in_loop(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %t = memref.alloc() : memref<2xi32>
  scf.for %i = %c0 to %c3 step %c1 {
    %window = memref.subview %a[%i] [2] [1] : !row to !half
    memref.copy %window, %t : !half to memref<2xi32>
    %x = memref.load %t[%c1] : memref<2xi32>
    memref.store %x, %b[%i] : !row
  }
  memref.dealloc %t : memref<2xi32>
  return
}

// CHECK-LABEL: func.func @in_branch(
func.func @in_branch(%a: !row, %b: !row) {
  %i5 = arith.constant 5 : i32
  %true = arith.constant true
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  scf.if %true {
    %t = memref.alloc() : !row
    linalg.fill ins(%i5 : i32) outs(%t : !row)
    memref.copy %t, %a : !row to !row
    memref.dealloc %t : !row
  }
  return
}

// The views of the temporary get the layout of the source.
// CHECK-LABEL: func.func @reinterpret_cast(
func.func @reinterpret_cast(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %tile = memref.reinterpret_cast %a to offset: [%c1], sizes: [2, 1], strides: [%c2, 1] : !row to memref<2x1xi32, strided<[?, 1], offset: ?>>
  %t = memref.alloc() : memref<2x1xi32>
  memref.copy %tile, %t : memref<2x1xi32, strided<[?, 1], offset: ?>> to memref<2x1xi32>
  %last = memref.subview %t[1, 0] [1, 1] [1, 1] : memref<2x1xi32> to memref<1x1xi32, strided<[1, 1], offset: 1>>
  %x = memref.load %last[%c0, %c0] : memref<1x1xi32, strided<[1, 1], offset: 1>>
  memref.dealloc %t : memref<2x1xi32>
  memref.store %x, %b[%c0] : !row
  return
}

// The subview moves above the first writer.
// CHECK-LABEL: func.func @late_destination(
func.func @late_destination(%a: !row, %b: !row) {
  %c1 = arith.constant 1 : index
  %i6 = arith.constant 6 : i32
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %t = memref.alloc() : memref<2xi32>
  linalg.fill ins(%i6 : i32) outs(%t : memref<2xi32>)
  %offset = arith.addi %c1, %c1 : index
  %upper = memref.subview %b[%offset] [2] [1] : !row to !half
  memref.copy %t, %upper : memref<2xi32> to !half
  memref.dealloc %t : memref<2xi32>
  return
}

// A write to the other half does not change the source.
// CHECK-LABEL: func.func @disjoint_halves(
func.func @disjoint_halves(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  // CHECK-NOT: {{memref.alloc|memref.copy|linalg.copy|memref.dealloc}}
  %lower = memref.subview %a[%c0] [2] [1] : !row to !half
  %upper = memref.subview %a[%c2] [2] [1] : !row to !half
  %t = memref.alloc() : memref<2xi32>
  memref.copy %lower, %t : !half to memref<2xi32>
  linalg.add ins(%t, %t : memref<2xi32>, memref<2xi32>) outs(%upper : !half)
  memref.dealloc %t : memref<2xi32>
  return
}

// The destination is allocated earlier, since the source does not outlive the copy.
// CHECK-LABEL: func.func @source_freed_first(
func.func @source_freed_first(%a: !row, %b: !row) {
  // CHECK: memref.alloc
  // CHECK-NOT: {{memref.alloc|memref.copy}}
  %t = memref.alloc() : !row
  linalg.add ins(%a, %a : !row, !row) outs(%t : !row)
  %u = memref.alloc() : !row
  memref.copy %t, %u : !row to !row
  memref.dealloc %t : !row
  linalg.add ins(%u, %b : !row, !row) outs(%b : !row)
  memref.dealloc %u : !row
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
  func.call @read_source(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 3, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @linalg_copy(%a, %b) : (!row, !row) -> ()
  // prints: ( 4, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @write_destination(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 7, 8, 7, 7 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @chain(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 10, 20, 30, 2 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @update_in_place(%a, %b) : (!row, !row) -> ()
  // prints: ( 2, 4, 6, 8, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @self_copy(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @affine_accesses(%a, %b) : (!row, !row) -> ()
  // prints: ( 3, 2, 3, 4, 3, 2, 1, 0 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @in_loop(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 3, 4, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @in_branch(%a, %b) : (!row, !row) -> ()
  // prints: ( 5, 5, 5, 5, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @reinterpret_cast(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 4, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @late_destination(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 10, 20, 6, 6 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @disjoint_halves(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 2, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @source_freed_first(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 12, 24, 36, 48 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
