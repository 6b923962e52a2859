// RUN: %python %S/../Inputs/apply_each.py %s | FileCheck %s
// RUN: %check_rewrite %s @hone_pipeline
// RUN: %check_rewrite %s @hone_pipeline plan_memory

// CHECK: all: works
// prints: ( 7, 7, 1 )
func.func @f(%x: i32, %none: index) -> tensor<?xi32> {
  %one = arith.constant 1 : i32
  %e0 = tensor.empty() : tensor<0xi32>
  %static = linalg.fill ins(%x : i32) outs(%e0 : tensor<0xi32>) -> tensor<0xi32>
  %constant = arith.constant dense<> : tensor<0xi32>
  %sum = linalg.add ins(%static, %constant : tensor<0xi32>, tensor<0xi32>) outs(%e0 : tensor<0xi32>) -> tensor<0xi32>
  %e1 = tensor.empty(%none) : tensor<?xi32>
  %dynamic = linalg.fill ins(%x : i32) outs(%e1 : tensor<?xi32>) -> tensor<?xi32>
  %padded = tensor.pad %static low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %one : i32
  } : tensor<0xi32> to tensor<1xi32>
  %two = tensor.splat %x : tensor<2xi32>
  %same = tensor.insert_slice %sum into %two[1] [0] [1] : tensor<0xi32> into tensor<2xi32>
  %all = tensor.concat dim(0) %sum, %same, %dynamic, %padded
      : (tensor<0xi32>, tensor<2xi32>, tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32>
  return %all : tensor<?xi32>
}

func.func @main() {
  %seven = arith.constant 7 : i32
  %c0 = arith.constant 0 : index
  %r = call @f(%seven, %c0) : (i32, index) -> tensor<?xi32>
  %row = vector.transfer_read %r[%c0], %seven {in_bounds = [true]} : tensor<?xi32>, vector<3xi32>
  vector.print %row : vector<3xi32>
  return
}
