// RUN: %check_rewrite %s

// LLVM stores a vector<8xi1> in one byte, so it does not overwrite element 1 of a memref of i1.
// steps: eliminate_copies

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %bits = memref.alloca() : memref<16xi1>
  %alias = arith.select %true, %bits, %bits : memref<16xi1>
  %zeros = arith.constant dense<false> : vector<8xi1>
  memref.store %false, %bits[%c1] : memref<16xi1>
  %old = memref.load %alias[%c1] : memref<16xi1>
  memref.store %true, %bits[%c1] : memref<16xi1>
  vector.store %zeros, %bits[%c0] : memref<16xi1>, vector<8xi1>
  %new = memref.load %alias[%c1] : memref<16xi1>
  // prints: 0
  vector.print %old : i1
  // prints: 1
  vector.print %new : i1
  return
}
