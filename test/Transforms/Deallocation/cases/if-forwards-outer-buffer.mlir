// RUN: %check_rewrite %s @hone_deallocate

// Every buffer must be freed exactly once on each path.
// at most: 0 extract_aligned_pointer_as_index
func.func @f(%go: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%a : memref<4xi32>)
  %b = scf.if %go -> memref<4xi32> {
    scf.yield %a : memref<4xi32>
  } else {
    %new = memref.alloc() : memref<4xi32>
    linalg.fill ins(%i2 : i32) outs(%new : memref<4xi32>)
    scf.yield %new : memref<4xi32>
  }
  cf.br ^next(%b : memref<4xi32>)
^next(%m: memref<4xi32>):
  %x = memref.load %m[%c0] : memref<4xi32>
  %y = memref.load %a[%c0] : memref<4xi32>
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %x = call @f(%true) : (i1) -> i32
  vector.print %x : i32
  // prints: 2
  %y = call @f(%false) : (i1) -> i32
  vector.print %y : i32
  // prints: 3
  return
}
