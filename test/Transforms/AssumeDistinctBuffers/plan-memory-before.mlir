// RUN: %check_rewrite %s -O3 | FileCheck %s
// RUN: hone-opt %s --hone-plan-memory --hone-assume-distinct-buffers --remarks-filter=hone -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REMARK

// The parts of an arena become separate allocations, which the callee may then assume.
// steps: plan_memory assume_distinct_buffers

!row = memref<4xi32>

// CHECK-LABEL: func.func private @kernel(
func.func private @kernel(%in: !row, %out: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i7 = arith.constant 7 : i32
  %i8 = arith.constant 8 : i32
  // CHECK: memref.distinct_objects
  %x = memref.load %in[%c1] : !row
  memref.store %i7, %out[%c0] : !row
  memref.store %i8, %out[%c1] : !row
  %y = memref.load %in[%c1] : !row
  %sum = arith.addi %x, %y : i32
  memref.store %sum, %out[%c0] : !row
  return
}

// CHECK-LABEL: func.func @main(
func.func @main() {
  %c0 = arith.constant 0 : index
  %i3 = arith.constant 3 : i32
  // CHECK-COUNT-2: memref.alloc() {{.*}}hone.arena
  // REMARK-DAG: Function=main |{{.*}}split into 2 allocations
  %in = memref.alloc() : !row
  %out = memref.alloc() : !row
  linalg.fill ins(%i3 : i32) outs(%in : !row)
  func.call @kernel(%in, %out) : (!row, !row) -> ()
  %x = memref.load %out[%c0] : !row
  // prints: 6
  vector.print %x : i32
  func.call @kernel(%out, %in) : (!row, !row) -> ()
  %y = memref.load %in[%c0] : !row
  // prints: 16
  vector.print %y : i32
  memref.dealloc %in : !row
  memref.dealloc %out : !row
  return
}
