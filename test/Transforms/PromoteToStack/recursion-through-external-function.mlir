// RUN: %check_rewrite %s --no-run | FileCheck %s

// @for_each_child calls @visit back, so the stack would grow with the recursion depth.
// steps: promote_to_stack

func.func private @for_each_child(index, (index) -> ())

// CHECK-LABEL: func.func @visit(
func.func @visit(%node: index) {
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  %t = memref.alloc() : memref<8192xi32>
  linalg.fill ins(%i1 : i32) outs(%t : memref<8192xi32>)
  %callback = func.constant @visit : (index) -> ()
  func.call @for_each_child(%node, %callback) : (index, (index) -> ()) -> ()
  %x = memref.load %t[%node] : memref<8192xi32>
  vector.print %x : i32
  memref.dealloc %t : memref<8192xi32>
  return
}
