// RUN: %check_rewrite %s --allow-leaks | FileCheck %s

// Handles to a tiled loop and to the op in it outlive bufferization.
// CHECK-LABEL: func.func @first
// CHECK: scf.for
// CHECK-NOT: iter_args
// CHECK-COUNT-2: linalg.add {mine, seen} ins({{.*}} : memref<1xi32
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
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %add = transform.structured.match attributes {mine} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_for %add tile_sizes [1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %result = transform.get_result %tiled[0] : (!transform.any_op) -> !transform.any_value
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %view = transform.get_defining_op %result : (!transform.any_value) -> !transform.any_op
    transform.match.operation_name %view ["memref.subview"] : !transform.any_op
    transform.annotate %tiled "seen" : !transform.any_op
    transform.loop.unroll %loop {factor = 2} : !transform.any_op
    transform.yield
  }
}
