// RUN: %check_rewrite %s drop_dead_loop_cycles --allow-leaks

// The tensor iter_arg and the linalg.generic must go without a crash; the sum must stay.
// count: 0 linalg.generic
func.func @f(%t: tensor<4xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i2 = arith.constant 2 : i32
  %r:2 = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %i0, %acc = %t) -> (i32, tensor<4xi32>) {
    %s = arith.addi %sum, %i2 : i32
    %sq = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        outs(%acc : tensor<4xi32>) {
    ^bb0(%out: i32):
      %p = arith.muli %out, %out : i32
      linalg.yield %p : i32
    } -> tensor<4xi32>
    scf.yield %s, %sq : i32, tensor<4xi32>
  }
  return %r#0 : i32
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  %x = call @f(%t, %c3) : (tensor<4xi32>, index) -> i32
  vector.print %x : i32
  // prints: 6
  return
}
