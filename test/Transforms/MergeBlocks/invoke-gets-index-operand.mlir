// RUN: %check_rewrite %s merge_blocks --no-run | FileCheck %s

// CHECK-COUNT-2: vector.print

// llvm.invoke can forward only LLVM types, so the differing index must not become a block argument.
llvm.func @may_throw()
llvm.func @personality(...) -> i32
llvm.func @f(%go: i1, %a: i64, %b: i64) attributes {personality = @personality} {
  %x = arith.index_cast %a : i64 to index
  %y = arith.index_cast %b : i64 to index
  llvm.cond_br %go, ^call, ^right
^call:
  llvm.invoke @may_throw() to ^left unwind ^pad : () -> ()
^left:
  vector.print %x : index
  llvm.return
^right:
  vector.print %y : index
  llvm.return
^pad:
  %lp = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %lp : !llvm.struct<(ptr, i32)>
}
