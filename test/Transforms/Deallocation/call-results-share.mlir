// RUN: %check_rewrite %s @hone_deallocate

// Each result of @pick may be its argument, a fresh buffer or the other result.
// Only the second leaves the `scf.if`, so the first must not take it along.
// prints: 2
// prints: 1
func.func private @pick(%a: memref<i32>, %fresh: i1, %same: i1) -> (memref<i32>, memref<i32>) {
  %two = arith.constant 2 : i32
  %b = memref.alloc() : memref<i32>
  memref.store %two, %b[] : memref<i32>
  %first = arith.select %fresh, %b, %a : memref<i32>
  %second = arith.select %same, %b, %a : memref<i32>
  return %first, %second : memref<i32>, memref<i32>
}
func.func @f(%flag: i1, %fresh: i1, %same: i1) {
  %one = arith.constant 1 : i32
  %a = memref.alloc() : memref<i32>
  memref.store %one, %a[] : memref<i32>
  %r = scf.if %flag -> memref<i32> {
    %both:2 = func.call @pick(%a, %fresh, %same) : (memref<i32>, i1, i1) -> (memref<i32>, memref<i32>)
    scf.yield %both#1 : memref<i32>
  } else {
    scf.yield %a : memref<i32>
  }
  %x = memref.load %r[] : memref<i32>
  vector.print %x : i32
  return
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  call @f(%true, %true, %true) : (i1, i1, i1) -> ()
  call @f(%true, %true, %false) : (i1, i1, i1) -> ()
  return
}
