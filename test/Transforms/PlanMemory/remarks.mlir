// RUN: hone-opt %s --hone-plan-memory --remarks-filter=hone --mlir-print-op-on-diagnostic=false -o %t 2>&1 \
// RUN:   | FileCheck %s

// CHECK-DAG: Function=packed | Op=memref.alloc, Reason="it is an arena for 2 buffers"
func.func @packed() {
  %a = memref.alloc() : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  memref.copy %a, %b : memref<4xi32> to memref<4xi32>
  return
}

// CHECK-DAG: Function=loaded_size | Op=memref.alloc, Reason="this buffer is not in the arena: its size neither has a constant bound nor follows from the arguments of its function"
func.func @loaded_size(%sizes: memref<index>) {
  %size = memref.load %sizes[] : memref<index>
  %buffer = memref.alloc(%size) : memref<?xi32>
  return
}

// CHECK-DAG: Function=dynamic_size | {{.*}}assigned to a dynamic offset of the arena
func.func @dynamic_size(%size: index) {
  %a = memref.alloc(%size) : memref<?xi32>
  %b = memref.alloc(%size) : memref<?xi32>
  memref.copy %a, %b : memref<?xi32> to memref<?xi32>
  return
}

// CHECK-DAG: Function=conditional_size | {{.*}}: its size is dynamic, and its op may not run"
// CHECK-DAG: Function=conditional_size | Op=func.call, Reason="this call allocates the arena of its callee: its size is dynamic, and its op may not run"
func.func @conditional_size(%size: index, %condition: i1) {
  scf.if %condition {
    %buffer = memref.alloc(%size) : memref<?xi32>
    func.call @dynamic_callee(%size) : (index) -> ()
  }
  return
}
func.func private @dynamic_callee(%size: index) {
  %buffer = memref.alloc(%size) : memref<?xi32>
  return
}

// CHECK-DAG: Function=recursive | Op=func.func, Reason="it is recursive, so each recursive call has an arena of its own"
func.func private @recursive() {
  %buffer = memref.alloc() : memref<i32>
  call @recursive() : () -> ()
  return
}

// CHECK-DAG: Function=retained | {{.*}}: an external function may keep a pointer to it"
func.func private @register(memref<i32>)
func.func @retained() {
  %buffer = memref.alloc() : memref<i32>
  call @register(%buffer) : (memref<i32>) -> ()
  return
}

// CHECK-DAG: Function=scalable_elements | {{.*}}: the size of its elements is not known"
func.func @scalable_elements() {
  %buffer = memref.alloc() : memref<vector<[4]xf32>>
  return
}

// CHECK-DAG: Function=large_under_branch | {{.*}}: it would reserve many bytes that the program may not need"
func.func @large_under_branch(%condition: i1) {
  scf.if %condition {
    %buffer = memref.alloc() : memref<1073741824xi8>
  }
  return
}

// CHECK-DAG: Function=huge_in_loop | {{.*}}: it would reserve many bytes that the program may not need"
func.func @huge_in_loop(%count: index) {
  affine.for %i = 0 to %count {
    %buffer = memref.alloc() : memref<1099511627776xi8>
  }
  return
}

// CHECK-DAG: Function=large_bound | {{.*}}: it would reserve many bytes that the program may not need"
func.func @large_bound(%sizes: memref<index>) {
  %limit = arith.constant 1000000 : index
  %loaded = memref.load %sizes[] : memref<index>
  %size = arith.minsi %loaded, %limit : index
  %buffer = memref.alloc(%size) : memref<?x1024xi8>
  return
}

// CHECK-DAG: Function=reduced_buffer | {{.*}}: the terminator of its parallel loop uses it"
func.func @reduced_buffer(%init: tensor<4xi32>) -> tensor<4xi32> {
  %result = scf.forall (%i) in (4) shared_outs(%output = %init) -> tensor<4xi32> {
    %buffer = memref.alloc() : memref<1xi32>
    %tensor = bufferization.to_tensor %buffer restrict : memref<1xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tensor into %output[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  return %result : tensor<4xi32>
}

// CHECK-DAG: Function=large_alignment | {{.*}}: its alignment is too large"
func.func @large_alignment() {
  %buffer = memref.alloc() {alignment = 4294967296} : memref<i32>
  return
}

// CHECK-DAG: Function=large_size | {{.*}}: its size is too large"
func.func @large_size() {
  %buffer = memref.alloc() : memref<1099511627777xi8>
  return
}

// CHECK-DAG: Function=strided_layout | {{.*}}: a 'memref.view' cannot have its layout"
func.func @strided_layout() {
  %buffer = memref.alloc() : memref<4xi32, strided<[2]>>
  return
}

// CHECK-DAG: Function=loop_carried | {{.*}}: it is still needed when its op runs again"
func.func @loop_carried(%init: memref<i32>) {
  %result = affine.for %i = 0 to 4 iter_args(%previous = %init) -> memref<i32> {
    %buffer = memref.alloc() : memref<i32>
    memref.copy %previous, %buffer : memref<i32> to memref<i32>
    affine.yield %buffer : memref<i32>
  }
  return
}

// CHECK-DAG: Function=unknown_region | {{.*}}: an op around it may run its region elsewhere or later"
func.func @unknown_region() {
  omp.parallel {
    %buffer = memref.alloc() : memref<i32>
    omp.terminator
  }
  return
}

// CHECK-DAG: Function=two_frames | {{.*}}: one value may be either it or a buffer of another arena"
func.func @two_frames(%condition: i1) {
  %outer = memref.alloc() : memref<i32>
  scf.forall (%i) in (4) {
    %inner = memref.alloc() : memref<i32>
    %selected = arith.select %condition, %inner, %outer : memref<i32>
    memref.dealloc %inner : memref<i32>
  }
  memref.dealloc %outer : memref<i32>
  return
}

// CHECK-DAG: Function=raised_peak | {{.*}}: that would raise the peak"
func.func @raised_peak(%value: i8) -> memref<256xi32> {
  %large = memref.alloc() : memref<1024xi8>
  %small = memref.alloc() : memref<i8>
  linalg.fill ins(%value : i8) outs(%large : memref<1024xi8>)
  memref.dealloc %large : memref<1024xi8>
  %result = memref.alloc() : memref<256xi32>
  memref.store %value, %small[] : memref<i8>
  memref.dealloc %small : memref<i8>
  return %result : memref<256xi32>
}

// CHECK-DAG: Function=destination | {{.*}}assigned to a result that is not written yet
func.func @destination(%result: memref<4xi32> {hone.result = 0}) {
  %buffer = memref.alloc() : memref<4xi32>
  return
}

// CHECK-DAG: Function=shared_dealloc | {{.*}}: what frees it is no 'memref.dealloc', or frees other buffers too"
func.func @shared_dealloc(%other: memref<i32>, %condition: i1) {
  %buffer = memref.alloc() : memref<i32>
  %selected = arith.select %condition, %buffer, %other : memref<i32>
  memref.dealloc %selected : memref<i32>
  return
}
