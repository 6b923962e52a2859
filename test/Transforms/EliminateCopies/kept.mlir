// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s --hone-eliminate-copies --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// Each copy is needed, and its remark gives the reason.
// steps: eliminate_copies
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>
!half = memref<2xi32, strided<[1], offset: ?>>

// CHECK-LABEL: func.func @source_changes(
func.func @source_changes(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  // CHECK: memref.copy
  // REMARK-DAG: Function=source_changes |{{.*}}its destination is read after the source may have changed, and its source is not a whole temporary
  %t = memref.alloc() : !row
  memref.copy %a, %t : !row to !row
  linalg.fill ins(%i0 : i32) outs(%a : !row)
  %x = memref.load %t[%c1] : !row
  memref.store %x, %b[%c0] : !row
  memref.dealloc %t : !row
  return
}

// @main passes one buffer twice.
// CHECK-LABEL: func.func @arguments_alias(
func.func @arguments_alias(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  // CHECK: memref.copy
  %t = memref.alloc() : !row
  memref.copy %a, %t : !row to !row
  scf.for %i = %c0 to %c4 step %c1 {
    %j = arith.subi %c3, %i : index
    %x = memref.load %t[%j] : !row
    memref.store %x, %b[%i] : !row
  }
  memref.dealloc %t : !row
  return
}

