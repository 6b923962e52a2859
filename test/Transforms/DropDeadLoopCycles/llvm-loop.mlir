// RUN: %check_rewrite %s drop_dead_loop_cycles --no-run | FileCheck %s
// RUN: %check_rewrite %s drop_dead_loop_cycles --no-run | mlir-translate --mlir-to-llvmir | llc -o %t.s

// The product goes from the switch, and from the block that never runs.
// count: 0 llvm.mul
// CHECK: ^bb1(%{{[0-9]+}}: i32):
llvm.func @f(%n: i32) -> i32 {
  %i1 = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^loop(%i1, %n : i32, i32)
^loop(%product: i32, %k: i32):
  %next = llvm.sub %k, %i1 : i32
  %p = llvm.mul %product, %k : i32
  llvm.switch %next : i32, ^loop(%p, %next : i32, i32) [0: ^done, 7: ^loop(%k, %i1 : i32, i32)]
^never:
  llvm.br ^loop(%p, %next : i32, i32)
^done:
  llvm.return %k : i32
}
