// RUN: %check_rewrite %s

// A tensor.extract does not move above the check that keeps its index in bounds.
// prints: -1
// may leak
func.func private @exit(i32)
func.func @exchange(%t: tensor<8xi32>, %write_index: index, %read_index: index) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %new = arith.constant 99 : i32
  %updated = tensor.insert %new into %t[%write_index] : tensor<8xi32>
  %is_out_of_bounds = arith.cmpi uge, %read_index, %c8 : index
  scf.if %is_out_of_bounds {
    %error = arith.constant -1 : i32
    %status = arith.constant 0 : i32
    vector.print %error : i32
    func.call @exit(%status) : (i32) -> ()
  }
  %old_element = tensor.extract %t[%read_index] : tensor<8xi32>
  %new_element = tensor.extract %updated[%c0] : tensor<8xi32>
  return %old_element, %new_element : i32, i32
}
func.func @main() {
  %t = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : tensor<8xi32>
  %write_index = arith.constant 3 : index
  %read_index = arith.constant 1000000000000 : index
  %r:2 = call @exchange(%t, %write_index, %read_index) : (tensor<8xi32>, index, index) -> (i32, i32)
  vector.print %r#0 : i32
  return
}
