// RUN: hone-opt %s --hone-hoist-allocations --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK: Function=hoisted | Op=memref.alloc, Remark="hoisted out of a loop"
func.func @hoisted() {
  affine.for %i = 0 to 4 {
    %buffer = memref.alloc() : memref<i32>
  }
  return
}

// CHECK: Function=freed_through_select | Op=memref.alloc, Reason="this allocation is not hoisted out of its loop: it is freed through another value"
func.func @freed_through_select(%other: memref<i32>, %condition: i1) {
  affine.for %i = 0 to 4 {
    %buffer = memref.alloc() : memref<i32>
    %selected = arith.select %condition, %buffer, %other : memref<i32>
    memref.dealloc %selected : memref<i32>
  }
  return
}

// CHECK: Function=parallel_loop | {{.*}}: the op around it may run its region in parallel"
func.func @parallel_loop() {
  scf.forall (%i) in (4) {
    %buffer = memref.alloc() : memref<i32>
  }
  return
}

// CHECK: Function=alloca_scope | Op=memref.alloca, {{.*}}: the 'memref.alloca_scope' around it frees it"
func.func @alloca_scope() {
  affine.for %i = 0 to 4 {
    memref.alloca_scope {
      %buffer = memref.alloca() : memref<i32>
    }
  }
  return
}

// CHECK: Function=missing_barrier | {{.*}}: other threads may still use it, since no barrier follows its last use"
func.func @missing_barrier(%x: i32, %output: memref<i32>) {
  affine.for %i = 0 to 4 {
    %buffer = memref.alloc() : memref<i32, #gpu.address_space<workgroup>>
    memref.store %x, %buffer[] : memref<i32, #gpu.address_space<workgroup>>
    gpu.barrier
    %y = memref.load %buffer[] : memref<i32, #gpu.address_space<workgroup>>
    memref.store %y, %output[] : memref<i32>
  }
  return
}

// CHECK: Function=loop_carried | {{.*}}: it is still needed after the iteration that allocates it"
func.func @loop_carried(%init: memref<i32>) {
  %result = affine.for %i = 0 to 4 iter_args(%previous = %init) -> memref<i32> {
    %buffer = memref.alloc() : memref<i32>
    memref.copy %previous, %buffer : memref<i32> to memref<i32>
    affine.yield %buffer : memref<i32>
  }
  return
}

// CHECK: Function=loaded_size | {{.*}}: its size is not known before the loop"
func.func @loaded_size(%sizes: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %size = memref.load %sizes[%i] : memref<4xindex>
    %buffer = memref.alloc(%size) : memref<?xi32>
  }
  return
}

// CHECK: Function=large_upper_bound | {{.*}}: the upper bound of its size is too large to allocate"
func.func @large_upper_bound() {
  affine.for %i = 0 to 4 {
    %size = affine.min affine_map<(i) -> (i, 1000000000)>(%i)
    %buffer = memref.alloc(%size) : memref<?xi32>
  }
  return
}

// CHECK: Function=large_conditional | {{.*}}: it may not run, and its size is too large or not known to be valid"
func.func @large_conditional(%condition: i1) {
  affine.for %i = 0 to 4 {
    scf.if %condition {
      %buffer = memref.alloc() : memref<1000000000xi32>
    }
  }
  return
}
