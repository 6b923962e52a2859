// A gated block after CSE: every op has the same tensor.empty as its destination.
// prints: -7273177017418985991

func.func @kernel(%x: tensor<4096x1024xi32>) -> tensor<4096x1024xi32> attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %e = tensor.empty() : tensor<4096x1024xi32>
  %gate = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4096x1024xi32>) outs(%e : tensor<4096x1024xi32>) {
  ^bb0(%a: i32, %o: i32):
    %y = arith.maxsi %a, %zero : i32
    linalg.yield %y : i32
  } -> tensor<4096x1024xi32>
  %up = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4096x1024xi32>) outs(%e : tensor<4096x1024xi32>) {
  ^bb0(%a: i32, %o: i32):
    %y = arith.muli %a, %three : i32
    linalg.yield %y : i32
  } -> tensor<4096x1024xi32>
  %gated = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%gate, %up : tensor<4096x1024xi32>, tensor<4096x1024xi32>) outs(%e : tensor<4096x1024xi32>) {
  ^bb0(%a: i32, %b: i32, %o: i32):
    %y = arith.muli %a, %b : i32
    linalg.yield %y : i32
  } -> tensor<4096x1024xi32>
  %biased = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%gated : tensor<4096x1024xi32>) outs(%e : tensor<4096x1024xi32>) {
  ^bb0(%a: i32, %o: i32):
    %y = arith.addi %a, %three : i32
    linalg.yield %y : i32
  } -> tensor<4096x1024xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%biased, %x : tensor<4096x1024xi32>, tensor<4096x1024xi32>) outs(%e : tensor<4096x1024xi32>) {
  ^bb0(%a: i32, %b: i32, %o: i32):
    %y = arith.addi %a, %b : i32
    linalg.yield %y : i32
  } -> tensor<4096x1024xi32>
  return %r : tensor<4096x1024xi32>
}

func.func @main() {
  %e0 = tensor.empty() : tensor<4096x1024xi32>
  %in0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%e0 : tensor<4096x1024xi32>) {
  ^bb0(%o: i32):
    %i0 = linalg.index 0 : index
    %i1 = linalg.index 1 : index
    %h = affine.apply affine_map<(d0, d1) -> (((d0 * 37 + d0 floordiv 3 + d1 * 11 + d1 floordiv 4) mod 251) mod 7 - 3)>(%i0, %i1)
    %y = arith.index_cast %h : index to i32
    linalg.yield %y : i32
  } -> tensor<4096x1024xi32>
  %r = func.call @kernel(%in0) : (tensor<4096x1024xi32>) -> tensor<4096x1024xi32>
  %seed = arith.constant 1 : i64
  %mul = arith.constant 1000003 : i64
  %he = tensor.empty() : tensor<i64>
  %h0 = linalg.fill ins(%seed : i64) outs(%he : tensor<i64>) -> tensor<i64>
  %hash = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%r : tensor<4096x1024xi32>) outs(%h0 : tensor<i64>) {
  ^bb0(%a: i32, %o: i64):
    %v = arith.extsi %a : i32 to i64
    %m = arith.muli %o, %mul : i64
    %y = arith.addi %m, %v : i64
    linalg.yield %y : i64
  } -> tensor<i64>
  %sum = tensor.extract %hash[] : tensor<i64>
  vector.print %sum : i64
  return
}
