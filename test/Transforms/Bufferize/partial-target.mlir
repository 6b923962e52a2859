// RUN: %check_rewrite %s | FileCheck %s

// A loop that was converted alone fits in when the rest follows.
// CHECK-LABEL: func.func @first
// CHECK-NOT: memref.copy
// CHECK-LABEL: func.func @second
module attributes {transform.with_named_sequence} {
  func.func @first(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
    %e = tensor.empty() : tensor<4xi32>
    %sum = linalg.add {mine} ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    return %sum : tensor<4xi32>
  }
  func.func @second(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
    %e = tensor.empty() : tensor<4xi32>
    %sum = linalg.add ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    return %sum : tensor<4xi32>
  }
  func.func @main() {
    %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
    %x = call @first(%in, %in) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    %y = call @second(%x, %in) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    call @show(%y) : (tensor<4xi32>) -> ()
    // prints: ( 3, 6, 9, 12 )
    return
  }
  func.func private @show(%t: tensor<4xi32>) {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0 : i32
    %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
    vector.print %row : vector<4xi32>
    return
  }
  transform.named_sequence private @hone_pipeline(!transform.any_op {transform.readonly})
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %add = transform.structured.match attributes {mine} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_forall %add tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %allocs, %copies = transform.hone.bufferize %loop : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.match.operation_name %loop ["scf.forall"] : !transform.any_op
    transform.include @hone_pipeline failures(propagate) (%root) : (!transform.any_op) -> ()
    transform.yield
  }
}
