// RUN: %check_rewrite %s --allow-leaks | FileCheck %s

// A function is converted alone. Its signature and its twin stay.
// CHECK-LABEL: func.func @first(%{{.*}}: tensor<4xi32>
// CHECK: bufferization.to_buffer %arg0 read_only : tensor<4xi32> to memref<4xi32>
// CHECK: memref.alloc() {alignment = 64 : i64, created}
// CHECK: linalg.add ins({{.*}} : memref<4xi32>, memref<4xi32>)
// CHECK: bufferization.to_tensor
// CHECK-LABEL: func.func @second
// CHECK-NEXT: tensor.empty
// CHECK-NEXT: linalg.add ins({{.*}} : tensor<4xi32>, tensor<4xi32>)
module attributes {transform.with_named_sequence} {
  func.func @first(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
    %e = tensor.empty() : tensor<4xi32>
    %sum = linalg.add ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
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
    %f = transform.structured.match attributes {sym_name = "first"} in %root : (!transform.any_op) -> !transform.any_op
    %allocs, %copies = transform.hone.bufferize %f : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.annotate %allocs "created" : !transform.any_op
    transform.yield
  }
}
