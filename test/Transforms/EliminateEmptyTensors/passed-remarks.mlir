// RUN: hone-opt %s --hone-eliminate-empty-tensors --remarks-filter-passed=hone \
// RUN:   --mlir-print-op-on-diagnostic=false -o %t 2>&1 | FileCheck %s

!tile = tensor<2xi32>
!whole = tensor<4xi32>

// CHECK-DAG: Function=inserted | Op=linalg.mul, Remark="computes its result where it is inserted"
func.func @inserted(%input: !tile, %destination: !whole) -> !whole {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %result = tensor.insert_slice %tile into %destination[0] [2] [1] : !tile into !whole
  return %result : !whole
}

// CHECK-DAG: Function=concatenated | Op=tensor.concat, Remark="became insertions, so that producers can write into it"
func.func @concatenated(%input: !tile) -> !whole {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  %result = tensor.concat dim(0) %tile, %input : (!tile, !tile) -> !whole
  return %result : !whole
}

// CHECK-DAG: Function=square | Op=func.func, Remark="takes the destination of its result as an argument"
func.func private @square(%input: !tile) -> !tile {
  %empty = tensor.empty() : !tile
  %tile = linalg.mul ins(%input, %input : !tile, !tile) outs(%empty : !tile) -> !tile
  return %tile : !tile
}

func.func @inserted_call(%input: !tile, %destination: !whole) -> !whole {
  %tile = call @square(%input) : (!tile) -> !tile
  %result = tensor.insert_slice %tile into %destination[0] [2] [1] : !tile into !whole
  return %result : !whole
}

// CHECK-DAG: Function=slice_of_empty | Op=tensor.extract_slice, Remark="became an empty tensor of its own"
func.func @slice_of_empty(%x: i32) -> !tile {
  %empty = tensor.empty() : !whole
  %slice = tensor.extract_slice %empty[0] [2] [1] : !whole to !tile
  %result = linalg.fill ins(%x : i32) outs(%slice : !tile) -> !tile
  return %result : !tile
}

// CHECK-DAG: Function=splat_init | Op=linalg.dot, Remark="gave the op a fill of its own"
func.func @splat_init(%input: !tile) -> tensor<i32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %result = linalg.dot ins(%input, %input : !tile, !tile) outs(%zero : tensor<i32>) -> tensor<i32>
  return %result : tensor<i32>
}
