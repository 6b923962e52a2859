// RUN: %check_rewrite %s

// A chain in which only adjacent buffers overlap must pack into its max live bytes (896), at the two ends of the arena.
// steps: plan_memory
// prints: 7
// at least: 1 hone\.arena\} : memref<896xi8>
func.func @main() {
  %c0 = arith.constant 0 : index
  %value = arith.constant 7 : i8
  %a = memref.alloc() : memref<512xi8>
  memref.store %value, %a[%c0] : memref<512xi8>
  %b = memref.alloc() : memref<384xi8>
  memref.store %value, %b[%c0] : memref<384xi8>
  %from_a = memref.load %a[%c0] : memref<512xi8>
  memref.dealloc %a : memref<512xi8>
  %c = memref.alloc() : memref<320xi8>
  memref.store %from_a, %c[%c0] : memref<320xi8>
  %from_b = memref.load %b[%c0] : memref<384xi8>
  memref.dealloc %b : memref<384xi8>
  %d = memref.alloc() : memref<448xi8>
  memref.store %from_b, %d[%c0] : memref<448xi8>
  %from_c = memref.load %c[%c0] : memref<320xi8>
  memref.dealloc %c : memref<320xi8>
  %from_d = memref.load %d[%c0] : memref<448xi8>
  memref.dealloc %d : memref<448xi8>
  %result = arith.andi %from_c, %from_d : i8
  vector.print %result : i8
  return
}
