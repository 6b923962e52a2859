// RUN: %check_rewrite %s

// LLVM's lowering continues a vector.load or vector.store that is longer than a row in the next row.
// steps: eliminate_copies

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %all = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %rows = memref.alloca() : memref<2x2xi32>
  memref.store %nine, %rows[%c1, %c0] : memref<2x2xi32>
  vector.store %all, %rows[%c0, %c0] : memref<2x2xi32>, vector<4xi32>
  %x = memref.load %rows[%c1, %c0] : memref<2x2xi32>
  // prints: 3
  vector.print %x : i32
  return
}
