// RUN: hone-opt %s --hone-insert-deallocs --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: Function=manual_deallocation | Op=memref.alloc, Reason="this buffer is deallocated by the program"
func.func @manual_deallocation() {
  %buffer = memref.alloc() {bufferization.manual_deallocation} : memref<i32>
  return
}

// CHECK-DAG: Function=conditional_ownership | Op=memref.dealloc, Reason="this dealloc needs a flag: the buffer is owned on some paths only"
func.func @conditional_ownership(%argument: memref<i32>, %condition: i1) -> i32 {
  %buffer = scf.if %condition -> memref<i32> {
    %new = memref.alloc() : memref<i32>
    scf.yield %new : memref<i32>
  } else {
    scf.yield %argument : memref<i32>
  }
  %result = memref.load %buffer[] : memref<i32>
  return %result : i32
}

func.func private @select_or_allocate(%argument: memref<i32>, %condition: i1) -> memref<i32> {
  cf.cond_br %condition, ^allocate, ^exit(%argument : memref<i32>)
^allocate:
  %new = memref.alloc() : memref<i32>
  cf.br ^exit(%new : memref<i32>)
^exit(%result: memref<i32>):
  return %result : memref<i32>
}

// CHECK-DAG: Function=conditional_alias | Op=memref.dealloc, Reason="this dealloc needs a condition: on some paths the buffer lives on in another value; that value at {{.*}}:[[@LINE+4]]:
// CHECK-DAG: Function=conditional_alias | {{.*}}Reason="the call may or may not return its operand", Suggestion="inline the callee, or let it do the same on all paths"
func.func @conditional_alias(%condition: i1) -> i32 {
  %buffer = memref.alloc() : memref<i32>
  %alias = call @select_or_allocate(%buffer, %condition) : (memref<i32>, i1) -> memref<i32>
  %result = memref.load %alias[] : memref<i32>
  return %result : i32
}

// CHECK-DAG: Function=returned_argument | Op=memref.copy, Reason="the caller owns result 0, which may be an argument, a global or another result", Suggestion="make the function private, or do not return this buffer"
func.func @returned_argument(%argument: memref<i32>) -> memref<i32> {
  return %argument : memref<i32>
}
