// RUN: %mlir_opt %s --transform-interpreter --split-input-file --verify-diagnostics --allow-unregistered-dialect

!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    // expected-note @below {{payload op}}
    %t = tensor.empty() : tensor<4xf32>
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{a kernel has tensors; run transform.hone.bufferize first}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  // expected-note @below {{payload op}}
  scf.forall (%block) in (1) {
    %a = memref.alloc() : !shared
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %allocation = transform.structured.match ops{["memref.alloc"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{the target is only a part of this kernel; target the kernel}}
    transform.hone.assign_memory_spaces %allocation : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    // expected-note @below {{payload op}}
    %a = memref.alloc() : memref<4xf32, #gpu.address_space<global>>
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{private or workgroup memory: the schedule chose another memory space}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %element = memref.load %input[%block] : !row
    %bits = arith.fptosi %element : f32 to i32
    %size = arith.index_cast %bits : i32 to index
    // expected-note @below {{payload op}}
    %a = memref.alloc(%size) : memref<?xf32>
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{its size has no constant upper bound}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    // expected-note @below {{payload op}}
    %a = memref.alloc() : memref<4xf32, strided<[2]>>
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{its layout is not the identity}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    // expected-note @below {{payload op}}
    %a = memref.alloc() : !row
    "unknown.keep"(%a) : (!row) -> ()
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{it escapes}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %last = scf.for %k = %c0 to %c3 step %c1 iter_args(%current = %input) -> !row {
      // expected-note @below {{payload op}}
      %next = memref.alloc() : !row
      memref.copy %current, %next : !row to !row
      scf.yield %next : !row
    }
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{it is still needed when its op runs again; update the iter_arg in place, or run transform.hone.swap_loop_buffers first}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func private @create() -> !row {
  %a = memref.alloc() : !row
  return %a : !row
}
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    // expected-note @below {{payload op}}
    %a = func.call @create() : () -> !row
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{this call in a kernel allocates on the heap; inline it}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    // expected-note @below {{payload op}}
    %a = bufferization.clone %input : !row to !row
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{this op in a kernel allocates on the heap, and is no 'memref.alloc'}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
#reversed = affine_map<(i) -> (63 - i)>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %a = memref.alloc() : memref<64xf32, #gpu.address_space<private>>
    scf.forall (%i) in (64) {
      %x = memref.load %input[%i] : !row
      %y = arith.addf %x, %x : f32
      // expected-note @below {{payload op}}
      memref.store %y, %a[%i] : memref<64xf32, #gpu.address_space<private>>
    } {mapping = [#gpu.thread<linear_dim_0>]}
    scf.forall (%i) in (64) {
      %j = affine.apply #reversed(%i)
      %x = memref.load %a[%j] : memref<64xf32, #gpu.address_space<private>>
      %y = arith.addf %x, %x : f32
      memref.store %y, %output[%i] : !row
    } {mapping = [#gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{this op writes private memory that another thread may read}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    // expected-note @below {{payload op}}
    %a = memref.alloca() : !shared
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{a kernel still allocates at run time; the remarks of transform.hone.plan_memory give the reason}}
    transform.hone.check_kernel_allocations %root : !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %one = arith.constant 1.0 : f32
    // expected-note @below {{payload op}}
    %old = memref.atomic_rmw addf %one, %output[%c0] : (f32, !row) -> f32
    memref.store %old, %output[%c1] : !row
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{all threads would repeat this write, and each needs its result}}
    transform.hone.distribute_to_threads %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    scf.forall (%group) in (1) {
      // expected-note @below {{payload op}}
      memref.copy %input, %output : !row to !row
    } {mapping = [#gpu.warpgroup<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{all threads of a warpgroup would repeat this write}}
    transform.hone.distribute_to_threads %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
func.func @kernel(%input: !row, %output: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %a = memref.alloc() : !shared
    %c8 = arith.constant 8 : index
    %is_active = arith.cmpi ult, %x, %c8 : index
    scf.if %is_active {
      %element = memref.load %input[%x] : !row
      memref.store %element, %a[%x] : !shared
      // expected-note @below {{payload op}}
      %first = memref.load %a[%c0] : !shared
      memref.store %first, %output[%x] : !row
    }
    gpu.terminator
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{a barrier between them would be in divergent control flow}}
    transform.hone.insert_barriers %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
!shared = memref<64xf32, #gpu.address_space<workgroup>>
// The trip count depends on the thread through private memory.
func.func @kernel(%input: !row, %output: !row) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%x, %y, %z) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %a = memref.alloc() : !shared
    %bound = memref.alloca() : memref<index>
    memref.store %x, %bound[] : memref<index>
    %trip_count = memref.load %bound[] : memref<index>
    scf.for %k = %c0 to %trip_count step %c1 {
      %element = memref.load %a[%k] : !shared
      // expected-note @below {{payload op}}
      memref.store %element, %a[%x] : !shared
    }
    gpu.terminator
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{a barrier between them would be in divergent control flow}}
    transform.hone.insert_barriers %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
// A warp-mapped loop cannot be split where a loaded value is live.
func.func @kernel(%input: !row {hone.distinct}, %output: !row) {
  scf.forall (%block) in (1) {
    %c0 = arith.constant 0 : index
    scf.forall (%warp) in (1) {
      %x = memref.load %output[%c0] : !row
      scf.forall (%lane) in (32) {
        // expected-note @below {{payload op}}
        memref.store %x, %output[%lane] : !row
      } {mapping = [#gpu.lane<linear_dim_0>]}
    } {mapping = [#gpu.warp<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{a barrier between them would be in divergent control flow}}
    transform.hone.insert_barriers %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

!row = memref<64xf32>
func.func @kernel(%flag: i1) {
  %outer = memref.alloc() : !row
  scf.forall (%block) in (1) {
    // expected-note @below {{payload op}}
    %inner = memref.alloc() : !row
    %either = arith.select %flag, %inner, %outer : !row
    memref.dealloc %either : !row
  } {mapping = [#gpu.block<x>]}
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    // expected-error @below {{what frees it is no 'memref.dealloc', or frees other buffers too}}
    transform.hone.assign_memory_spaces %root : !transform.any_op
    transform.yield
  }
}
