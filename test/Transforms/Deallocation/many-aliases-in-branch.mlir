// RUN: %check_rewrite %s @hone_deallocate

// The results of the loop are one buffer. A branch frees one of them, and the function returns another.
// prints: 7
!cell = memref<i32>
func.func private @f(%flag: i1) -> !cell {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %first = memref.alloc() : !cell
  memref.store %seven, %first[] : !cell
  %r:36 = scf.for %i = %c0 to %count step %c1 iter_args(%a0 = %first, %a1 = %first, %a2 = %first, %a3 = %first, %a4 = %first, %a5 = %first, %a6 = %first, %a7 = %first, %a8 = %first, %a9 = %first, %a10 = %first, %a11 = %first, %a12 = %first, %a13 = %first, %a14 = %first, %a15 = %first, %a16 = %first, %a17 = %first, %a18 = %first, %a19 = %first, %a20 = %first, %a21 = %first, %a22 = %first, %a23 = %first, %a24 = %first, %a25 = %first, %a26 = %first, %a27 = %first, %a28 = %first, %a29 = %first, %a30 = %first, %a31 = %first, %a32 = %first, %a33 = %first, %a34 = %first, %a35 = %first)
      -> (!cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell) {
    %new = memref.alloc() : !cell
    memref.copy %a5, %new : !cell to !cell
    scf.yield %a1, %a2, %a3, %a4, %a5, %a6, %a7, %a8, %a9, %a10, %a11, %a12, %a13, %a14, %a15, %a16, %a17, %a18, %a19, %a20, %a21, %a22, %a23, %a24, %a25, %a26, %a27, %a28, %a29, %a30, %a31, %a32, %a33, %a34, %a35, %new
        : !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell, !cell
  }
  %last = memref.load %r#35[] : !cell
  %chosen = scf.if %flag -> !cell {
    scf.yield %r#2 : !cell
  } else {
    scf.yield %r#1 : !cell
  }
  return %r#2 : !cell
}

func.func @main() {
  %true = arith.constant true
  %result = func.call @f(%true) : (i1) -> !cell
  %value = memref.load %result[] : !cell
  vector.print %value : i32
  return
}
