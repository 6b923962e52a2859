// RUN: %check_rewrite %s merge_blocks --no-run | FileCheck %s
// RUN: %check_rewrite %s merge_blocks --no-run | mlir-translate --mlir-to-llvmir | llc -o %t.s

// CHECK-NOT: ^bb{{[0-9]+}}(

// Merging would change which threads run the call together; both calls must stay.
// count: 2 llvm.call
llvm.func @subgroup_sum(i32) -> i32 attributes {convergent}
llvm.func @f(%lane_is_odd: i1, %a: i32, %b: i32) -> i32 attributes {convergent} {
  llvm.cond_br %lane_is_odd, ^left, ^right
^left:
  %x = llvm.call @subgroup_sum(%a) {convergent} : (i32) -> i32
  llvm.return %x : i32
^right:
  %y = llvm.call @subgroup_sum(%b) {convergent} : (i32) -> i32
  llvm.return %y : i32
}
