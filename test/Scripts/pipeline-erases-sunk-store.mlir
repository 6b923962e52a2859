// RUN: %check_rewrite %s

// A fill that is overwritten once it has moved past a call is erased in the same application.
// count: 1 linalg.fill

func.func private @print(%x: i32) {
  vector.print %x : i32
  return
}

func.func @f(%x: i32, %y: i32) -> memref<i32> {
  %m = memref.alloc() : memref<i32>
  linalg.fill ins(%x : i32) outs(%m : memref<i32>)
  call @print(%x) : (i32) -> ()
  linalg.fill ins(%y : i32) outs(%m : memref<i32>)
  return %m : memref<i32>
}

func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  // prints: 1
  %m = call @f(%one, %two) : (i32, i32) -> memref<i32>
  %x = memref.load %m[] : memref<i32>
  // prints: 2
  vector.print %x : i32
  return
}
