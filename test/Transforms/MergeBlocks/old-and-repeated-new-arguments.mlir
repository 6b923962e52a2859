// RUN: %check_rewrite %s merge_blocks | FileCheck %s

// CHECK: ^bb1(%{{[0-9]+}}: i32, %{{[0-9]+}}: i32):
// CHECK-NOT: ^bb2

// The merged block keeps its old argument and needs only one new one for the repeated value.
func.func @f(%k: i32, %a: i32, %b: i32) {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i3 = arith.constant 3 : i32
  %i4 = arith.constant 4 : i32
  cf.switch %k : i32, [default: ^left(%i1 : i32), 1: ^left(%i2 : i32), 2: ^right(%i3 : i32), 3: ^right(%i4 : i32)]
^left(%x: i32):
  vector.print %a : i32
  vector.print %x : i32
  vector.print %a : i32
  return
^right(%y: i32):
  vector.print %b : i32
  vector.print %y : i32
  vector.print %b : i32
  return
}

func.func @main() {
  %i3 = arith.constant 3 : i32
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  call @f(%i3, %i7, %i8) : (i32, i32, i32) -> ()
  // prints: 8
  // prints: 4
  // prints: 8
  return
}
