// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s --hone-promote-to-stack --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// Each buffer remains on the heap, and its remark gives the reason.
// steps: promote_to_stack
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>

// CHECK-LABEL: func.func private @move(
func.func private @move(%from: !row, %to: !row) {
  memref.copy %from, %to : !row to !row
  memref.dealloc %from : !row
  return
}

// CHECK-LABEL: func.func private @duplicate(
func.func private @duplicate(%from: !row) -> !row {
  // CHECK: memref.alloc(
  %t = memref.alloc() : !row
  memref.copy %from, %t : !row to !row
  return %t : !row
}

// CHECK-LABEL: func.func @too_large(
func.func @too_large(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %i7 = arith.constant 7 : i32
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=too_large |{{.*}}this buffer remains on the heap: its size has no bound within max_buffer_bytes
  %t = memref.alloc() : memref<16385xi32>
  linalg.fill ins(%i7 : i32) outs(%t : memref<16385xi32>)
  %x = memref.load %t[%c3] : memref<16385xi32>
  memref.store %x, %a[%c0] : !row
  memref.dealloc %t : memref<16385xi32>
  return
}

// CHECK-LABEL: func.func @unbounded(
func.func @unbounded(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %i7 = arith.constant 7 : i32
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=unbounded |{{.*}}its size has no bound within max_buffer_bytes
  %x = memref.load %b[%c0] : !row
  %size = arith.index_cast %x : i32 to index
  %t = memref.alloc(%size) : memref<?xi32>
  linalg.fill ins(%i7 : i32) outs(%t : memref<?xi32>)
  %y = memref.load %t[%c9] : memref<?xi32>
  memref.store %y, %a[%c0] : !row
  memref.dealloc %t : memref<?xi32>
  return
}

// CHECK-LABEL: func.func @previous_iteration(
func.func @previous_iteration(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  // CHECK: scf.for
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=previous_iteration |{{.*}}it is still needed when its op runs again
  %init = memref.alloc() : !row
  memref.copy %a, %init : !row to !row
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%previous = %init) -> !row {
    %next = memref.alloc() : !row
    linalg.fill ins(%i1 : i32) outs(%next : !row)
    linalg.add ins(%previous, %next : !row, !row) outs(%next : !row)
    memref.dealloc %previous : !row
    scf.yield %next : !row
  }
  memref.copy %last, %b : !row to !row
  memref.dealloc %last : !row
  return
}

// CHECK-LABEL: func.func @cfg_loop(
func.func @cfg_loop(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %i1 = arith.constant 1 : i32
  // CHECK-^bb2:
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=cfg_loop |{{.*}}it is still needed when its op runs again
  %init = memref.alloc() : !row
  memref.copy %a, %init : !row to !row
  cf.br ^header(%c0, %init : index, !row)
^header(%i: index, %previous: !row):
  %continues = arith.cmpi ult, %i, %c3 : index
  cf.cond_br %continues, ^body, ^exit
^body:
  %next = memref.alloc() : !row
  linalg.fill ins(%i1 : i32) outs(%next : !row)
  linalg.add ins(%previous, %next : !row, !row) outs(%next : !row)
  memref.dealloc %previous : !row
  %j = arith.addi %i, %c1 : index
  cf.br ^header(%j, %next : index, !row)
^exit:
  memref.copy %previous, %b : !row to !row
  memref.dealloc %previous : !row
  return
}

// CHECK-LABEL: func.func @freed_by_callee(
func.func @freed_by_callee(%a: !row, %b: !row) {
  // CHECK: memref.alloc(
  %t = memref.alloc() : !row
  linalg.add ins(%a, %b : !row, !row) outs(%t : !row)
  func.call @move(%t, %a) : (!row, !row) -> ()
  return
}

// CHECK-LABEL: func.func @from_callee(
func.func @from_callee(%a: !row, %b: !row) {
  // CHECK: call @duplicate
  // CHECK: memref.dealloc
  %t = func.call @duplicate(%a) : (!row) -> !row
  memref.copy %t, %b : !row to !row
  memref.dealloc %t : !row
  return
}

// The dealloc may free a buffer that is too large.
// CHECK-LABEL: func.func @shares_dealloc(
func.func @shares_dealloc(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c100000 = arith.constant 100000 : index
  %i7 = arith.constant 7 : i32
  %true = arith.constant true
  // CHECK-NOT: memref.alloca
  %either = scf.if %true -> memref<?xi32> {
    %small = memref.alloc(%c4) : memref<?xi32>
    scf.yield %small : memref<?xi32>
  } else {
    %large = memref.alloc(%c100000) : memref<?xi32>
    scf.yield %large : memref<?xi32>
  }
  linalg.fill ins(%i7 : i32) outs(%either : memref<?xi32>)
  %x = memref.load %either[%c0] : memref<?xi32>
  memref.store %x, %a[%c0] : !row
  memref.dealloc %either : memref<?xi32>
  return
}

// CHECK-LABEL: func.func @mapped_loop(
func.func @mapped_loop(%a: !row, %b: !row) {
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=mapped_loop |{{.*}}an op around it may run its region elsewhere or later
  scf.forall (%i) in (4) {
    %t = memref.alloc() : !row
    linalg.add ins(%a, %a : !row, !row) outs(%t : !row)
    %x = memref.load %t[%i] : !row
    memref.store %x, %b[%i] : !row
    memref.dealloc %t : !row
  } {mapping = [#gpu.block<x>]}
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
  func.call @too_large(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @unbounded(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @previous_iteration(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 4, 5, 6, 7 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @cfg_loop(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 4, 5, 6, 7 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @freed_by_callee(%a, %b) : (!row, !row) -> ()
  // prints: ( 11, 22, 33, 44, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @from_callee(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 1, 2, 3, 4 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @shares_dealloc(%a, %b) : (!row, !row) -> ()
  // prints: ( 7, 2, 3, 4, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @mapped_loop(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 4, 6, 8 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
