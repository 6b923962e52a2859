// RUN: %check_rewrite %s eliminate_empty_tensors bufferize --allow-leaks --no-run

// A function that never returns is valid input and must not crash the transform.
func.func @f(%d: tensor<4xi32>) -> tensor<4xi32> {
  cf.br ^spin
^spin:
  cf.br ^spin
}
