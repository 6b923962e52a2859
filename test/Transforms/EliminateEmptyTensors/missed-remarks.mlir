// RUN: %mlir_opt %s --transform-interpreter --remarks-filter=hone -o %t 2>&1 | FileCheck %s

module attributes {transform.with_named_sequence} {
  func.func @read(%t: tensor<2xi32>, %d: tensor<4xi32>, %i: index) -> (tensor<4xi32>, i32) {
    // CHECK: remarks.mlir:[[@LINE+1]]:{{.*}}'tensor.extract' still needs the old contents{{.*}}remarks.mlir:[[@LINE+3]]:
    %e = tensor.empty() : tensor<2xi32>
    %a = linalg.mul ins(%t, %t : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
    %old = tensor.extract %d[%i] : tensor<4xi32>
    %r = tensor.insert_slice %a into %d[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
    return %r, %old : tensor<4xi32>, i32
  }

  func.func @load(%t: tensor<2xi32>, %d: tensor<4xi32>, %m: memref<index>) -> tensor<4xi32> {
    // CHECK: remarks.mlir:[[@LINE+1]]:{{.*}}'memref.load' has side effects
    %e = tensor.empty() : tensor<2xi32>
    %a = linalg.mul ins(%t, %t : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
    %at = memref.load %m[] : memref<index>
    %r = tensor.insert_slice %a into %d[%at] [2] [1] : tensor<2xi32> into tensor<4xi32>
    return %r : tensor<4xi32>
  }

  func.func @assertion(%t: tensor<2xi32>, %d: tensor<4xi32>, %at: index, %fits: i1) -> tensor<4xi32> {
    // CHECK: remarks.mlir:[[@LINE+1]]:{{.*}}'cf.assert' may be what keeps the slice in bounds
    %e = tensor.empty() : tensor<2xi32>
    %a = linalg.mul ins(%t, %t : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
    cf.assert %fits, "out of bounds"
    %r = tensor.insert_slice %a into %d[%at] [2] [1] : tensor<2xi32> into tensor<4xi32>
    return %r : tensor<4xi32>
  }

  func.func @returned(%t: tensor<4xi32>) -> tensor<4xi32> {
    // CHECK: remarks.mlir:[[@LINE+1]]:{{.*}}'linalg.mul' has no input that it could overwrite
    %e = tensor.empty() : tensor<4xi32>
    %a = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    return %a : tensor<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %left = transform.hone.eliminate_empty_tensors %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
