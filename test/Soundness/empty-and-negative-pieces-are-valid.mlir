// RUN: %check_rewrite %s

// Concats and pads with empty inputs, and pads with negative amounts, give the right elements.
// prints: ( 2, 3 )
// prints: ( 9, 9 )
// prints: ( 3, 9, 9 )
// prints: ( 9, 2 )
func.func @join(%a: tensor<2xi32>, %none: tensor<0xi32>, %unknown: tensor<?xi32>) -> tensor<2xi32> {
  %r = tensor.concat dim(0) %none, %a, %none, %unknown : (tensor<0xi32>, tensor<2xi32>, tensor<0xi32>, tensor<?xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i32
  %a = arith.constant dense<[2, 3]> : tensor<2xi32>
  %none = tensor.empty() : tensor<0xi32>
  %unknown = tensor.empty(%c0) : tensor<?xi32>
  %joined = call @join(%a, %none, %unknown) : (tensor<2xi32>, tensor<0xi32>, tensor<?xi32>) -> tensor<2xi32>
  %u = vector.transfer_read %joined[%c0], %nine : tensor<2xi32>, vector<2xi32>
  vector.print %u : vector<2xi32>
  %filled = tensor.pad %none low[2] high[0] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<0xi32> to tensor<2xi32>
  %v = vector.transfer_read %filled[%c0], %nine : tensor<2xi32>, vector<2xi32>
  vector.print %v : vector<2xi32>
  %tail = tensor.pad %joined low[-1] high[2] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<2xi32> to tensor<3xi32>
  %w = vector.transfer_read %tail[%c0], %nine : tensor<3xi32>, vector<3xi32>
  vector.print %w : vector<3xi32>
  %head = tensor.pad %joined low[1] high[-1] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<2xi32> to tensor<2xi32>
  %x = vector.transfer_read %head[%c0], %nine : tensor<2xi32>, vector<2xi32>
  vector.print %x : vector<2xi32>
  return
}
