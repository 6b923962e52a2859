// RUN: %check_rewrite %s merge_blocks | FileCheck %s

// CHECK-COUNT-2: affine.load

// An affine index must stay a valid dimension or symbol, which a block argument in this region is not.
func.func @f(%m: memref<4xi32>, %go: i1, %a: index, %b: index) {
  scf.execute_region no_inline {
    cf.cond_br %go, ^left, ^right
  ^left:
    %x = affine.load %m[symbol(%a)] : memref<4xi32>
    vector.print %x : i32
    scf.yield
  ^right:
    %y = affine.load %m[symbol(%b)] : memref<4xi32>
    vector.print %y : i32
    scf.yield
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %i9 = arith.constant 9 : i32
  %false = arith.constant false
  %m = memref.alloca() : memref<4xi32>
  linalg.fill ins(%i1 : i32) outs(%m : memref<4xi32>)
  memref.store %i9, %m[%c2] : memref<4xi32>
  call @f(%m, %false, %c0, %c2) : (memref<4xi32>, i1, index, index) -> ()
  // prints: 9
  return
}
