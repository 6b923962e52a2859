// Each directive of check_rewrite.py can pass and can fail.
// RUN: split-file %s %t
// DEFINE: %{directive} =
// DEFINE: %{input} = valid
// DEFINE: %{create} = cp %t/%{input}.mlir %t/test.mlir && echo '//' %{directive} >> %t/test.mlir
// DEFINE: %{passes} = %{create} && %check_rewrite %t/test.mlir
// DEFINE: %{fails} = %{create} && not %check_rewrite %t/test.mlir 2>&1 | FileCheck %s --check-prefix

// REDEFINE: %{directive} = 'at most: 1 vector\.print'
// RUN: %{passes}
// REDEFINE: %{directive} = 'at most: 0 vector\.print'
// RUN: %{fails} AT-MOST
// AT-MOST: expected at most 0 matches of `vector\.print`, found 1

// REDEFINE: %{directive} = 'at least: 1 vector\.print'
// RUN: %{passes}
// REDEFINE: %{directive} = 'at least: 1 only_in_this_comment'
// RUN: %{fails} AT-LEAST
// AT-LEAST: expected at least 1 matches of `only_in_this_comment`, found 0
// REDEFINE: %{directive} = 'at least: vector'
// RUN: %{fails} MALFORMED
// MALFORMED: expected `at least: N PATTERN`

// REDEFINE: %{directive} = 'prints: 7'
// RUN: %{passes}
// REDEFINE: %{directive} = 'prints: 8'
// RUN: %{fails} PRINTS
// PRINTS: the output differs

// REDEFINE: %{directive} = 'must refuse'
// RUN: %{fails} ACCEPTED
// ACCEPTED: expected an error diagnostic, but every step succeeded
// REDEFINE: %{input} = over-budget
// RUN: %{passes}
// REDEFINE: %{directive} = 'may refuse'
// RUN: %{passes}
// REDEFINE: %{directive} = 'may leak'
// RUN: %{fails} REFUSED
// REFUSED: error: expected at most 0 allocs

// Neither invalid input nor a mistyped step is a refusal.
// REDEFINE: %{directive} = 'must refuse'
// REDEFINE: %{input} = invalid
// RUN: %{fails} INVALID
// INVALID: the input does not parse and verify
// REDEFINE: %{input} = unknown-step
// RUN: %{fails} UNKNOWN
// UNKNOWN: no_such_op

//--- valid.mlir
func.func @main() {
  %seven = arith.constant 7 : i32
  vector.print %seven : i32
  return
}

//--- over-budget.mlir
module attributes {transform.with_named_sequence} {
  func.func @f() -> memref<4xi32> {
    %buffer = memref.alloc() : memref<4xi32>
    return %buffer : memref<4xi32>
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.hone.expect_at_most %root {allocs = 0} : !transform.any_op
    transform.yield
  }
}

//--- invalid.mlir
func.func @f() -> i32 {
  return
}

//--- unknown-step.mlir
// steps: no_such_op
func.func private @f()
