// RUN: %check_rewrite %s merge_blocks | FileCheck %s --implicit-check-not='{{(%[0-9]+: i32, ){2}}}'

// CHECK-COUNT-2: vector.print
// CHECK-NOT: vector.print

// The two chains differ in one value; after merging no block may need more than two arguments.
func.func @f(%side: i1, %p: i1, %q: i1, %a: i32, %b: i32) {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  cf.cond_br %side, ^l0, ^r0
^l0:
  cf.cond_br %p, ^l1, ^l2
^l1:
  vector.print %a : i32
  cf.br ^l3
^l2:
  vector.print %i1 : i32
  cf.br ^l3
^l3:
  cf.cond_br %q, ^l4, ^l5
^l4:
  vector.print %a : i32
  cf.br ^done
^l5:
  vector.print %i2 : i32
  cf.br ^done
^r0:
  cf.cond_br %p, ^r1, ^r2
^r1:
  vector.print %b : i32
  cf.br ^r3
^r2:
  vector.print %i1 : i32
  cf.br ^r3
^r3:
  cf.cond_br %q, ^r4, ^r5
^r4:
  vector.print %b : i32
  cf.br ^done
^r5:
  vector.print %i2 : i32
  cf.br ^done
^done:
  return
}

func.func @main() {
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  %true = arith.constant true
  %false = arith.constant false
  call @f(%false, %true, %false, %i7, %i8) : (i1, i1, i1, i32, i32) -> ()
  // prints: 8
  // prints: 2
  return
}
