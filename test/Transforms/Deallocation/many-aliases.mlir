// RUN: %check_rewrite %s @hone_deallocate | FileCheck %s

// Too many live values may share a buffer for flags to tell them apart.
// CHECK: memref.extract_aligned_pointer_as_index
// Prints the first element, then increments it.
func.func private @use(%b: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %x = memref.load %b[%c0] : memref<4xi32>
  vector.print %x : i32
  %y = arith.addi %x, %one : i32
  memref.store %y, %b[%c0] : memref<4xi32>
  return
}
func.func @f(%flag: i1) {
  %seven = arith.constant 7 : i32
  %v0 = memref.alloc() : memref<4xi32>
  linalg.fill ins(%seven : i32) outs(%v0 : memref<4xi32>)
  %b = memref.alloc() : memref<4xi32>
  linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
  %v1 = arith.select %flag, %v0, %b : memref<4xi32>
  %v2 = arith.select %flag, %v1, %b : memref<4xi32>
  %v3 = arith.select %flag, %v2, %b : memref<4xi32>
  %v4 = arith.select %flag, %v3, %b : memref<4xi32>
  %v5 = arith.select %flag, %v4, %b : memref<4xi32>
  %v6 = arith.select %flag, %v5, %b : memref<4xi32>
  %v7 = arith.select %flag, %v6, %b : memref<4xi32>
  %v8 = arith.select %flag, %v7, %b : memref<4xi32>
  %v9 = arith.select %flag, %v8, %b : memref<4xi32>
  %v10 = arith.select %flag, %v9, %b : memref<4xi32>
  %v11 = arith.select %flag, %v10, %b : memref<4xi32>
  %v12 = arith.select %flag, %v11, %b : memref<4xi32>
  %v13 = arith.select %flag, %v12, %b : memref<4xi32>
  %v14 = arith.select %flag, %v13, %b : memref<4xi32>
  %v15 = arith.select %flag, %v14, %b : memref<4xi32>
  %v16 = arith.select %flag, %v15, %b : memref<4xi32>
  %v17 = arith.select %flag, %v16, %b : memref<4xi32>
  %v18 = arith.select %flag, %v17, %b : memref<4xi32>
  %v19 = arith.select %flag, %v18, %b : memref<4xi32>
  %v20 = arith.select %flag, %v19, %b : memref<4xi32>
  %v21 = arith.select %flag, %v20, %b : memref<4xi32>
  %v22 = arith.select %flag, %v21, %b : memref<4xi32>
  %v23 = arith.select %flag, %v22, %b : memref<4xi32>
  %v24 = arith.select %flag, %v23, %b : memref<4xi32>
  %v25 = arith.select %flag, %v24, %b : memref<4xi32>
  %v26 = arith.select %flag, %v25, %b : memref<4xi32>
  %v27 = arith.select %flag, %v26, %b : memref<4xi32>
  %v28 = arith.select %flag, %v27, %b : memref<4xi32>
  %v29 = arith.select %flag, %v28, %b : memref<4xi32>
  %v30 = arith.select %flag, %v29, %b : memref<4xi32>
  %v31 = arith.select %flag, %v30, %b : memref<4xi32>
  %v32 = arith.select %flag, %v31, %b : memref<4xi32>
  %v33 = arith.select %flag, %v32, %b : memref<4xi32>
  %v34 = arith.select %flag, %v33, %b : memref<4xi32>
  %v35 = arith.select %flag, %v34, %b : memref<4xi32>
  %v36 = arith.select %flag, %v35, %b : memref<4xi32>
  %v37 = arith.select %flag, %v36, %b : memref<4xi32>
  %v38 = arith.select %flag, %v37, %b : memref<4xi32>
  %v39 = arith.select %flag, %v38, %b : memref<4xi32>
  %v40 = arith.select %flag, %v39, %b : memref<4xi32>
  func.call @use(%v1) : (memref<4xi32>) -> ()
  func.call @use(%v2) : (memref<4xi32>) -> ()
  func.call @use(%v3) : (memref<4xi32>) -> ()
  func.call @use(%v4) : (memref<4xi32>) -> ()
  func.call @use(%v5) : (memref<4xi32>) -> ()
  func.call @use(%v6) : (memref<4xi32>) -> ()
  func.call @use(%v7) : (memref<4xi32>) -> ()
  func.call @use(%v8) : (memref<4xi32>) -> ()
  func.call @use(%v9) : (memref<4xi32>) -> ()
  func.call @use(%v10) : (memref<4xi32>) -> ()
  func.call @use(%v11) : (memref<4xi32>) -> ()
  func.call @use(%v12) : (memref<4xi32>) -> ()
  func.call @use(%v13) : (memref<4xi32>) -> ()
  func.call @use(%v14) : (memref<4xi32>) -> ()
  func.call @use(%v15) : (memref<4xi32>) -> ()
  func.call @use(%v16) : (memref<4xi32>) -> ()
  func.call @use(%v17) : (memref<4xi32>) -> ()
  func.call @use(%v18) : (memref<4xi32>) -> ()
  func.call @use(%v19) : (memref<4xi32>) -> ()
  func.call @use(%v20) : (memref<4xi32>) -> ()
  func.call @use(%v21) : (memref<4xi32>) -> ()
  func.call @use(%v22) : (memref<4xi32>) -> ()
  func.call @use(%v23) : (memref<4xi32>) -> ()
  func.call @use(%v24) : (memref<4xi32>) -> ()
  func.call @use(%v25) : (memref<4xi32>) -> ()
  func.call @use(%v26) : (memref<4xi32>) -> ()
  func.call @use(%v27) : (memref<4xi32>) -> ()
  func.call @use(%v28) : (memref<4xi32>) -> ()
  func.call @use(%v29) : (memref<4xi32>) -> ()
  func.call @use(%v30) : (memref<4xi32>) -> ()
  func.call @use(%v31) : (memref<4xi32>) -> ()
  func.call @use(%v32) : (memref<4xi32>) -> ()
  func.call @use(%v33) : (memref<4xi32>) -> ()
  func.call @use(%v34) : (memref<4xi32>) -> ()
  func.call @use(%v35) : (memref<4xi32>) -> ()
  func.call @use(%v36) : (memref<4xi32>) -> ()
  func.call @use(%v37) : (memref<4xi32>) -> ()
  func.call @use(%v38) : (memref<4xi32>) -> ()
  func.call @use(%v39) : (memref<4xi32>) -> ()
  func.call @use(%v40) : (memref<4xi32>) -> ()
  return
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  call @f(%true) : (i1) -> ()
  call @f(%false) : (i1) -> ()
  return
}

