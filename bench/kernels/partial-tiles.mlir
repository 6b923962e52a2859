// Tiles of rows that do not divide the input, each with a temporary of dynamic size.
// prints: -4229574929708884513

func.func @kernel(%x: tensor<4000x2048xi32>) -> tensor<4000x2048xi32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c384 = arith.constant 384 : index
  %c4000 = arith.constant 4000 : index
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %init = tensor.empty() : tensor<4000x2048xi32>
  %r = scf.for %row = %c0 to %c4000 step %c384 iter_args(%out = %init) -> (tensor<4000x2048xi32>) {
    %rows = affine.min affine_map<(d0) -> (384, 4000 - d0)>(%row)
    %tile = tensor.extract_slice %x[%row, 0] [%rows, 2048] [1, 1] : tensor<4000x2048xi32> to tensor<?x2048xi32>
    %scratch = tensor.empty(%rows) : tensor<?x2048xi32>
    %squared = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
        ins(%tile : tensor<?x2048xi32>) outs(%scratch : tensor<?x2048xi32>) {
    ^bb0(%a: i32, %o: i32):
      %y = arith.muli %a, %a : i32
      linalg.yield %y : i32
    } -> tensor<?x2048xi32>
    %into = tensor.extract_slice %out[%row, 0] [%rows, 2048] [1, 1] : tensor<4000x2048xi32> to tensor<?x2048xi32>
    %mirrored = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
        ins(%squared : tensor<?x2048xi32>) outs(%into : tensor<?x2048xi32>) {
    ^bb0(%a: i32, %o: i32):
      %i = linalg.index 0 : index
      %j = linalg.index 1 : index
      %k = affine.apply affine_map<(d0) -> (2047 - d0)>(%j)
      %s = tensor.extract %squared[%i, %k] : tensor<?x2048xi32>
      %y = arith.subi %a, %s : i32
      linalg.yield %y : i32
    } -> tensor<?x2048xi32>
    %next = tensor.insert_slice %mirrored into %out[%row, 0] [%rows, 2048] [1, 1] : tensor<?x2048xi32> into tensor<4000x2048xi32>
    scf.yield %next : tensor<4000x2048xi32>
  }
  return %r : tensor<4000x2048xi32>
}

func.func @main() {
  %e0 = tensor.empty() : tensor<4000x2048xi32>
  %in0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%e0 : tensor<4000x2048xi32>) {
  ^bb0(%o: i32):
    %i0 = linalg.index 0 : index
    %i1 = linalg.index 1 : index
    %h = affine.apply affine_map<(d0, d1) -> (((d0 * 37 + d0 floordiv 3 + d1 * 11 + d1 floordiv 4) mod 251) mod 7 - 3)>(%i0, %i1)
    %y = arith.index_cast %h : index to i32
    linalg.yield %y : i32
  } -> tensor<4000x2048xi32>
  %r = func.call @kernel(%in0) : (tensor<4000x2048xi32>) -> tensor<4000x2048xi32>
  %seed = arith.constant 1 : i64
  %mul = arith.constant 1000003 : i64
  %he = tensor.empty() : tensor<i64>
  %h0 = linalg.fill ins(%seed : i64) outs(%he : tensor<i64>) -> tensor<i64>
  %hash = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>], iterator_types = ["reduction", "reduction"]}
      ins(%r : tensor<4000x2048xi32>) outs(%h0 : tensor<i64>) {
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
