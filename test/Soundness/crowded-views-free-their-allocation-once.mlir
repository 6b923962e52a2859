// RUN: %check_rewrite %s

// Views at different byte shifts of one allocation free it once, also when more than 32 carried values may share it.
// steps: hone_deallocate
// prints: 7
!slot = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c16 = arith.constant 16 : index
  %seven = arith.constant 7 : i32
  %pool = memref.alloc() : memref<32xi8>
  %low = memref.view %pool[%c0][] : memref<32xi8> to !slot
  %high = memref.view %pool[%c16][] : memref<32xi8> to !slot
  memref.store %seven, %low[%c0] : !slot
  memref.store %seven, %high[%c0] : !slot
  %ring:36 = scf.for %i = %c0 to %c3 step %c1 iter_args(%s0 = %low, %s1 = %high, %s2 = %low, %s3 = %high, %s4 = %low, %s5 = %high, %s6 = %low, %s7 = %high, %s8 = %low, %s9 = %high, %s10 = %low, %s11 = %high, %s12 = %low, %s13 = %high, %s14 = %low, %s15 = %high, %s16 = %low, %s17 = %high, %s18 = %low, %s19 = %high, %s20 = %low, %s21 = %high, %s22 = %low, %s23 = %high, %s24 = %low, %s25 = %high, %s26 = %low, %s27 = %high, %s28 = %low, %s29 = %high, %s30 = %low, %s31 = %high, %s32 = %low, %s33 = %high, %s34 = %low, %s35 = %high) -> (!slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot) {
    %fresh = memref.alloc() : !slot
    memref.copy %s0, %fresh : !slot to !slot
    scf.yield %s1, %s2, %s3, %s4, %s5, %s6, %s7, %s8, %s9, %s10, %s11, %s12, %s13, %s14, %s15, %s16, %s17, %s18, %s19, %s20, %s21, %s22, %s23, %s24, %s25, %s26, %s27, %s28, %s29, %s30, %s31, %s32, %s33, %s34, %s35, %fresh : !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot, !slot
  }
  %element = memref.load %ring#0[%c0] : !slot
  vector.print %element : i32
  return
}
