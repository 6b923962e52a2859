// RUN: %check_rewrite %s merge_blocks | FileCheck %s

// CHECK-NOT: cf.cond_br

// The two blocks are the same including their loops; one copy is enough.
// count: 1 scf.for
func.func @f(%go: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.cond_br %go, ^left, ^right
^left:
  scf.for %k = %c0 to %n step %c1 {
    vector.print %k : index
  }
  return
^right:
  scf.for %k = %c0 to %n step %c1 {
    vector.print %k : index
  }
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %false = arith.constant false
  call @f(%false, %c2) : (i1, index) -> ()
  // prints: 0
  // prints: 1
  return
}
