// Online softmax over blocks of columns, in fixed point: each trip updates the running maximum
// and rescales the running sum by the old one.
// prints: -2672712696926523071

func.func @kernel(%x: tensor<2048x4096xi32>) -> tensor<2048x4096xi32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %c4096 = arith.constant 4096 : index
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %low = arith.constant -8 : i32
  %unit = arith.constant 65536 : i32
  %m0_e = tensor.empty() : tensor<2048xi32>
  %m0 = linalg.fill ins(%low : i32) outs(%m0_e : tensor<2048xi32>) -> tensor<2048xi32>
  %l0_e = tensor.empty() : tensor<2048xi32>
  %l0 = linalg.fill ins(%zero : i32) outs(%l0_e : tensor<2048xi32>) -> tensor<2048xi32>
  %stats:2 = scf.for %col = %c0 to %c4096 step %c128 iter_args(%m = %m0, %l = %l0) -> (tensor<2048xi32>, tensor<2048xi32>) {
    %block = tensor.extract_slice %x[0, %col] [2048, 128] [1, 1] : tensor<2048x4096xi32> to tensor<2048x128xi32>
    %m1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
        ins(%block : tensor<2048x128xi32>) outs(%m : tensor<2048xi32>) {
    ^bb0(%a: i32, %o: i32):
      %y = arith.maxsi %a, %o : i32
      linalg.yield %y : i32
    } -> tensor<2048xi32>
    %p_e = tensor.empty() : tensor<2048x128xi32>
    %p = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
        ins(%block, %m1 : tensor<2048x128xi32>, tensor<2048xi32>) outs(%p_e : tensor<2048x128xi32>) {
    ^bb0(%a: i32, %b: i32, %o: i32):
      %d = arith.subi %b, %a : i32
      %y = arith.shrui %unit, %d : i32
      linalg.yield %y : i32
    } -> tensor<2048x128xi32>
    %rescaled_e = tensor.empty() : tensor<2048xi32>
    %rescaled = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(%l, %m, %m1 : tensor<2048xi32>, tensor<2048xi32>, tensor<2048xi32>) outs(%rescaled_e : tensor<2048xi32>) {
    ^bb0(%a: i32, %b: i32, %c: i32, %o: i32):
      %d = arith.subi %c, %b : i32
      %y = arith.shrui %a, %d : i32
      linalg.yield %y : i32
    } -> tensor<2048xi32>
    %l1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
        ins(%p : tensor<2048x128xi32>) outs(%rescaled : tensor<2048xi32>) {
    ^bb0(%a: i32, %o: i32):
      %y = arith.addi %a, %o : i32
      linalg.yield %y : i32
    } -> tensor<2048xi32>
    scf.yield %m1, %l1 : tensor<2048xi32>, tensor<2048xi32>
  }
  %r_e = tensor.empty() : tensor<2048x4096xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %stats#0, %stats#1 : tensor<2048x4096xi32>, tensor<2048xi32>, tensor<2048xi32>) outs(%r_e : tensor<2048x4096xi32>) {
  ^bb0(%a: i32, %b: i32, %c: i32, %o: i32):
    %d = arith.subi %b, %a : i32
    %y = arith.shrui %c, %d : i32
    linalg.yield %y : i32
  } -> tensor<2048x4096xi32>
  return %r : tensor<2048x4096xi32>
}

func.func @main() {
  %e0 = tensor.empty() : tensor<2048x4096xi32>
  %in0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%e0 : tensor<2048x4096xi32>) {
  ^bb0(%o: i32):
    %i0 = linalg.index 0 : index
    %i1 = linalg.index 1 : index
    %h = affine.apply affine_map<(d0, d1) -> (((d0 * 37 + d0 floordiv 3 + d1 * 11 + d1 floordiv 4) mod 251) mod 7 - 3)>(%i0, %i1)
    %y = arith.index_cast %h : index to i32
    linalg.yield %y : i32
  } -> tensor<2048x4096xi32>
  %r = func.call @kernel(%in0) : (tensor<2048x4096xi32>) -> tensor<2048x4096xi32>
  %seed = arith.constant 1 : i64
  %mul = arith.constant 1000003 : i64
  %he = tensor.empty() : tensor<i64>
  %h0 = linalg.fill ins(%seed : i64) outs(%he : tensor<i64>) -> tensor<i64>
  %hash = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%r : tensor<2048x4096xi32>) outs(%h0 : tensor<i64>) {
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
