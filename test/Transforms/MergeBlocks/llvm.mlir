// RUN: %check_rewrite %s merge_blocks --no-run | FileCheck %s
// RUN: %check_rewrite %s merge_blocks --no-run | mlir-translate --mlir-to-llvmir | llc -o %t.s

llvm.func @use(i32)
llvm.func @get() -> i32
llvm.func @personality(...) -> i32
llvm.func @synchronize() attributes {convergent}
llvm.func @helper() {
  llvm.call @synchronize() : () -> ()
  llvm.return
}
llvm.mlir.global external constant @first_type() : i8
llvm.mlir.global external constant @second_type() : i8

// An ordinary call takes any value.
// CHECK-LABEL: llvm.func @plain_call
// CHECK: ^bb1(%{{.*}}: i32):
llvm.func @plain_call(%c: i1) {
  %i1 = llvm.mlir.constant(1 : i32) : i32
  %i2 = llvm.mlir.constant(2 : i32) : i32
  llvm.cond_br %c, ^left, ^right
^left:
  llvm.call @use(%i1) : (i32) -> ()
  llvm.return
^right:
  llvm.call @use(%i2) : (i32) -> ()
  llvm.return
}

// A lifetime marker must name its alloca.
// CHECK-LABEL: llvm.func @lifetime
// CHECK-COUNT-2: llvm.intr.lifetime.start
llvm.func @lifetime(%c: i1) {
  %i1 = llvm.mlir.constant(1 : i32) : i32
  %a = llvm.alloca %i1 x i32 : (i32) -> !llvm.ptr
  %b = llvm.alloca %i1 x i32 : (i32) -> !llvm.ptr
  llvm.cond_br %c, ^left, ^right
^left:
  llvm.intr.lifetime.start %a : !llvm.ptr
  llvm.return
^right:
  llvm.intr.lifetime.start %b : !llvm.ptr
  llvm.return
}

// The constraint asks for an immediate.
// CHECK-LABEL: llvm.func @assembly
// CHECK-COUNT-2: llvm.inline_asm
llvm.func @assembly(%c: i1) {
  %i1 = llvm.mlir.constant(1 : i32) : i32
  %i2 = llvm.mlir.constant(2 : i32) : i32
  llvm.cond_br %c, ^left, ^right
^left:
  llvm.inline_asm "", "i" %i1 : (i32) -> ()
  llvm.return
^right:
  llvm.inline_asm "", "i" %i2 : (i32) -> ()
  llvm.return
}

// The callee is not marked, but synchronizes.
// CHECK-LABEL: llvm.func @indirectly_convergent
// CHECK-COUNT-2: llvm.call @helper
llvm.func @indirectly_convergent(%c: i1) {
  llvm.cond_br %c, ^left, ^right
^left:
  llvm.call @helper() : () -> ()
  llvm.return
^right:
  llvm.call @helper() : () -> ()
  llvm.return
}

// CHECK-LABEL: llvm.func @clauses
// CHECK-COUNT-2: llvm.landingpad
llvm.func @clauses() attributes {personality = @personality} {
  %first = llvm.mlir.addressof @first_type : !llvm.ptr
  %second = llvm.mlir.addressof @second_type : !llvm.ptr
  %x = llvm.invoke @get() to ^next unwind ^left : () -> i32
^next:
  %y = llvm.invoke @get() to ^done unwind ^right : () -> i32
^left:
  %a = llvm.landingpad (catch %first : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %a : !llvm.struct<(ptr, i32)>
^right:
  %b = llvm.landingpad (catch %second : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %b : !llvm.struct<(ptr, i32)>
^done:
  llvm.return
}

// An invoke cannot pass its own result.
// CHECK-LABEL: llvm.func @invoke_result
// CHECK-COUNT-2: llvm.call @use
llvm.func @invoke_result(%c: i1, %other: i32) attributes {personality = @personality} {
  llvm.cond_br %c, ^call, ^right
^call:
  %x = llvm.invoke @get() to ^left unwind ^pad : () -> i32
^left:
  llvm.call @use(%x) : (i32) -> ()
  llvm.return
^right:
  llvm.call @use(%other) : (i32) -> ()
  llvm.return
^pad:
  %a = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %a : !llvm.struct<(ptr, i32)>
}

// CHECK-LABEL: llvm.func @switch
// CHECK: llvm.switch %arg0 : i32, ^bb1(%arg1 : i32) [
// CHECK-NEXT: 1: ^bb1(%arg2 : i32),
// CHECK-NEXT: 2: ^bb2
llvm.func @switch(%k: i32, %a: i32, %b: i32) {
  llvm.switch %k : i32, ^left [1: ^right, 2: ^done(%a : i32)]
^left:
  llvm.call @use(%a) : (i32) -> ()
  llvm.br ^done(%b : i32)
^right:
  llvm.call @use(%b) : (i32) -> ()
  llvm.br ^done(%b : i32)
^done(%unused: i32):
  llvm.return
}
