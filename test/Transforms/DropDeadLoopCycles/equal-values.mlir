// RUN: %check_rewrite %s drop_dead_loop_cycles | FileCheck %s

// Two counters that start and step alike are one, although they swap places.
// The third starts elsewhere.
// CHECK-LABEL: func.func @counters
// CHECK: scf.for {{.*}} -> (index, index)
func.func @counters(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:3 = scf.for %k = %c0 to %n step %c1 iter_args(%a = %c0, %b = %c0, %c = %c1)
      -> (index, index, index) {
    %x = arith.addi %a, %k : index
    %y = arith.addi %b, %k : index
    %z = arith.addi %c, %k : index
    scf.yield %y, %x, %z : index, index, index
  }
  vector.print %r#0 : index
  vector.print %r#1 : index
  vector.print %r#2 : index
  return
}

// Values that differ at the start and rotate are all needed.
// CHECK-LABEL: func.func @rotation
// CHECK: scf.for {{.*}} -> (index, index, index)
func.func @rotation(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:3 = scf.for %k = %c0 to %n step %c1 iter_args(%a = %c0, %b = %c0, %c = %c1)
      -> (index, index, index) {
    scf.yield %b, %c, %a : index, index, index
  }
  vector.print %r#0 : index
  return
}

// A buffer that only travels through a nest is carried by none of it.
// CHECK-LABEL: func.func @passes_through
// CHECK: scf.while (%{{.*}} = %c0) : (index) -> index
// CHECK-NOT: memref<index> {
// CHECK: memref.load %alloca
func.func @passes_through(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : memref<index>
  %r:3 = scf.while (%k = %c0, %a = %m) : (index, memref<index>) -> (memref<index>, index, index) {
    %more = arith.cmpi ult, %k, %n : index
    scf.condition(%more) %a, %k, %k : memref<index>, index, index
  } do {
  ^bb0(%a: memref<index>, %k: index, %again: index):
    %b = scf.index_switch %k -> memref<index>
    case 0 {
      scf.yield %m : memref<index>
    }
    default {
      memref.store %again, %a[] : memref<index>
      scf.yield %a : memref<index>
    }
    %next = arith.addi %k, %c1 : index
    scf.yield %next, %b : index, memref<index>
  }
  %last = memref.load %r#0[] : memref<index>
  vector.print %last : index
  return
}

// A result cannot be replaced by a value from inside its op.
// CHECK-LABEL: func.func @hidden
// CHECK: scf.execute_region -> index {
func.func @hidden(%n: index) {
  %r:3 = scf.execute_region -> (index, index, index) {
    %square = arith.muli %n, %n : index
    scf.yield %square, %square, %n : index, index, index
  }
  vector.print %r#0 : index
  vector.print %r#1 : index
  vector.print %r#2 : index
  return
}

func.func @main() {
  %c5 = arith.constant 5 : index
  call @counters(%c5) : (index) -> ()
  call @rotation(%c5) : (index) -> ()
  call @passes_through(%c5) : (index) -> ()
  call @hidden(%c5) : (index) -> ()
  return
}

// prints: 10
// prints: 10
// prints: 11
// prints: 1
// prints: 4
// prints: 25
// prints: 25
// prints: 5
