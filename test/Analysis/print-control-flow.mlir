// RUN: hone-test-opt %s --hone-test-print=analysis=order -o /dev/null | FileCheck %s --check-prefix=ORDER
// RUN: hone-test-opt %s --hone-test-print=analysis=flow -o /dev/null | FileCheck %s --check-prefix=FLOW

// The blocks of a CFG loop are contiguous, although its exit is listed between them.
// ORDER-LABEL: @cfg_loop
// ORDER-NEXT:  cf.br in loop 0
// ORDER-NEXT:  cf.cond_br in loop 1
// ORDER-NEXT:  arith.addi in loop 1
// ORDER-NEXT:  cf.br in loop 1
// ORDER-NEXT:  func.return in loop 0
// FLOW-LABEL:  @cfg_loop
// FLOW-NEXT:   %arg0 -> %0
// FLOW-NEXT:   %1 -> %0
func.func @cfg_loop(%x: i32, %done: i1) {
  cf.br ^header(%x : i32)
^header(%value: i32):
  cf.cond_br %done, ^exit, ^body
^exit:
  return
^body:
  %next = arith.addi %value, %x : i32
  cf.br ^header(%next : i32)
}

// The init reaches the result only if the loop may have no iteration.
// FLOW-LABEL: @zero_trip
// FLOW-NEXT:  %arg0 -> %arg4
// FLOW-NEXT:  %arg1 -> %arg4
// FLOW-NEXT:  %arg0 -> %0
// FLOW-NEXT:  %arg1 -> %0
func.func @zero_trip(%init: f32, %other: f32, %n: index) {
  %c1 = arith.constant 1 : index
  %result = scf.for %i = %c1 to %n step %c1 iter_args(%value = %init) -> f32 {
    scf.yield %other : f32
  }
  return
}
