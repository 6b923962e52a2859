//===- DeviceOps.td - Ops that rewrite GPU kernels ---------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMOPS_DEVICEOPS_TD
#define HONE_TRANSFORMOPS_DEVICEOPS_TD

include "hone/TransformOps/HoneBase.td"

def Hone_AssignMemorySpacesOp : Hone_RewriteOp<"assign_memory_spaces"> {
  let summary = "Moves the buffers of kernels to private or workgroup memory";
  let description = [{
    Applies to each kernel in `target`: a block-mapped `scf.forall`, a `gpu.launch`
    or a `gpu.func`. A buffer that one thread uses becomes a private `memref.alloca`
    at the start of the kernel. One that threads share becomes a `memref.alloc` in
    workgroup memory, for `plan_memory`. A memory space that the schedule chose stays, and so do
    the buffers outside kernels. A dynamic size takes the bytes of its upper bound.

    ```mlir
    // Before
    func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
      scf.forall (%block) in (1) {
        %tile = memref.alloc() : memref<4xf32>
        memref.copy %in, %tile : memref<4xf32> to memref<4xf32>
        scf.forall (%i) in (4) {
          %x = memref.load %tile[%i] : memref<4xf32>
          memref.store %x, %out[%i] : memref<4xf32>
        } {mapping = [#gpu.thread<x>]}
      } {mapping = [#gpu.block<x>]}
      return
    }

    // Script
    transform.hone.assign_memory_spaces %root : !transform.any_op

    // After
    func.func @f(%in: memref<4xf32>, %out: memref<4xf32>) {
      scf.forall (%block) in (1) {
        %tile = memref.alloc() : memref<4xf32, #gpu.address_space<workgroup>>
        memref.copy %in, %tile : memref<4xf32> to memref<4xf32, #gpu.address_space<workgroup>>
        scf.forall (%i) in (4) {
          %x = memref.load %tile[%i] : memref<4xf32, #gpu.address_space<workgroup>>
          memref.store %x, %out[%i] : memref<4xf32>
        } {mapping = [#gpu.thread<x>]}
      } {mapping = [#gpu.block<x>]}
      return
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid, and one to an allocation follows it.
    Fails silenceably, before any edit, if a kernel has tensors, or a buffer that
    would stay on the heap, or private memory that threads share.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

def Hone_CheckKernelAllocationsOp : Hone_QueryOp<"check_kernel_allocations"> {
  let summary = "Fails if a kernel allocates at run time";
  let description = [{
    Checks that no kernel in `target` allocates on the heap, also through a call, and
    that `plan_memory` has left no allocation of workgroup memory. MLIR would lower
    either to a `malloc` in each thread.

    ```mlir
    // Before
    func.func @f(%x: f32) {
      scf.forall (%block) in (1) {
        // expected-note @below {{payload op}}
        %scalar = memref.alloc() : memref<f32>
        memref.store %x, %scalar[] : memref<f32>
      } {mapping = [#gpu.block<x>]}
      return
    }

    // Script
    // expected-error @below {{a kernel still allocates at run time}}
    transform.hone.check_kernel_allocations %root : !transform.any_op
    ```

    #### Return modes

    Reads `target`, and edits nothing. Fails silenceably at the first such allocation,
    or if a kernel has tensors.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

def Hone_DistributeToThreadsOp : Hone_RewriteOp<"distribute_to_threads"> {
  let summary = "Divides the copies and writes of a block among its threads";
  let description = [{
    Once a kernel is mapped, all threads of a block run the ops outside its
    thread-mapped loops. This op puts each such op that writes shared memory into a
    thread-mapped loop. A copy or a linalg op is divided along its parallel
    dimensions, so that neighbouring threads access neighbouring elements; another op
    runs in one thread. In a warp-mapped loop, copies and linalg ops are divided among
    the lanes. Each `memref.copy` in a kernel becomes a `linalg.copy`, which needs no
    runtime library.

    `thread_count` is the size of a block; by default, that of the kernel's largest
    mapped loop. `warp_size` is 32 by default.

    ```mlir
    // Before
    func.func @f(%out: memref<8xf32>, %x: f32) {
      scf.forall (%block) in (1) {
        linalg.fill ins(%x : f32) outs(%out : memref<8xf32>)
      } {mapping = [#gpu.block<x>]}
      return
    }

    // Script
    %loops = transform.hone.distribute_to_threads %root {thread_count = 4} : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%out: memref<8xf32>, %x: f32) {
      scf.forall (%block) in (1) {
        scf.forall (%i) in (4) {
          %part = memref.subview %out[%i] [2] [4] : memref<8xf32> to memref<2xf32, strided<[4], offset: ?>>
          linalg.fill ins(%x : f32) outs(%part : memref<2xf32, strided<[4], offset: ?>>)
        } {mapping = [#gpu.thread<linear_dim_0>]}
      } {mapping = [#gpu.block<x>]}
      return
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid, and one to a copy follows it. Returns the
    new loops. Fails silenceably, before any edit, if a kernel has tensors, or an op
    whose write cannot be left to one thread.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
      OptionalAttr<ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<65536>]>>:$thread_count,
      DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntPositive, IntMaxValue<65536>]>, "32">:$warp_size);
  let results = (outs TransformHandleTypeInterface:$loops);
}

def Hone_InsertBarriersOp
    : Hone_SimpleRewriteOp<"insert_barriers", "insertBarriers"> {
  let summary = "Orders the conflicting accesses of the threads of a block";
  let description = [{
    Adds a `gpu.barrier` to the kernels in `target` wherever two threads of a block
    may access one element, and one of them writes it. That includes accesses in
    different iterations of a loop, bytes that an arena reuses, and asynchronous
    copies, which last until their wait. Barriers that are there count. Apply it after
    `plan_memory` and `distribute_to_threads`.

    It orders workgroup memory and, in a kernel with mapped loops, global memory too.
    Each barrier is in control flow that all threads of the block take; a warp-mapped
    loop is split around one.

    ```mlir
    // Before
    func.func @f(%tile: memref<4xf32, 3>, %out: memref<4x4xf32>, %x: f32) {
      scf.forall (%block) in (1) {
        scf.forall (%i) in (4) {
          memref.store %x, %tile[%i] : memref<4xf32, 3>
        } {mapping = [#gpu.thread<x>]}
        scf.forall (%i, %j) in (4, 4) {
          %y = memref.load %tile[%i] : memref<4xf32, 3>
          memref.store %y, %out[%i, %j] : memref<4x4xf32>
        } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
      } {mapping = [#gpu.block<x>]}
      return
    }

    // Script
    %barriers = transform.hone.insert_barriers %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%tile: memref<4xf32, 3>, %out: memref<4x4xf32>, %x: f32) {
      scf.forall (%block) in (1) {
        scf.forall (%i) in (4) {
          memref.store %x, %tile[%i] : memref<4xf32, 3>
        } {mapping = [#gpu.thread<x>]}
        gpu.barrier
        scf.forall (%i, %j) in (4, 4) {
          %y = memref.load %tile[%i] : memref<4xf32, 3>
          memref.store %y, %out[%i, %j] : memref<4x4xf32>
        } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
      } {mapping = [#gpu.block<x>]}
      return
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid, and one to a loop that is split names
    its first part. Returns the new barriers. Fails silenceably, before any edit, if a
    kernel has tensors, or a conflict that only a barrier in divergent control flow
    could order.
  }];
}

def Hone_MarkDistinctArgumentsOp : Hone_RewriteOp<"mark_distinct_arguments"> {
  let summary = "Records which arguments of public functions do not overlap";
  let description = [{
    Marks each tensor argument of the public functions in `target` as `hone.distinct`,
    and their memref arguments if a `restrict` covers each. Bufferization would lose
    these facts, which spare barriers and copies. `assume_distinct_buffers` does the
    same, and also tells LLVM.

    ```mlir
    // Before
    func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) {
      return
    }

    // Script
    transform.hone.mark_distinct_arguments %root : !transform.any_op

    // After
    func.func @f(%a: tensor<4xf32> {hone.distinct}, %b: tensor<4xf32> {hone.distinct}) {
      return
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid. Fails silenceably only if regions nest
    too deep.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

#endif // HONE_TRANSFORMOPS_DEVICEOPS_TD
