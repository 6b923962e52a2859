// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s --hone-promote-to-stack --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// 1,000 frames of 16 KiB would overflow a stack of 8 MiB. LLVM may inline the leaf into each.
// steps: promote_to_stack

// CHECK-LABEL: func.func private @leaf(
func.func private @leaf() -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  %t = memref.alloc() : memref<4096xi32>
  memref.store %i1, %t[%c0] : memref<4096xi32>
  %x = memref.load %t[%c0] : memref<4096xi32>
  memref.dealloc %t : memref<4096xi32>
  return %x : i32
}

// CHECK-LABEL: func.func private @direct(
func.func private @direct(%depth: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=direct |{{.*}}its function is recursive
  %t = memref.alloc() : memref<4096xi32>
  %one = func.call @leaf() : () -> i32
  memref.store %one, %t[%c0] : memref<4096xi32>
  %continues = arith.cmpi ugt, %depth, %c1 : index
  %below = scf.if %continues -> i32 {
    %next = arith.subi %depth, %c1 : index
    %rest = func.call @direct(%next) : (index) -> i32
    scf.yield %rest : i32
  } else {
    scf.yield %i0 : i32
  }
  %x = memref.load %t[%c0] : memref<4096xi32>
  memref.dealloc %t : memref<4096xi32>
  %sum = arith.addi %x, %below : i32
  return %sum : i32
}

// CHECK-LABEL: func.func private @even(
func.func private @even(%depth: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=even |{{.*}}its function is recursive
  %t = memref.alloc() : memref<4096xi32>
  %one = func.call @leaf() : () -> i32
  memref.store %one, %t[%c0] : memref<4096xi32>
  %continues = arith.cmpi ugt, %depth, %c1 : index
  %below = scf.if %continues -> i32 {
    %next = arith.subi %depth, %c1 : index
    %rest = func.call @odd(%next) : (index) -> i32
    scf.yield %rest : i32
  } else {
    scf.yield %i0 : i32
  }
  %x = memref.load %t[%c0] : memref<4096xi32>
  memref.dealloc %t : memref<4096xi32>
  %sum = arith.addi %x, %below : i32
  return %sum : i32
}

// CHECK-LABEL: func.func private @odd(
func.func private @odd(%depth: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=odd |{{.*}}its function is recursive
  %t = memref.alloc() : memref<4096xi32>
  %one = func.call @leaf() : () -> i32
  memref.store %one, %t[%c0] : memref<4096xi32>
  %continues = arith.cmpi ugt, %depth, %c1 : index
  %below = scf.if %continues -> i32 {
    %next = arith.subi %depth, %c1 : index
    %rest = func.call @even(%next) : (index) -> i32
    scf.yield %rest : i32
  } else {
    scf.yield %i0 : i32
  }
  %x = memref.load %t[%c0] : memref<4096xi32>
  memref.dealloc %t : memref<4096xi32>
  %sum = arith.addi %x, %below : i32
  return %sum : i32
}

// CHECK-LABEL: func.func private @indirect(
func.func private @indirect(%depth: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=indirect |{{.*}}its function is recursive
  %t = memref.alloc() : memref<4096xi32>
  %one = func.call @leaf() : () -> i32
  memref.store %one, %t[%c0] : memref<4096xi32>
  %continues = arith.cmpi ugt, %depth, %c1 : index
  %below = scf.if %continues -> i32 {
    %next = arith.subi %depth, %c1 : index
    %callee = func.constant @indirect : (index) -> i32
    %rest = func.call_indirect %callee(%next) : (index) -> i32
    scf.yield %rest : i32
  } else {
    scf.yield %i0 : i32
  }
  %x = memref.load %t[%c0] : memref<4096xi32>
  memref.dealloc %t : memref<4096xi32>
  %sum = arith.addi %x, %below : i32
  return %sum : i32
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c1000 = arith.constant 1000 : index
  %direct = func.call @direct(%c1000) : (index) -> i32
  // prints: 1000
  vector.print %direct : i32
  %even = func.call @even(%c1000) : (index) -> i32
  // prints: 1000
  vector.print %even : i32
  %indirect = func.call @indirect(%c1000) : (index) -> i32
  // prints: 1000
  vector.print %indirect : i32
  return
}
