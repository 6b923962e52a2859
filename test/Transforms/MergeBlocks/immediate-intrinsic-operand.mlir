// RUN: %check_rewrite %s merge_blocks --no-run | FileCheck %s
// RUN: %check_rewrite %s merge_blocks --no-run | mlir-translate --mlir-to-llvmir | llc -o %t.s

// CHECK-COUNT-2: llvm.call_intrinsic

// The second operand of llvm.ctlz must be an immediate, so it must not become a block argument.
llvm.func @f(%go: i1, %x: i32) -> i32 {
  %yes = llvm.mlir.constant(true) : i1
  %no = llvm.mlir.constant(false) : i1
  llvm.cond_br %go, ^left, ^right
^left:
  %a = llvm.call_intrinsic "llvm.ctlz"(%x, %yes) : (i32, i1) -> i32
  llvm.return %a : i32
^right:
  %b = llvm.call_intrinsic "llvm.ctlz"(%x, %no) : (i32, i1) -> i32
  llvm.return %b : i32
}
