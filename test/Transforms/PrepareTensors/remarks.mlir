// RUN: hone-opt %s --hone-prepare-tensors --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: Function=elementwise | Op=arith.addi, Remark="became ops with destinations"
func.func @elementwise(%input: tensor<4xi32>) -> tensor<4xi32> {
  %sum = arith.addi %input, %input : tensor<4xi32>
  return %sum : tensor<4xi32>
}

// CHECK-DAG: Function=transposed_operand | Op=linalg.matmul, Remark="reads the source of a transpose directly"
func.func @transposed_operand(%a: tensor<2x3xi32>, %b: tensor<2x3xi32>, %init: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %empty = tensor.empty() : tensor<3x2xi32>
  %transposed = linalg.transpose ins(%b : tensor<2x3xi32>) outs(%empty : tensor<3x2xi32>) permutation = [1, 0]
  %product = linalg.matmul ins(%a, %transposed : tensor<2x3xi32>, tensor<3x2xi32>) outs(%init : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %product : tensor<2x2xi32>
}

// CHECK-DAG: Function=repeated_result | Op=linalg.generic, Remark="writes a result twice, since it is returned twice"
func.func @repeated_result(%input: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %sum = arith.addi %input, %input : tensor<4xi32>
  return %sum, %sum : tensor<4xi32>, tensor<4xi32>
}
