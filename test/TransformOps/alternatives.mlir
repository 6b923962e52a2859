// RUN: %check_rewrite %s | FileCheck %s

// The first schedule leaves a copy, so the second is taken. The function has a tensor constant,
// and is in no module while it is tried.
// CHECK-LABEL: func @f
// CHECK-SAME: schedule = 2
// count: 1 memref.alloc
// count: 0 memref.copy
func.func @f(%t: tensor<2xi32>) -> tensor<4xi32> {
  %weights = arith.constant dense<[10, 20]> : tensor<2xi32>
  %empty = tensor.empty() : tensor<2xi32>
  %low = linalg.add ins(%t, %weights : tensor<2xi32>, tensor<2xi32>) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %high = linalg.mul ins(%t, %weights : tensor<2xi32>, tensor<2xi32>) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %both = tensor.concat dim(0) %low, %high : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  return %both : tensor<4xi32>
}

// prints: ( 11, 22, 10, 40 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  %both = call @f(%t) : (tensor<2xi32>) -> tensor<4xi32>
  %all = vector.transfer_read %both[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_find_destinations(!transform.any_op {transform.readonly})
  transform.named_sequence private @hone_bufferize(!transform.any_op {transform.readonly})
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})

  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match attributes {sym_name = "f"} in %root : (!transform.any_op) -> !transform.any_op
    transform.alternatives %f : !transform.any_op {
    ^bb0(%trial: !transform.any_op):
      transform.include @hone_bufferize failures(propagate) (%trial) : (!transform.any_op) -> ()
      transform.hone.expect_at_most %trial {copies = 0} : !transform.any_op
    }, {
    ^bb0(%trial: !transform.any_op):
      %two = transform.param.constant 2 : i64 -> !transform.param<i64>
      transform.annotate %trial "schedule" = %two : !transform.any_op, !transform.param<i64>
      transform.include @hone_find_destinations failures(propagate) (%trial) : (!transform.any_op) -> ()
      transform.include @hone_bufferize failures(propagate) (%trial) : (!transform.any_op) -> ()
      transform.hone.expect_at_most %trial {copies = 0} : !transform.any_op
    }
    transform.include @hone_pipeline failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
}
