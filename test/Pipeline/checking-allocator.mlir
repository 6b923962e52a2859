// The checks that the other tests rely on can fail.
// RUN: split-file %s %t
// RUN: not %check_rewrite %t/leak.mlir merge_blocks 2>&1 | FileCheck %s -DPROBLEM=leak
// RUN: not %check_rewrite %t/twice.mlir merge_blocks 2>&1 | FileCheck %s -DPROBLEM='double free'
// RUN: not %check_rewrite %t/late.mlir merge_blocks 2>&1 | FileCheck %s -DPROBLEM='use after free'
// RUN: not %check_rewrite %t/past.mlir merge_blocks 2>&1 | FileCheck %s -DPROBLEM='overrun past the end'
// RUN: not %check_rewrite %t/before.mlir merge_blocks 2>&1 | FileCheck %s -DPROBLEM='overrun before the start'
// RUN: not %check_rewrite %t/stack.mlir merge_blocks 2>&1 | FileCheck %s -DPROBLEM='free of memory that was not allocated'
// RUN: not %check_rewrite %t/unwritten.mlir merge_blocks 2>&1 | FileCheck %s --check-prefix=POISON
// CHECK: checking allocator: [[PROBLEM]]
// POISON: the output differs
// POISON: +-91

//--- leak.mlir
// prints: 0
func.func @main() {
  %a = memref.alloc() : memref<i8>
  %x = memref.load %a[] : memref<i8>
  vector.print %x : i8
  return
}

//--- twice.mlir
// prints: 0
func.func @main() {
  %a = memref.alloc() : memref<4xi8>
  memref.dealloc %a : memref<4xi8>
  memref.dealloc %a : memref<4xi8>
  return
}

//--- late.mlir
// prints: 0
func.func @main() {
  %a = memref.alloc() : memref<4xi8>
  memref.dealloc %a : memref<4xi8>
  %i = arith.constant 0 : index
  %x = memref.load %a[%i] : memref<4xi8>
  vector.print %x : i8
  return
}

//--- past.mlir
// prints: 0
func.func @main() {
  %a = memref.alloc() : memref<4xi8>
  %i = arith.constant 4 : index
  %x = memref.load %a[%i] : memref<4xi8>
  vector.print %x : i8
  return
}

//--- before.mlir
// prints: 0
func.func @main() {
  %a = memref.alloc() : memref<4xi8>
  %i = arith.constant -1 : index
  %x = arith.constant 0 : i8
  %view = memref.view %a[%i][] : memref<4xi8> to memref<i8>
  memref.store %x, %view[] : memref<i8>
  memref.dealloc %a : memref<4xi8>
  return
}

//--- stack.mlir
// prints: 0
func.func @main() {
  %a = memref.alloca() : memref<4xi8>
  memref.dealloc %a : memref<4xi8>
  return
}

//--- unwritten.mlir
// prints: 0
func.func @main() {
  %a = memref.alloc() : memref<4xi8>
  %i = arith.constant 0 : index
  %x = memref.load %a[%i] : memref<4xi8>
  vector.print %x : i8
  memref.dealloc %a : memref<4xi8>
  return
}
