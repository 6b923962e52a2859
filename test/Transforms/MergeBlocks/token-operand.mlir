// RUN: %check_rewrite %s merge_blocks --no-run | FileCheck %s
// RUN: %check_rewrite %s merge_blocks --no-run | mlir-translate --mlir-to-llvmir | opt -passes=verify -disable-output

// CHECK-COUNT-2: llvm.intr.coro.suspend

// LLVM has no phi of token type, so a token must never become a block argument.
llvm.func @f(%go: i1, %frame: !llvm.ptr) -> i8 {
  %a = llvm.intr.coro.save %frame : (!llvm.ptr) -> !llvm.token
  %b = llvm.intr.coro.save %frame : (!llvm.ptr) -> !llvm.token
  %no = llvm.mlir.constant(false) : i1
  llvm.cond_br %go, ^left, ^right
^left:
  %x = llvm.intr.coro.suspend %a, %no : i8
  llvm.return %x : i8
^right:
  %y = llvm.intr.coro.suspend %b, %no : i8
  llvm.return %y : i8
}
