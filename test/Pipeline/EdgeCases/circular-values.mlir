// RUN: split-file %s %t
// RUN: %python %S/../Inputs/apply_each.py %t/graph.mlir | FileCheck %s
// RUN: %python %S/../Inputs/apply_each.py %t/unreachable.mlir | FileCheck %s
// CHECK: all: a value is computed from itself, in a graph region or an unreachable block

//--- graph.mlir
%view = memref.cast %other : memref<4xf32> to memref<?xf32>
%other = memref.cast %view : memref<?xf32> to memref<4xf32>

//--- unreachable.mlir
func.func @f(%part: tensor<2xf32>) {
  return
^never:
  %whole = tensor.insert_slice %part into %whole[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return
}
