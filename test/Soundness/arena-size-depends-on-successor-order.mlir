// RUN: %check_rewrite %s

// A buffer used only in a CFG loop and one allocated after the loop share arena bytes, whichever successor the loop header lists first.
// steps: plan_memory
// may leak
// prints: 3
// at most: 0 memref<2048xi8>
// at least: 1 memref<1024xi8>
func.func @count(%trip_count: index, %output: memref<256xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %inside = memref.alloc() : memref<256xi32>
  cf.br ^header(%c0 : index)
^header(%index: index):
  %continue = arith.cmpi slt, %index, %trip_count : index
  cf.cond_br %continue, ^body, ^exit
^body:
  memref.copy %output, %inside : memref<256xi32> to memref<256xi32>
  %old = memref.load %inside[%c0] : memref<256xi32>
  %new = arith.addi %old, %one : i32
  memref.store %new, %output[%c0] : memref<256xi32>
  %next = arith.addi %index, %c1 : index
  cf.br ^header(%next : index)
^exit:
  %after = memref.alloc() : memref<256xi32>
  memref.copy %output, %after : memref<256xi32> to memref<256xi32>
  %result = memref.load %after[%c0] : memref<256xi32>
  vector.print %result : i32
  return
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %output = memref.alloca() : memref<256xi32>
  linalg.fill ins(%zero : i32) outs(%output : memref<256xi32>)
  call @count(%c3, %output) : (index, memref<256xi32>) -> ()
  return
}
