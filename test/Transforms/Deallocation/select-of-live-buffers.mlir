// RUN: %check_rewrite %s insert_deallocs

// Whichever buffer a choice holds, another value outlives it: no flag and no guard.
// count: 2 memref.dealloc
// count: 0 scf.if
// count: 0 i1
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<index>
  %b = memref.alloc() : memref<index>
  memref.store %c0, %a[] : memref<index>
  memref.store %c0, %b[] : memref<index>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (memref<index>, memref<index>) {
    memref.store %i, %p[] : memref<index>
    scf.yield %q, %p : memref<index>, memref<index>
  }
  %isLong = arith.cmpi ugt, %n, %c1 : index
  %either = arith.select %isLong, %r#0, %a : memref<index>
  %x = memref.load %either[] : memref<index>
  %y = memref.load %a[] : memref<index>
  %z = memref.load %b[] : memref<index>
  vector.print %x : index
  vector.print %y : index
  vector.print %z : index
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  call @f(%c3) : (index) -> ()
  // prints: 1
  // prints: 2
  // prints: 1
  return
}
