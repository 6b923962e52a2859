// RUN: %check_rewrite %s

// A value that is a slice size only under a guard may be negative elsewhere, so it proves no two accesses disjoint.
// prints: 3
// prints: 99
func.func @update(%t: tensor<8xi32>, %i: index, %delta: index) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %new = arith.constant 99 : i32
  %is_positive = arith.cmpi sgt, %delta, %c0 : index
  scf.if %is_positive {
    %prefix = tensor.extract_slice %t[0] [%delta] [1] : tensor<8xi32> to tensor<?xi32>
    %first = tensor.extract %prefix[%c0] : tensor<?xi32>
    vector.print %first : i32
  }
  %updated = tensor.insert %new into %t[%i] : tensor<8xi32>
  %next = arith.addi %i, %c1 : index
  %j = arith.addi %next, %delta : index
  %old_element = tensor.extract %t[%j] : tensor<8xi32>
  %new_element = tensor.extract %updated[%j] : tensor<8xi32>
  return %old_element, %new_element : i32, i32
}
func.func @main() {
  %t = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : tensor<8xi32>
  %i = arith.constant 3 : index
  %delta = arith.constant -1 : index
  %r:2 = call @update(%t, %i, %delta) : (tensor<8xi32>, index, index) -> (i32, i32)
  vector.print %r#0 : i32
  vector.print %r#1 : i32
  return
}
