// RUN: %check_rewrite %s

// prints: 7
// at most: 0 linalg\.copy
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %seven = arith.constant 7 : i32
    %output = memref.alloca() : memref<i32>
    %temporary = memref.alloca() : memref<i32>
    linalg.fill ins(%seven : i32) outs(%temporary : memref<i32>)
    linalg.copy ins(%temporary : memref<i32>) outs(%output : memref<i32>)
    %element = memref.load %output[] : memref<i32>
    vector.print %element : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %copy = transform.structured.match ops{["linalg.copy"]} in %root : (!transform.any_op) -> !transform.any_op
    %left = transform.hone.eliminate_copies %copy : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
