// RUN: hone-opt %s --hone-plan-memory=storage=global --remarks-filter=hone -o %t 2>&1 | FileCheck %s
// RUN: FileCheck %s --input-file=%t --check-prefix=IR --implicit-check-not=memref.global

// CHECK-DAG: Function=dynamic_size | {{.*}}: its size has no constant bound"
func.func @dynamic_size(%size: index) {
  %buffer = memref.alloc(%size) : memref<?xi32>
  return
}

// CHECK-DAG: Function=uncalled | {{.*}}"its arena is on the heap: its size has no constant bound"
func.func private @uncalled(%size: index) {
  %buffer = memref.alloc(%size) : memref<?xi32>
  return
}

// CHECK-DAG: Function=dynamic_trip_count | Op=scf.forall, Reason="the body of this op allocates its own arena: its size has no constant bound"
func.func @dynamic_trip_count(%count: index) {
  scf.forall (%i) in (%count) {
    %buffer = memref.alloc() : memref<i32>
  }
  return
}

// CHECK-DAG: Function=kernel | {{.*}}allocates its own arena: it may run elsewhere or later"
func.func @kernel() {
  scf.forall (%i) in (4) {
    %buffer = memref.alloc() : memref<i32>
  } {mapping = [#gpu.block<x>]}
  return
}

// CHECK-DAG: Function=recursive | {{.*}}"its arena is on the heap: two calls may be active at once, and would share a global"
func.func @recursive() {
  %buffer = memref.alloc() : memref<i32>
  call @recursive() : () -> ()
  return
}

// CHECK-DAG: Function=called_in_parallel | {{.*}}"its arena is on the heap: two calls may be active
func.func @called_in_parallel() {
  %buffer = memref.alloc() : memref<i32>
  return
}
func.func @intermediate() {
  call @called_in_parallel() : () -> ()
  return
}
func.func @parallel_caller() {
  scf.forall (%i) in (4) {
    func.call @intermediate() : () -> ()
  }
  return
}

// CHECK-DAG: Function=address_taken | {{.*}}"its arena is on the heap: two calls may be active
func.func private @address_taken() {
  %buffer = memref.alloc() : memref<i32>
  %self = func.constant @address_taken : () -> ()
  return
}

// IR: memref.global "private" @sequential_arena : memref<4xi8>
func.func @sequential() {
  %buffer = memref.alloc() : memref<i32>
  return
}
