// RUN: %check_rewrite %s bufferize --allow-leaks | FileCheck %s

// The read cannot follow the write, and the loop keeps its buffer.
// count: 0 memref.alloc
// CHECK-NOT: ^bb{{.*}}memref
func.func @f(%t: tensor<4xi32>, %go: i1) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  cf.cond_br %go, ^loop(%c0, %t : index, tensor<4xi32>), ^read
  ^loop(%i: index, %p: tensor<4xi32>):
  %u = tensor.insert %nine into %p[%i] : tensor<4xi32>
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi ule, %next, %c1 : index
  cf.cond_br %more, ^loop(%next, %u : index, tensor<4xi32>), ^done(%u : tensor<4xi32>)
  ^read:
  call @show(%t) : (tensor<4xi32>) -> ()
  cf.br ^done(%t : tensor<4xi32>)
  ^done(%r: tensor<4xi32>):
  return %r : tensor<4xi32>
}

func.func @main() {
  %in = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %yes = arith.constant true
  %r = call @f(%in, %yes) : (tensor<4xi32>, i1) -> tensor<4xi32>
  call @show(%r) : (tensor<4xi32>) -> ()
  // prints: ( 9, 9, 3, 4 )
  return
}

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %row = vector.transfer_read %t[%c0], %zero : tensor<4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
