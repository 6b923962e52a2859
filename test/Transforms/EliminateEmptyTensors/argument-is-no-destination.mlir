// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks | FileCheck %s

// The loop works on one copy of the argument, and allocates nothing itself.
// count: 1 memref.alloc
// count: 1 memref.copy
// CHECK: memref.copy
// CHECK-NEXT: scf.for
func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%p = %t) -> tensor<4xi32> {
    %e = tensor.empty() : tensor<4xi32>
    %x = linalg.mul ins(%p, %p : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %x : tensor<4xi32>
  }
  return %r : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %r = call @f(%in) : (tensor<4xi32>) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 1, 16, 81, 256 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
