// RUN: %check_rewrite %s

// An op that was bufferized alone still reads a tensor, although its body writes the memref of that tensor.
// prints: 1
module attributes {transform.with_named_sequence} {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %one = arith.constant 1 : i32
    %nine = arith.constant 9 : i32
    %buffer = memref.alloc() : memref<2xi32>
    linalg.fill ins(%one : i32) outs(%buffer : memref<2xi32>)
    %tensor = bufferization.to_tensor %buffer : memref<2xi32> to tensor<2xi32>
    %empty = tensor.empty() : tensor<2xi32>
    %result = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(%tensor : tensor<2xi32>) outs(%empty : tensor<2xi32>) {
    ^bb0(%in: i32, %out: i32):
      memref.store %nine, %buffer[%c1] : memref<2xi32>
      linalg.yield %in : i32
    } -> tensor<2xi32>
    %element = tensor.extract %result[%c1] : tensor<2xi32>
    vector.print %element : i32
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %generic = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %first:2 = transform.hone.bufferize %generic : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %rest:2 = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %frees = transform.hone.insert_deallocs %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
