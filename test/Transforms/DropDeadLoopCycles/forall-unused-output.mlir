// RUN: %check_rewrite %s drop_dead_loop_cycles --allow-leaks

// The unused output, its insertion and the arith.muli must go; the other output must stay.
// count: 0 arith.muli
func.func @f(%a: tensor<2xi32>, %b: tensor<2xi32>, %v: i32) -> tensor<2xi32> {
  %r:2 = scf.forall (%k) in (2) shared_outs(%live = %a, %dead = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    %one = tensor.splat %v : tensor<1xi32>
    %sq = arith.muli %v, %v : i32
    %two = tensor.splat %sq : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %live[%k] [1] [1] : tensor<1xi32> into tensor<2xi32>
      tensor.parallel_insert_slice %two into %dead[%k] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %r#0 : tensor<2xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i3 = arith.constant 3 : i32
  %a = tensor.splat %i0 : tensor<2xi32>
  %b = tensor.splat %i1 : tensor<2xi32>
  %r = call @f(%a, %b, %i3) : (tensor<2xi32>, tensor<2xi32>, i32) -> tensor<2xi32>
  %row1 = vector.transfer_read %r[%c0], %i0 : tensor<2xi32>, vector<2xi32>
  vector.print %row1 : vector<2xi32>
  // prints: ( 3, 3 )
  return
}
