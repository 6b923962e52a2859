// RUN: %check_rewrite %s merge_blocks | FileCheck %s

// Two cycles merge in one application. Their values are used in other blocks of
// the cycle, and only the step needs a new argument.
// CHECK-LABEL: func.func @f
// CHECK: cf.cond_br %arg0, ^bb1(%c0_i32, %arg1 : i32, i32), ^bb1(%c0_i32, %arg2 : i32, i32)
// CHECK: ^bb2:
// CHECK: ^bb3:
// CHECK-NOT: ^bb4
func.func @f(%side: i1, %a: i32, %b: i32) {
  %i0 = arith.constant 0 : i32
  %i5 = arith.constant 5 : i32
  cf.cond_br %side, ^left(%i0 : i32), ^right(%i0 : i32)
^left(%i: i32):
  %nexti = arith.addi %i, %a : i32
  %morei = arith.cmpi slt, %i, %i5 : i32
  cf.cond_br %morei, ^left_body, ^done
^left_body:
  vector.print %i : i32
  cf.br ^left(%nexti : i32)
^right(%j: i32):
  %nextj = arith.addi %j, %b : i32
  %morej = arith.cmpi slt, %j, %i5 : i32
  cf.cond_br %morej, ^right_body, ^done
^right_body:
  vector.print %j : i32
  cf.br ^right(%nextj : i32)
^done:
  return
}

// An unrolled cycle rolls up, and its operands take turns.
// CHECK-LABEL: func.func @unrolled
// CHECK: ^bb1(%{{.*}}: i32, %[[NOW:.*]]: i32, %[[LATER:.*]]: i32):
// CHECK: cf.cond_br %{{.*}}, ^bb1(%{{.*}}, %[[LATER]], %[[NOW]] : i32, i32, i32), ^bb2
func.func @unrolled(%a: i32, %b: i32) {
  %i0 = arith.constant 0 : i32
  %i5 = arith.constant 5 : i32
  cf.br ^even(%i0 : i32)
^even(%i: i32):
  %nexti = arith.addi %i, %a : i32
  vector.print %nexti : i32
  %morei = arith.cmpi slt, %i, %i5 : i32
  cf.cond_br %morei, ^odd(%nexti : i32), ^done
^odd(%j: i32):
  %nextj = arith.addi %j, %b : i32
  vector.print %nextj : i32
  %morej = arith.cmpi slt, %j, %i5 : i32
  cf.cond_br %morej, ^even(%nextj : i32), ^done
^done:
  return
}

// The exit reads the sum of the first block, which a merge would overwrite.
// CHECK-LABEL: func.func @used_later
// CHECK-COUNT-2: arith.addi
func.func @used_later(%a: i32) {
  %i0 = arith.constant 0 : i32
  %i5 = arith.constant 5 : i32
  cf.br ^even(%i0 : i32)
^even(%i: i32):
  %nexti = arith.addi %i, %a : i32
  %morei = arith.cmpi slt, %i, %i5 : i32
  cf.cond_br %morei, ^odd(%nexti : i32), ^done
^odd(%j: i32):
  %nextj = arith.addi %j, %a : i32
  %morej = arith.cmpi slt, %j, %i5 : i32
  cf.cond_br %morej, ^even(%nextj : i32), ^done
^done:
  vector.print %nexti : i32
  return
}

// CHECK-LABEL: func.func @main
func.func @main() {
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %true = arith.constant true
  %false = arith.constant false
  call @f(%true, %i2, %i3) : (i1, i32, i32) -> ()
  call @f(%false, %i2, %i3) : (i1, i32, i32) -> ()
  call @unrolled(%i2, %i3) : (i32, i32) -> ()
  call @used_later(%i2) : (i32) -> ()
  return
}

// prints: 0
// prints: 2
// prints: 4
// prints: 0
// prints: 3
// prints: 2
// prints: 5
// prints: 7
// prints: 6
