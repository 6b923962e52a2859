// RUN: %check_rewrite %s --no-run | FileCheck %s
// RUN: hone-opt %s --hone-promote-to-stack --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// Buffers that a program cannot be run with remain on the heap too.
// steps: promote_to_stack

!row = memref<4xi32>

func.func private @keep(!row)

// CHECK-LABEL: func.func @memory_space(
func.func @memory_space() {
  %i1 = arith.constant 1 : i32
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=memory_space |{{.*}}it is in another memory space, or in device code
  %t = memref.alloc() : memref<4xi32, 1>
  linalg.fill ins(%i1 : i32) outs(%t : memref<4xi32, 1>)
  memref.dealloc %t : memref<4xi32, 1>
  return
}

// CHECK-LABEL: func.func @retained(
func.func @retained() {
  // CHECK: memref.alloc(
  // REMARK-DAG: Function=retained |{{.*}}an external function may keep a pointer to it
  %t = memref.alloc() : !row
  func.call @keep(%t) : (!row) -> ()
  return
}
