// RUN: %check_rewrite %s 'plan_memory {stack_limit = 32}' | FileCheck %s --check-prefix=STACK
// RUN: %check_rewrite %s 'plan_memory {stack_limit = 31, as_argument}' | FileCheck %s

// STACK: memref.alloca() {{.*}} : memref<32xi8>
// STACK-NOT: memref.dealloc
// CHECK: func.func @f(%{{.*}}: memref<32xi8> {hone.arena = 64 : i64})
// CHECK-NOT: memref.alloc
// CHECK: func.func @main
// CHECK: call @f({{.*}}) : (memref<32xi8>)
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
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  linalg.fill ins(%seven : i32) outs(%a : memref<4xi32>)
  scf.for %i = %c0 to %c3 step %c1 {
    func.call @use(%a) : (memref<4xi32>) -> ()
    %b = memref.alloc() {alignment = 64} : memref<4xi32>
    linalg.fill ins(%seven : i32) outs(%b : memref<4xi32>)
    func.call @use(%b) : (memref<4xi32>) -> ()
    memref.dealloc %b : memref<4xi32>
  }
  memref.dealloc %a : memref<4xi32>
  %c = memref.alloc() : memref<4xi32>
  linalg.fill ins(%seven : i32) outs(%c : memref<4xi32>)
  func.call @use(%c) : (memref<4xi32>) -> ()
  memref.dealloc %c : memref<4xi32>
  return
}
func.func @main() {
  call @f() : () -> ()
  return
}

// prints: 7
// prints: 7
// prints: 8
// prints: 7
// prints: 9
// prints: 7
// prints: 7