// @main passes one buffer twice.
// CHECK-LABEL: func.func @destination_aliases_input(
func.func @destination_aliases_input(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  // CHECK: memref.copy
  // REMARK-DAG: Function=destination_aliases_input |{{.*}}is computed while an op may access the destination
  %t = memref.alloc() : !row
  scf.for %i = %c0 to %c4 step %c1 {
    %j = arith.subi %c3, %i : index
    %x = memref.load %a[%j] : !row
    memref.store %x, %t[%i] : !row
  }
  memref.copy %t, %b : !row to !row
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @temporary_is_written(
func.func @temporary_is_written(%a: !row, %b: !row) {
  // CHECK: memref.copy
  // REMARK-DAG: Function=temporary_is_written |{{.*}}is also written, or read before the copy
  %t = memref.alloc() : !row
  memref.copy %a, %t : !row to !row
  linalg.add ins(%t, %t : !row, !row) outs(%t : !row)
  linalg.add ins(%t, %a : !row, !row) outs(%b : !row)
  memref.dealloc %t : !row
  return
}

// Each iteration reads the copy that the previous one made.
// CHECK-LABEL: func.func @previous_iteration(
func.func @previous_iteration(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  // CHECK: memref.copy
  %t = memref.alloc() : !row
  linalg.fill ins(%i0 : i32) outs(%t : !row)
  scf.for %i = %c0 to %c2 step %c1 {
    linalg.add ins(%t, %b : !row, !row) outs(%b : !row)
    memref.copy %a, %t : !row to !row
  }
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @accumulates_across_iterations(
func.func @accumulates_across_iterations(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.copy
  // REMARK-DAG: Function=accumulates_across_iterations |{{.*}}is allocated in another block
  %t = memref.alloc() : !row
  scf.for %i = %c0 to %c2 step %c1 {
    %is_first = arith.cmpi eq, %i, %c0 : index
    scf.if %is_first {
      linalg.fill ins(%i1 : i32) outs(%t : !row)
    }
    linalg.add ins(%t, %t : !row, !row) outs(%t : !row)
    memref.copy %t, %b : !row to !row
    linalg.add ins(%b, %b : !row, !row) outs(%b : !row)
  }
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @conditional_copy(
func.func @conditional_copy(%a: !row, %b: !row) {
  %i7 = arith.constant 7 : i32
  %false = arith.constant false
  // CHECK: memref.copy
  // REMARK-DAG: Function=conditional_copy |{{.*}}is used in another block, or too often
  %t = memref.alloc() : !row
  linalg.fill ins(%i7 : i32) outs(%t : !row)
  scf.if %false {
    memref.copy %t, %b : !row to !row
  }
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @used_after_copy(
func.func @used_after_copy(%a: !row, %b: !row) {
  %i7 = arith.constant 7 : i32
  // CHECK: memref.copy
  // REMARK-DAG: Function=used_after_copy |{{.*}}is used after the copy
  %t = memref.alloc() : !row
  linalg.fill ins(%i7 : i32) outs(%t : !row)
  memref.copy %t, %b : !row to !row
  linalg.add ins(%t, %t : !row, !row) outs(%t : !row)
  linalg.add ins(%t, %a : !row, !row) outs(%a : !row)
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @callee_writes_source(
func.func @callee_writes_source(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  // CHECK: memref.copy
  %t = memref.alloc() : !row
  linalg.fill ins(%i0 : i32) outs(%a : !row)
  memref.copy %a, %t : !row to !row
  func.call @reset(%a, %b) : (!row, !row) -> ()
  %x = memref.load %t[%c1] : !row
  memref.store %x, %b[%c0] : !row
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @callee_writes_temporary(
func.func @callee_writes_temporary(%a: !row, %b: !row) {
  %i0 = arith.constant 0 : i32
  // CHECK: memref.copy
  // REMARK-DAG: Function=callee_writes_temporary |{{.*}}has a user that needs a buffer of its own
  %t = memref.alloc() : !row
  linalg.fill ins(%i0 : i32) outs(%a : !row)
  memref.copy %a, %t : !row to !row
  func.call @reset(%t, %b) : (!row, !row) -> ()
  memref.dealloc %t : !row
  return
}

// The reinterpret_cast reaches beyond the subview that it starts from.
// CHECK-LABEL: func.func @reinterpreted_write(
func.func @reinterpreted_write(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %i9 = arith.constant 9 : i32
  // CHECK: memref.copy
  %lower = memref.subview %a[%c0] [2] [1] : !row to !half
  %upper = memref.subview %a[%c2] [2] [1] : !row to !half
  %whole = memref.reinterpret_cast %lower to offset: [0], sizes: [4], strides: [1] : !half to !row
  %t = memref.alloc() : memref<2xi32>
  memref.copy %upper, %t : !half to memref<2xi32>
  memref.store %i9, %whole[%c2] : !row
  %x = memref.load %t[%c0] : memref<2xi32>
  memref.store %x, %b[%c0] : !row
  memref.dealloc %t : memref<2xi32>
  return
}

// CHECK-LABEL: func.func @strided_source(
func.func @strided_source(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: memref.copy
  // REMARK-DAG: Function=strided_source |{{.*}}has another memory space or layout
  %even = memref.subview %a[0] [2] [2] : !row to memref<2xi32, strided<[2]>>
  %t = memref.alloc() : memref<2xi32>
  memref.copy %even, %t : memref<2xi32, strided<[2]>> to memref<2xi32>
  %x = memref.load %t[%c1] : memref<2xi32>
  memref.store %x, %b[%c0] : !row
  memref.dealloc %t : memref<2xi32>
  return
}

// CHECK-LABEL: func.func @memory_space(
func.func @memory_space(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: linalg.copy
  // REMARK-DAG: Function=memory_space |{{.*}}has another memory space or layout
  %t = memref.alloca() : memref<4xi32, 1>
  linalg.copy ins(%a : !row) outs(%t : memref<4xi32, 1>)
  %x = memref.load %t[%c1] : memref<4xi32, 1>
  memref.store %x, %b[%c0] : !row
  return
}

// CHECK-LABEL: func.func @promoted(
func.func @promoted(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: memref.copy
  // REMARK-DAG: Function=promoted |{{.*}}is a buffer that the schedule asked for
  %t = memref.alloc() {hone.promoted} : !row
  memref.copy %a, %t : !row to !row
  %x = memref.load %t[%c1] : !row
  memref.store %x, %b[%c0] : !row
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @truncating_copy(
func.func @truncating_copy(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %i257 = arith.constant 257 : i32
  // CHECK-COUNT-2: linalg.copy
  memref.store %i257, %a[%c0] : !row
  %t = memref.alloc() : memref<4xi8>
  linalg.copy ins(%a : !row) outs(%t : memref<4xi8>)
  linalg.copy ins(%t : memref<4xi8>) outs(%b : !row)
  memref.dealloc %t : memref<4xi8>
  return
}

// CHECK-LABEL: func.func @aligned_load(
func.func @aligned_load(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: memref.copy
  %shifted = memref.subview %a[%c1] [2] [1] : !row to !half
  %t = memref.alloc() {alignment = 16} : memref<2xi32>
  memref.copy %shifted, %t : !half to memref<2xi32>
  %x = vector.load %t[%c0] {alignment = 8} : memref<2xi32>, vector<2xi32>
  vector.store %x, %b[%c0] : !row, vector<2xi32>
  memref.dealloc %t : memref<2xi32>
  return
}

// The rows of the source may not be adjacent.
// CHECK-LABEL: func.func @collapsed_dynamic_stride(
func.func @collapsed_dynamic_stride(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  // CHECK: memref.copy
  // REMARK-DAG: Function=collapsed_dynamic_stride |{{.*}}has a view that the other buffer cannot have
  %matrix = memref.reinterpret_cast %a to offset: [0], sizes: [2, 2], strides: [%c2, 1] : !row to memref<2x2xi32, strided<[?, 1]>>
  %t = memref.alloc() : memref<2x2xi32>
  memref.copy %matrix, %t : memref<2x2xi32, strided<[?, 1]>> to memref<2x2xi32>
  %flat = memref.collapse_shape %t [[0, 1]] : memref<2x2xi32> into !row
  %x = memref.load %flat[%c2] : !row
  memref.store %x, %b[%c0] : !row
  memref.dealloc %t : memref<2x2xi32>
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
  func.call @source_changes(%a, %b) : (!row, !row) -> ()
  // prints: ( 0, 0, 0, 0, 2, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @arguments_alias(%a, %a) : (!row, !row) -> ()
  // prints: ( 4, 3, 2, 1, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @destination_aliases_input(%a, %a) : (!row, !row) -> ()
  // prints: ( 4, 3, 2, 1, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @temporary_is_written(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 3, 6, 9, 12 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @previous_iteration(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 11, 22, 33, 44 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @accumulates_across_iterations(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 8, 8, 8, 8 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @conditional_copy(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @used_after_copy(%a, %b) : (!row, !row) -> ()
  // prints: ( 15, 16, 17, 18, 7, 7, 7, 7 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @callee_writes_source(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 0, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @callee_writes_temporary(%a, %b) : (!row, !row) -> ()
  // prints: ( 0, 0, 0, 0, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @reinterpreted_write(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 9, 4, 3, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @strided_source(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 3, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @memory_space(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @promoted(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @truncating_copy(%a, %b) : (!row, !row) -> ()
  // prints: ( 257, 2, 3, 4, 1, 2, 3, 4 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @aligned_load(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 3, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @collapsed_dynamic_stride(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 3, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
