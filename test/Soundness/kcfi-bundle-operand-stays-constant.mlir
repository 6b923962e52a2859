// RUN: %check_rewrite %s

// merge_blocks keeps the operand of a kcfi bundle constant, as LLVM's verifier requires.
// steps: merge_blocks
// at least: 2 "kcfi"
llvm.func @dispatch(%condition: i1, %callee: !llvm.ptr) {
  %first_hash = llvm.mlir.constant(11 : i32) : i32
  %second_hash = llvm.mlir.constant(22 : i32) : i32
  llvm.cond_br %condition, ^left, ^right
^left:
  llvm.call %callee() ["kcfi"(%first_hash : i32)] : !llvm.ptr, () -> ()
  llvm.return
^right:
  llvm.call %callee() ["kcfi"(%second_hash : i32)] : !llvm.ptr, () -> ()
  llvm.return
}
