// Splits the hidden dimension into heads, moves the heads to the front, scales them, and merges
// them back.
// prints: 6277719828295333703

func.func @kernel(%x: tensor<4096x1024xi32>) -> tensor<4096x1024xi32> attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %heads = tensor.expand_shape %x [[0], [1, 2]] output_shape [4096, 8, 128] : tensor<4096x1024xi32> into tensor<4096x8x128xi32>
  %front_e = tensor.empty() : tensor<8x4096x128xi32>
  %front = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (j, i, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%heads : tensor<4096x8x128xi32>) outs(%front_e : tensor<8x4096x128xi32>) {
  ^bb0(%a: i32, %o: i32):
    %y = arith.addi %a, %three : i32
    linalg.yield %y : i32
  } -> tensor<8x4096x128xi32>
  %scaled_e = tensor.empty() : tensor<8x4096x128xi32>
  %scaled = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%front : tensor<8x4096x128xi32>) outs(%scaled_e : tensor<8x4096x128xi32>) {
  ^bb0(%a: i32, %o: i32):
    %y = arith.muli %a, %a : i32
    linalg.yield %y : i32
  } -> tensor<8x4096x128xi32>
  %back_e = tensor.empty() : tensor<4096x8x128xi32>
  %back = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (j, i, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%scaled : tensor<8x4096x128xi32>) outs(%back_e : tensor<4096x8x128xi32>) {
  ^bb0(%a: i32, %o: i32):
    %y = arith.xori %a, %three : i32
    linalg.yield %y : i32
  } -> tensor<4096x8x128xi32>
  %merged = tensor.collapse_shape %back [[0], [1, 2]] : tensor<4096x8x128xi32> into tensor<4096x1024xi32>
  %r_e = tensor.empty() : tensor<4096x1024xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%merged, %x : tensor<4096x1024xi32>, tensor<4096x1024xi32>) outs(%r_e : tensor<4096x1024xi32>) {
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
