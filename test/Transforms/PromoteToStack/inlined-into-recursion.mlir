// RUN: %check_rewrite %s -O3

// LLVM may inline a leaf into its recursive callers. 1,000 frames of 64 KiB would overflow the stack.
// steps: promote_to_stack

memref.global @index : memref<index> = dense<7>

func.func private @leaf(%depth: index) -> i32 {
  %c7 = arith.constant 7 : index
  %c8 = arith.constant 8 : index
  %i4 = arith.constant 4 : i32
  %t = memref.alloc() : memref<16384xi32>
  %global = memref.get_global @index : memref<index>
  %i = memref.load %global[] : memref<index>
  memref.store %i4, %t[%i] : memref<16384xi32>
  memref.store %i4, %t[%depth] : memref<16384xi32>
  %x = memref.load %t[%i] : memref<16384xi32>
  memref.store %i4, %t[%c7] : memref<16384xi32>
  %y = memref.load %t[%depth] : memref<16384xi32>
  %z = arith.addi %x, %y : i32
  %j = arith.remui %i, %c8 : index
  %w = memref.load %t[%j] : memref<16384xi32>
  %sum = arith.addi %z, %w : i32
  memref.dealloc %t : memref<16384xi32>
  return %sum : i32
}

func.func @even(%depth: index) -> i32 {
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %one = func.call @leaf(%depth) : (index) -> i32
  %continues = arith.cmpi ugt, %depth, %c1 : index
  %below = scf.if %continues -> i32 {
    %next = arith.subi %depth, %c1 : index
    %rest = func.call @odd(%next) : (index) -> i32
    scf.yield %rest : i32
  } else {
    scf.yield %i0 : i32
  }
  %half = arith.shrui %below, %i1 : i32
  %sum = arith.addi %one, %half : i32
  return %sum : i32
}

func.func @odd(%depth: index) -> i32 {
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %one = func.call @leaf(%depth) : (index) -> i32
  %continues = arith.cmpi ugt, %depth, %c1 : index
  %below = scf.if %continues -> i32 {
    %next = arith.subi %depth, %c1 : index
    %rest = func.call @even(%next) : (index) -> i32
    scf.yield %rest : i32
  } else {
    scf.yield %i0 : i32
  }
  %half = arith.shrui %below, %i1 : i32
  %sum = arith.addi %one, %half : i32
  return %sum : i32
}

func.func @main() {
  %c1000 = arith.constant 1000 : index
  %result = func.call @even(%c1000) : (index) -> i32
  // The fixed point of x = 12 + x / 2.
  // prints: 23
  vector.print %result : i32
  return
}
