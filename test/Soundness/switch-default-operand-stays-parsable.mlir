// RUN: %check_rewrite %s

// The printed result parses, although MLIR 22 cannot parse a multi-result value as the default operand of a cf.switch.
// prints: 2
func.func private @get_pair() -> (i32, i32) {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  return %one, %two : i32, i32
}
func.func @main() {
  %pair:2 = call @get_pair() : () -> (i32, i32)
  cf.br ^dispatch(%pair#1 : i32)
^dispatch(%value: i32):
  cf.switch %pair#0 : i32, [default: ^exit(%value : i32), 0: ^exit(%pair#0 : i32)]
^exit(%result: i32):
  vector.print %result : i32
  return
}
