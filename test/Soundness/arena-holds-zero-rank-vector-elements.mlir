// RUN: %check_rewrite %s

// plan_memory sizes or skips a buffer whose elements are vectors of rank 0.
// steps: plan_memory
// prints: 1
// prints: 2
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant dense<1> : vector<i32>
  %two = arith.constant dense<2> : vector<i32>
  %first = memref.alloc() : memref<4xvector<i32>>
  %second = memref.alloc() : memref<4xvector<i32>>
  memref.store %one, %first[%c0] : memref<4xvector<i32>>
  memref.store %two, %second[%c0] : memref<4xvector<i32>>
  %a = memref.load %first[%c0] : memref<4xvector<i32>>
  %b = memref.load %second[%c0] : memref<4xvector<i32>>
  %x = vector.extract %a[] : i32 from vector<i32>
  %y = vector.extract %b[] : i32 from vector<i32>
  vector.print %x : i32
  vector.print %y : i32
  memref.dealloc %first : memref<4xvector<i32>>
  memref.dealloc %second : memref<4xvector<i32>>
  return
}
