// RUN: %check_rewrite %s bufferize --allow-leaks

// Every iteration must read the original tensor, although the read dominates the write.
// at most: 1 memref\.copy
func.func @f(%go: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  %i9 = arith.constant 9 : i32
  %t = tensor.from_elements %i1, %i2, %i3, %i4 : tensor<4xi32>
  cf.br ^loop(%c0 : index)
^loop(%k: index):
  scf.if %go {
    %old = tensor.extract %t[%c0] : tensor<4xi32>
    vector.print %old : i32
  }
  %u = tensor.insert %i9 into %t[%c0] : tensor<4xi32>
  %new = tensor.extract %u[%c0] : tensor<4xi32>
  vector.print %new : i32
  %next = arith.addi %k, %c1 : index
  %more = arith.cmpi ult, %next, %c2 : index
  cf.cond_br %more, ^loop(%next : index), ^done
^done:
  return
}

func.func @main() {
  %true = arith.constant true
  call @f(%true) : (i1) -> ()
  // prints: 1
  // prints: 9
  // prints: 1
  // prints: 9
  return
}
