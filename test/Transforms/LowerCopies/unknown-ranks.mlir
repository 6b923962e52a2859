// RUN: %check_rewrite %s | FileCheck %s
// RUN: hone-opt %s --hone-lower-copies --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// A copy between two unranked buffers remains.
// steps: lower_copies

!row = memref<4xi32>

// CHECK-LABEL: func.func @f(
func.func @f(%from: memref<*xi32>, %to: memref<*xi32>) {
  // CHECK: memref.copy
  // REMARK-DAG: Function=f |{{.*}}the copy calls the runtime library, since the rank of neither buffer is known
  memref.copy %from, %to : memref<*xi32> to memref<*xi32>
  return
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i0 = arith.constant 0 : i32
  %i3 = arith.constant 3 : i32
  %a = memref.alloca() : !row
  %b = memref.alloca() : !row
  linalg.fill ins(%i3 : i32) outs(%a : !row)
  %from = memref.cast %a : !row to memref<*xi32>
  %to = memref.cast %b : !row to memref<*xi32>
  func.call @f(%from, %to) : (memref<*xi32>, memref<*xi32>) -> ()
  // prints: ( 3, 3, 3, 3 )
  %b_vector = vector.transfer_read %b[%c0], %i0 : !row, vector<4xi32>
  vector.print %b_vector : vector<4xi32>
  return
}
