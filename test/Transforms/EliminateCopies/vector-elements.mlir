// RUN: %check_rewrite %s

// A vector.store into a memref of vectors writes one element, not one for each lane.
// steps: eliminate_copies

!table = memref<4xvector<2xi32>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = arith.constant dense<[1, 2]> : vector<2xi32>
  %second = arith.constant dense<[3, 4]> : vector<2xi32>
  %table = memref.alloc() : !table
  memref.store %first, %table[%c1] : !table
  vector.store %second, %table[%c0] : !table, vector<2xi32>
  func.call @print_second(%table) : (!table) -> ()
  memref.dealloc %table : !table
  return
}

func.func private @print_second(%table: !table) {
  %c1 = arith.constant 1 : index
  %x = memref.load %table[%c1] : !table
  // prints: ( 1, 2 )
  vector.print %x : vector<2xi32>
  return
}
