// A wave equation in an scf.while with two state tensors: one is updated pointwise, and the
// other reads its own neighbours.
// prints: -4445977610405163895

func.func @kernel(%x: tensor<1024x1024xi32>) -> tensor<1024x1024xi32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %v0_e = tensor.empty() : tensor<1024x1024xi32>
  %v0 = linalg.fill ins(%zero : i32) outs(%v0_e : tensor<1024x1024xi32>) -> tensor<1024x1024xi32>
  %r:3 = scf.while (%u = %x, %v = %v0, %n = %c0) : (tensor<1024x1024xi32>, tensor<1024x1024xi32>, index) -> (tensor<1024x1024xi32>, tensor<1024x1024xi32>, index) {
    %more = arith.cmpi ult, %n, %c40 : index
    scf.condition(%more) %u, %v, %n : tensor<1024x1024xi32>, tensor<1024x1024xi32>, index
  } do {
  ^bb0(%u: tensor<1024x1024xi32>, %v: tensor<1024x1024xi32>, %n: index):
    %v1_e = tensor.empty() : tensor<1024x1024xi32>
    %v1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
        ins(%v, %u : tensor<1024x1024xi32>, tensor<1024x1024xi32>) outs(%v1_e : tensor<1024x1024xi32>) {
    ^bb0(%a: i32, %b: i32, %o: i32):
      %y = arith.subi %a, %b : i32
      linalg.yield %y : i32
    } -> tensor<1024x1024xi32>
    %u1_e = tensor.empty() : tensor<1024x1024xi32>
    %u1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
        ins(%v1 : tensor<1024x1024xi32>) outs(%u1_e : tensor<1024x1024xi32>) {
    ^bb0(%a: i32, %o: i32):
      %i = linalg.index 0 : index
      %j = linalg.index 1 : index
      %down = affine.min affine_map<(d0) -> (d0 + 1, 1023)>(%i)
      %s = tensor.extract %u[%down, %j] : tensor<1024x1024xi32>
      %y = arith.addi %a, %s : i32
      linalg.yield %y : i32
    } -> tensor<1024x1024xi32>
    %n1 = arith.addi %n, %c1 : index
    scf.yield %u1, %v1, %n1 : tensor<1024x1024xi32>, tensor<1024x1024xi32>, index
  }
  return %r#0 : tensor<1024x1024xi32>
}

func.func @main() {
  %e0 = tensor.empty() : tensor<1024x1024xi32>
  %in0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%e0 : tensor<1024x1024xi32>) {
  ^bb0(%o: i32):
    %i0 = linalg.index 0 : index
    %i1 = linalg.index 1 : index
    %h = affine.apply affine_map<(d0, d1) -> (((d0 * 37 + d0 floordiv 3 + d1 * 11 + d1 floordiv 4) mod 251) mod 7 - 3)>(%i0, %i1)
    %y = arith.index_cast %h : index to i32
    linalg.yield %y : i32
  } -> tensor<1024x1024xi32>
  %r = func.call @kernel(%in0) : (tensor<1024x1024xi32>) -> tensor<1024x1024xi32>
  %seed = arith.constant 1 : i64
  %mul = arith.constant 1000003 : i64
  %he = tensor.empty() : tensor<i64>
  %h0 = linalg.fill ins(%seed : i64) outs(%he : tensor<i64>) -> tensor<i64>
  %hash = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%r : tensor<1024x1024xi32>) outs(%h0 : tensor<i64>) {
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
