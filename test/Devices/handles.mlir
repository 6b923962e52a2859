// RUN: %mlir_opt %s --transform-interpreter --verify-diagnostics | FileCheck %s

// Only the target changes, and handles follow an allocation and a copy.
// CHECK-LABEL: @kernels
// CHECK:       memref.alloc() {first} : memref<8xf32, #gpu.address_space<workgroup>>
// CHECK:       linalg.copy {first}
// CHECK:       gpu.barrier
// CHECK:       memref.alloc() : memref<8xf32>
// CHECK-NEXT:  memref.copy
func.func @kernels(%input: memref<8xf32>, %output: memref<8xf32>) {
  scf.forall (%block) in (1) {
    // expected-remark @below {{followed}}
    %a = memref.alloc() {first} : memref<8xf32>
    // expected-remark @below {{followed}}
    memref.copy %input, %a {first} : memref<8xf32> to memref<8xf32>
    scf.forall (%i) in (8) {
      %x = memref.load %a[%block] : memref<8xf32>
      memref.store %x, %output[%i] : memref<8xf32>
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.block<x>], target}
  scf.forall (%block) in (1) {
    %a = memref.alloc() : memref<8xf32>
    memref.copy %input, %a : memref<8xf32> to memref<8xf32>
  } {mapping = [#gpu.block<x>]}
  return
}

!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %kernel = transform.structured.match attributes {target} in %root : (!op) -> !op
    %ops = transform.structured.match attributes {first} in %root : (!op) -> !op
    transform.hone.assign_memory_spaces %kernel : !op
    %loops = transform.hone.distribute_to_threads %kernel : (!op) -> !op
    %barriers = transform.hone.insert_barriers %kernel : (!op) -> !op
    transform.debug.emit_remark_at %ops, "followed" : !op
    transform.yield
  }
}
