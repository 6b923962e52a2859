// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s --hone-promote-to-stack --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// Small temporaries move to the start of their function.
// steps: promote_to_stack
// Each case starts with %a = (1, 2, 3, 4) and %b = (10, 20, 30, 40), and prints both afterwards.

!row = memref<4xi32>

// CHECK-LABEL: func.func @in_loop(
func.func @in_loop(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  // CHECK: memref.alloca(
  // CHECK-NOT: {{memref.alloc\(|memref.dealloc}}
  // CHECK: scf.for
  // CHECK-NOT: {{memref.alloc|memref.dealloc}}
  // REMARK-DAG: Function=in_loop |{{.*}}moved to the stack
  scf.for %i = %c0 to %c2 step %c1 {
    %t = memref.alloc() : !row
    linalg.add ins(%a, %a : !row, !row) outs(%t : !row)
    linalg.add ins(%t, %b : !row, !row) outs(%b : !row)
    memref.dealloc %t : !row
  }
  return
}

// The tile gets the bytes of a full one.
// CHECK-LABEL: func.func @partial_tile(
func.func @partial_tile(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  // CHECK: memref.alloca() {{.*}} : memref<16xi8>
  // CHECK-NOT: {{memref.alloc\(|memref.dealloc}}
  scf.for %i = %c0 to %c4 step %c3 {
    %size = affine.min affine_map<(i) -> (3, 4 - i)>(%i)
    %t = memref.alloc(%size) : memref<?xi32>
    %from = memref.subview %a[%i] [%size] [1] : !row to memref<?xi32, strided<[1], offset: ?>>
    %to = memref.subview %b[%i] [%size] [1] : !row to memref<?xi32, strided<[1], offset: ?>>
    linalg.add ins(%from, %from : memref<?xi32, strided<[1], offset: ?>>, memref<?xi32, strided<[1], offset: ?>>) outs(%t : memref<?xi32>)
    linalg.copy ins(%t : memref<?xi32>) outs(%to : memref<?xi32, strided<[1], offset: ?>>)
    memref.dealloc %t : memref<?xi32>
  }
  return
}

// One dealloc frees either of two buffers.
// CHECK-LABEL: func.func @either_buffer(
func.func @either_buffer(%a: !row, %b: !row) {
  %i5 = arith.constant 5 : i32
  %i6 = arith.constant 6 : i32
  %true = arith.constant true
  // CHECK-COUNT-2: memref.alloca(
  // CHECK-NOT: memref.dealloc
  %t = memref.alloc() : !row
  %u = memref.alloc() : !row
  %first = arith.select %true, %t, %u : !row
  %second = arith.select %true, %u, %t : !row
  linalg.fill ins(%i5 : i32) outs(%first : !row)
  linalg.fill ins(%i6 : i32) outs(%second : !row)
  linalg.add ins(%t, %u : !row, !row) outs(%b : !row)
  memref.dealloc %first : !row
  memref.dealloc %second : !row
  return
}

// CHECK-LABEL: func.func @passed_to_callee(
func.func @passed_to_callee(%a: !row, %b: !row) {
  // CHECK: memref.alloca(
  // CHECK-NOT: {{memref.alloc\(|memref.dealloc}}
  %t = memref.alloc() : !row
  func.call @reset(%b, %t) : (!row, !row) -> ()
  memref.copy %t, %a : !row to !row
  memref.dealloc %t : !row
  return
}

// CHECK-LABEL: func.func @alignment(
func.func @alignment(%a: !row, %b: !row) {
  // CHECK: memref.alloca() {alignment = 128
  %t = memref.alloc() {alignment = 128} : !row
  linalg.add ins(%a, %b : !row, !row) outs(%t : !row)
  memref.copy %t, %a : !row to !row
  memref.dealloc %t : !row
  return
}

// Each thread has a buffer of its own.
// CHECK-LABEL: func.func @per_thread(
func.func @per_thread(%a: !row, %b: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  // CHECK-NOT: memref.alloca
  // CHECK: scf.forall
  // CHECK-NEXT: llvm.intr.stacksave
  // CHECK-NEXT: memref.alloca(
  // CHECK-NOT: memref.dealloc
  // CHECK: llvm.intr.stackrestore
  scf.forall (%i) in (4) {
    scf.for %j = %c0 to %c2 step %c1 {
      %t = memref.alloc() : !row
      linalg.add ins(%a, %a : !row, !row) outs(%t : !row)
      %x = memref.load %t[%i] : !row
      memref.store %x, %b[%i] : !row
      memref.dealloc %t : !row
    }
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
  func.call @in_loop(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 14, 28, 42, 56 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @partial_tile(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 4, 6, 8 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @either_buffer(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 11, 11, 11, 11 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @passed_to_callee(%a, %b) : (!row, !row) -> ()
  // prints: ( 10, 20, 30, 40, 1, 2, 3, 4 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @alignment(%a, %b) : (!row, !row) -> ()
  // prints: ( 11, 22, 33, 44, 10, 20, 30, 40 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  func.call @per_thread(%a, %b) : (!row, !row) -> ()
  // prints: ( 1, 2, 3, 4, 2, 4, 6, 8 )
  func.call @print_and_reset(%a, %b) : (!row, !row) -> ()
  return
}
