// RUN: %check_rewrite %s merge_blocks | FileCheck %s

// CHECK: ^bb1(%{{[0-9]+}}: i32):
// CHECK-NEXT: vector.print %arg0

// The second argument is always the function argument and can be dropped.
func.func @f(%v: i32) {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  cf.br ^loop(%i0, %v : i32, i32)
^loop(%k: i32, %same: i32):
  vector.print %same : i32
  %next = arith.addi %k, %i1 : i32
  %more = arith.cmpi slt, %next, %i2 : i32
  cf.cond_br %more, ^loop(%next, %same : i32, i32), ^done
^done:
  return
}

func.func @main() {
  %i7 = arith.constant 7 : i32
  call @f(%i7) : (i32) -> ()
  // prints: 7
  // prints: 7
  return
}
