// RUN: %check_rewrite %s | FileCheck %s

// Freeing a part of a function first must not keep the rest from being freed.
// The loop of @alone frees its init too. That of @nested passes its buffers to
// a loop that is no target, and leaves them for later.
// CHECK-LABEL: func.func @alone
// CHECK: memref.dealloc {{.*}} {early}
// CHECK-LABEL: func.func @nested
// CHECK-NOT: early
// CHECK-LABEL: func.func @main
// prints: 4
// prints: 10
module attributes {transform.with_named_sequence} {
  func.func private @increment(%old: memref<i32>, %new: memref<i32>) {
    %one = arith.constant 1 : i32
    %x = memref.load %old[] : memref<i32>
    %y = arith.addi %x, %one : i32
    memref.store %y, %new[] : memref<i32>
    return
  }
  func.func @alone(%n: index, %x: i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %first = memref.alloc() : memref<i32>
    memref.store %x, %first[] : memref<i32>
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<i32> {
      %new = memref.alloc() : memref<i32>
      func.call @increment(%old, %new) : (memref<i32>, memref<i32>) -> ()
      scf.yield %new : memref<i32>
    } {target}
    %y = memref.load %r[] : memref<i32>
    vector.print %y : i32
    return
  }
  func.func @nested(%n: index, %x: i32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %first = memref.alloc() : memref<i32>
    memref.store %x, %first[] : memref<i32>
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%outer = %first) -> memref<i32> {
      %s = scf.for %j = %c0 to %n step %c1 iter_args(%old = %outer) -> memref<i32> {
        %new = memref.alloc() : memref<i32>
        func.call @increment(%old, %new) : (memref<i32>, memref<i32>) -> ()
        scf.yield %new : memref<i32>
      } {target}
      scf.yield %s : memref<i32>
    }
    %y = memref.load %r[] : memref<i32>
    vector.print %y : i32
    return
  }
  func.func @main() {
    %c3 = arith.constant 3 : index
    %one = arith.constant 1 : i32
    call @alone(%c3, %one) : (index, i32) -> ()
    call @nested(%c3, %one) : (index, i32) -> ()
    return
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %loops = transform.structured.match attributes {target} in %root : (!transform.any_op) -> !transform.any_op
    %early = transform.hone.insert_deallocs %loops : (!transform.any_op) -> !transform.any_op
    transform.annotate %early "early" : !transform.any_op
    %rest = transform.hone.insert_deallocs %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
