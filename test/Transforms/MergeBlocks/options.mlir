// RUN: %check_rewrite %s "merge_blocks" | FileCheck %s --check-prefix=ONE
// RUN: %check_rewrite %s "merge_blocks {max_new_arguments = 1}" | FileCheck %s --check-prefix=ONE
// RUN: %check_rewrite %s "merge_blocks {exclude_types = [f32], exclude_ops = [\"arith.addi\"]}" | FileCheck %s --check-prefix=ONE
// RUN: %check_rewrite %s "merge_blocks {max_new_arguments = 0}" | FileCheck %s --check-prefix=TWO
// RUN: %check_rewrite %s "merge_blocks {keep_constants}" | FileCheck %s --check-prefix=TWO
// RUN: %check_rewrite %s "merge_blocks {exclude_types = [i32]}" | FileCheck %s --check-prefix=TWO
// RUN: %check_rewrite %s "merge_blocks {exclude_ops = [\"vector.print\"]}" | FileCheck %s --check-prefix=TWO

// ONE: vector.print
// ONE-NOT: vector.print
// TWO-COUNT-2: vector.print
func.func @main() {
  %c = arith.constant false
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  cf.cond_br %c, ^left, ^right
^left:
  vector.print %i7 : i32
  return
^right:
  vector.print %i8 : i32
  // prints: 8
  return
}