// prints: 7
// prints: 8
// prints: 9
// prints: 10
// prints: 11
// prints: 12
// prints: 13
// prints: 14
// prints: 15
// prints: 16
// prints: 17
// prints: 18
// prints: 19
// prints: 20
// prints: 21
// prints: 22
// prints: 23
// prints: 24
// prints: 25
// prints: 26
// prints: 27
// prints: 28
// prints: 29
// prints: 30
// prints: 31
// prints: 32
// prints: 33
// prints: 34
// prints: 35
// prints: 36
// prints: 37
// prints: 38
// prints: 39
// prints: 40
// prints: 41
// prints: 42
// prints: 43
// prints: 44
// prints: 45
// prints: 46
// prints: 7
// prints: 8
// prints: 9
// prints: 10
// prints: 11
// prints: 12
// prints: 13
// prints: 14
// prints: 15
// prints: 16
// prints: 17
// prints: 18
// prints: 19
// prints: 20
// prints: 21
// prints: 22
// prints: 23
// prints: 24
// prints: 25
// prints: 26
// prints: 27
// prints: 28
// prints: 29
// prints: 30
// prints: 31
// prints: 32
// prints: 33
// prints: 34
// prints: 35
// prints: 36
// prints: 37
// prints: 38
// prints: 39
// prints: 40
// prints: 41
// prints: 42
// prints: 43
// prints: 44
// prints: 45
// prints: 46
