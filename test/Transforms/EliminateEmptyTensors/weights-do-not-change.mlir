// RUN: %mlir_opt %s --transform-interpreter=entry-point=hone_pipeline | sed '1d; /^}/d' > %t.mlir
// RUN: cat %t.mlir %S/Inputs/call-with-weights.mlir > %t.all.mlir
// RUN: %check_rewrite %t.all.mlir @hone_deallocate

// The weights reach the tensor that is squared in place by way of another slot.
// The caller, which is compiled apart, must find them as they were.
func.func @f(%x: tensor<4xi32>, %weights: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %x, %q = %weights) -> (tensor<4xi32>, tensor<4xi32>) {
    %swaps = arith.cmpi eq, %i, %c1 : index
    %next:2 = scf.if %swaps -> (tensor<4xi32>, tensor<4xi32>) {
      scf.yield %q, %p : tensor<4xi32>, tensor<4xi32>
    } else {
      %e = tensor.empty() : tensor<4xi32>
      %square = linalg.mul ins(%p, %p : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
      scf.yield %square, %q : tensor<4xi32>, tensor<4xi32>
    }
    scf.yield %next#0, %next#1 : tensor<4xi32>, tensor<4xi32>
  }
  %e = tensor.empty() : tensor<4xi32>
  %sum = linalg.add ins(%r#0, %r#1 : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  return %sum : tensor<4xi32>
}
