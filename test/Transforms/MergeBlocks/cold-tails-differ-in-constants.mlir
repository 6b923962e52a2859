// RUN: %check_rewrite %s merge_blocks | FileCheck %s

// CHECK-NOT: ^bb{{[0-9]+}}(
// CHECK-COUNT-4: vector.print

// Merging is correct but unprofitable here; a user must be able to keep constants out of block arguments.
func.func @f(%x: i32) -> i32 {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i9 = arith.constant 9 : i32
  %i101 = arith.constant 101 : i32
  %i102 = arith.constant 102 : i32
  %i201 = arith.constant 201 : i32
  %i202 = arith.constant 202 : i32
  %low = arith.cmpi slt, %x, %i0 : i32
  cf.cond_br %low, ^too_low, ^check
^check:
  %high = arith.cmpi sgt, %x, %i9 : i32
  cf.cond_br %high, ^too_high, ^fine
^too_low:
  vector.print %i101 : i32
  vector.print %i102 : i32
  return %i1 : i32
^too_high:
  vector.print %i201 : i32
  vector.print %i202 : i32
  return %i2 : i32
^fine:
  return %i0 : i32
}

func.func @main() {
  %i10 = arith.constant 10 : i32
  %r = call @f(%i10) : (i32) -> i32
  // prints: 201
  // prints: 202
  vector.print %r : i32
  // prints: 2
  return
}
