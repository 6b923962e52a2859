// A two-step recurrence: each trip reads the last two tensors and shifts them along.
// prints: 8010690207480716596

func.func @kernel(%x: tensor<1024x1024xi32>) -> tensor<1024x1024xi32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c60 = arith.constant 60 : index
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %rest_e = tensor.empty() : tensor<1024x1024xi32>
  %rest = linalg.fill ins(%zero : i32) outs(%rest_e : tensor<1024x1024xi32>) -> tensor<1024x1024xi32>
  %r:2 = scf.for %step = %c0 to %c60 step %c1 iter_args(%older = %rest, %old = %x) -> (tensor<1024x1024xi32>, tensor<1024x1024xi32>) {
    %new_e = tensor.empty() : tensor<1024x1024xi32>
    %new = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
        ins(%older, %old : tensor<1024x1024xi32>, tensor<1024x1024xi32>) outs(%new_e : tensor<1024x1024xi32>) {
    ^bb0(%a: i32, %b: i32, %o: i32):
      %i = linalg.index 0 : index
      %j = linalg.index 1 : index
      %down = affine.min affine_map<(d0) -> (d0 + 1, 1023)>(%i)
      %s = tensor.extract %old[%down, %j] : tensor<1024x1024xi32>
      %t = arith.addi %b, %s : i32
      %y = arith.subi %t, %a : i32
      linalg.yield %y : i32
    } -> tensor<1024x1024xi32>
    scf.yield %old, %new : tensor<1024x1024xi32>, tensor<1024x1024xi32>
  }
  return %r#1 : tensor<1024x1024xi32>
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
