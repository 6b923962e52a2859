// RUN: %check_rewrite %s

// Buffers in an arena do not overlap when LLVM pads their vector elements beyond the default data layout's size.
// steps: plan_memory
// prints: ( 1, 2, 3, 4 )
// prints: ( 5, 6, 7, 8 )
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %low = arith.constant dense<[1, 2, 3, 4]> : vector<4xi24>
  %high = arith.constant dense<[5, 6, 7, 8]> : vector<4xi24>
  %first = memref.alloc() : memref<4xvector<4xi24>>
  %second = memref.alloc() : memref<4xvector<4xi24>>
  memref.store %low, %first[%c3] : memref<4xvector<4xi24>>
  memref.store %high, %second[%c0] : memref<4xvector<4xi24>>
  %a = memref.load %first[%c3] : memref<4xvector<4xi24>>
  %b = memref.load %second[%c0] : memref<4xvector<4xi24>>
  %wide_a = arith.extsi %a : vector<4xi24> to vector<4xi32>
  %wide_b = arith.extsi %b : vector<4xi24> to vector<4xi32>
  vector.print %wide_a : vector<4xi32>
  vector.print %wide_b : vector<4xi32>
  memref.dealloc %first : memref<4xvector<4xi24>>
  memref.dealloc %second : memref<4xvector<4xi24>>
  return
}
