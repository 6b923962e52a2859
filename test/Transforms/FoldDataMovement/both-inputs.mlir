// RUN: %check_rewrite %s --allow-leaks | FileCheck %s

// A reader that takes one element twice makes one strided pass, as the transpose does.
// steps: fold_data_movement
// Each case takes %a = [[1, 2, 3], [4, 5, 6]] and %b = [[1, 0, 2], [0, 1, 1]].

!wide = tensor<2x3xi32>
!tall = tensor<3x2xi32>

// CHECK-LABEL: func.func @both_inputs(
func.func @both_inputs(%a: !wide, %b: !wide) -> !tall {
  // CHECK-NOT: linalg.transpose
  %t_init = tensor.empty() : !tall
  %t = linalg.transpose ins(%a : !wide) outs(%t_init : !tall) permutation = [1, 0]
  %init = tensor.empty() : !tall
  %r = linalg.mul ins(%t, %t : !tall, !tall) outs(%init : !tall) -> !tall
  return %r : !tall
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : !wide
  %b = arith.constant dense<[[1, 0, 2], [0, 1, 1]]> : !wide
  %both_inputs = func.call @both_inputs(%a, %b) : (!wide, !wide) -> !tall
  // prints: ( ( 1, 16 ), ( 4, 25 ), ( 9, 36 ) )
  %both_inputs_vector = vector.transfer_read %both_inputs[%c0, %c0], %i0 : !tall, vector<3x2xi32>
  vector.print %both_inputs_vector : vector<3x2xi32>
  return
}
