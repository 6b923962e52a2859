//===- BufferOps.td - Ops on buffer IR ---------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMOPS_BUFFEROPS_TD
#define HONE_TRANSFORMOPS_BUFFEROPS_TD

include "hone/TransformOps/HoneBase.td"

def Hone_ByteCount : ConfinedAttr<I64Attr, [IntNonNegative, IntMaxValue<!shl(1, 30)>]>;

def Hone_InsertDeallocsOp
    : Hone_SimpleRewriteOp<"insert_deallocs", "insertDeallocs",
                           "findDeallocScope"> {
  let summary = "Frees each buffer after its last use";
  let description = [{
    Frees the buffers that are allocated in `target` right after their last use,
    on every path. A dealloc is a plain `memref.dealloc` where it is certain, and
    is guarded by `i1` flags where it depends on the path. Addresses are
    compared only after a call that may or may not return its operand or a
    global, and when more than 32 live values may share a buffer.

    Callers own arguments and results. A function in `target` returns a copy of
    a result that would be an argument, a global or another result, unless it is
    private and only called directly.

    Frees that are already there stay, and so does any allocation that is marked
    `bufferization.manual_deallocation`. A buffer that an external function
    gets stays allocated across the later calls in its block, unless the
    argument is marked `hone.nocapture`. A buffer that escapes is not freed, and
    a warning says why.

    ```mlir
    // Before
    func.func @f(%n: index, %step: index) -> memref<4xf32> {
      %first = memref.alloc() : memref<4xf32>
      %last = scf.for %i = %step to %n step %step iter_args(%old = %first) -> memref<4xf32> {
        %new = memref.alloc() : memref<4xf32>
        linalg.exp ins(%old : memref<4xf32>) outs(%new : memref<4xf32>)
        scf.yield %new : memref<4xf32>
      }
      return %last : memref<4xf32>
    }

    // Script
    %frees = transform.hone.insert_deallocs %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%n: index, %step: index) -> memref<4xf32> {
      %first = memref.alloc() : memref<4xf32>
      %last = scf.for %i = %step to %n step %step iter_args(%old = %first) -> memref<4xf32> {
        %new = memref.alloc() : memref<4xf32>
        linalg.exp ins(%old : memref<4xf32>) outs(%new : memref<4xf32>)
        memref.dealloc %old : memref<4xf32>
        scf.yield %new : memref<4xf32>
      }
      return %last : memref<4xf32>
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid, also those to ops that gain a flag.
    Returns the new `memref.dealloc` ops. Fails silenceably only if regions nest
    too deep.
  }];
}

def Hone_SimplifyDeallocsOp
    : Hone_SimpleRewriteOp<"simplify_deallocs", "simplifyDeallocs",
                           "findSimplifyDeallocsScope"> {
  let summary = "Decides `bufferization.dealloc` ops at compile time";
  let description = [{
    Simplifies each `bufferization.dealloc` in `target`. It drops entries that
    are certainly retained and retained values that alias no entry, splits off
    entries that alias no other, and folds flags that never change.

    If `target` holds a whole function whose deallocs do nothing but free its
    own buffers, as after upstream's ownership pass, they are replaced with what
    `insert_deallocs` would have placed.

    ```mlir
    // Before
    func.func @f(%flag: i1) -> (memref<4xf32>, i1) {
      %a = memref.alloc() : memref<4xf32>
      %b = memref.alloc() : memref<4xf32>
      %true = arith.constant true
      %owned = bufferization.dealloc (%a, %b : memref<4xf32>, memref<4xf32>) if (%true, %flag) retain (%b : memref<4xf32>)
      return %b, %owned : memref<4xf32>, i1
    }

    // Script
    %left = transform.hone.simplify_deallocs %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%flag: i1) -> (memref<4xf32>, i1) {
      %a = memref.alloc() : memref<4xf32>
      %b = memref.alloc() : memref<4xf32>
      memref.dealloc %a : memref<4xf32>
      return %b, %flag : memref<4xf32>, i1
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid. A handle to a dealloc follows the
    first dealloc that is split from it, if any. Returns the deallocs that still
    decide at run time. Fails silenceably only if regions nest too deep.
  }];
}

def Hone_LowerDeallocsOp
    : Hone_SimpleRewriteOp<"lower_deallocs", "lowerDeallocs",
                           "getRootAsScope"> {
  let summary = "Lowers `bufferization.dealloc` and `bufferization.clone`";
  let description = [{
    Lowers each `bufferization.dealloc` in `target` to comparisons of addresses
    and guarded frees, and each `bufferization.clone` to an allocation and a
    copy. It adds no helper function and no scratch memory on the heap. A clone
    may have any strided layout.

    ```mlir
    // Before
    func.func @f(%flag: i1) {
      %a = memref.alloc() : memref<4xf32>
      bufferization.dealloc (%a : memref<4xf32>) if (%flag)
      return
    }

    // Script
    %left = transform.hone.lower_deallocs %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%flag: i1) {
      %a = memref.alloc() : memref<4xf32>
      scf.if %flag {
        memref.dealloc %a : memref<4xf32>
      }
      return
    }
    ```

    #### Return modes

    Reads `target`; handles lose the ops that were lowered. Returns the clones
    that stay because their layout has free symbols. Fails silenceably only if
    regions nest too deep.
  }];
}

def Hone_DropDeadBuffersOp
    : Hone_SimpleRewriteOp<"drop_dead_buffers", "dropDeadBuffers",
                           "getRootAsScope"> {
  let summary = "Erases buffers that nothing reads";
  let description = [{
    Erases each `memref.alloc` in `target` that is only viewed, written and
    freed, along with the ops that do so. A function in `target` that loses a
    buffer also loses what `drop_dead_loop_cycles` then finds.

    ```mlir
    // Before
    func.func @f(%a: memref<4xf32>) {
      %unread = memref.alloc() : memref<4xf32>
      memref.copy %a, %unread : memref<4xf32> to memref<4xf32>
      return
    }

    // Script
    %left = transform.hone.drop_dead_buffers %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%a: memref<4xf32>) {
      return
    }
    ```

    #### Return modes

    Reads `target`; handles lose the ops that were erased. Returns the
    allocations that stay. Fails silenceably only if regions nest too deep.
  }];
}

def Hone_SinkAllocationsOp
    : Hone_SimpleRewriteOp<"sink_allocations", "sinkAllocations",
                           "getRootAsScope"> {
  let summary = "Allocates and fills a buffer just before its first use";
  let description = [{
    Moves each `memref.alloc` in `target` down its block, with its views and the
    ops that fill it. Such an op may read arguments and globals if the function
    changes none. The ops that fill an argument marked `hone.result` move too.

    ```mlir
    // Before
    func.func @f(%x: f32, %out: memref<4xf32>) {
      %b = memref.alloc() : memref<4xf32>
      linalg.fill ins(%x : f32) outs(%b : memref<4xf32>)
      vector.print %x : f32
      linalg.exp ins(%b : memref<4xf32>) outs(%out : memref<4xf32>)
      return
    }

    // Script
    %moved = transform.hone.sink_allocations %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%x: f32, %out: memref<4xf32>) {
      vector.print %x : f32
      %b = memref.alloc() : memref<4xf32>
      linalg.fill ins(%x : f32) outs(%b : memref<4xf32>)
      linalg.exp ins(%b : memref<4xf32>) outs(%out : memref<4xf32>)
      return
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid. Returns the allocations that it
    moved. Fails silenceably only if regions nest too deep.
  }];
}

def Hone_HoistAllocationsOp
    : Hone_SimpleRewriteOp<"hoist_allocations", "hoistAllocations",
                           "findBufferScope"> {
  let summary = "Moves allocations out of sequential loops";
  let description = [{
    Moves each `memref.alloc` and `memref.alloca` that is live in one iteration
    only out of the sequential loops in `target`, with its dealloc if it has one.
    One that might not have run moves only if it is small, or with a size that
    is zero for a loop without iterations. An allocation
    that `target` names leaves all that it can. None leaves a parallel loop. Pure
    ops that compute an invariant size come along if they cannot trap. A partial tile,
    whose other sizes have a constant bound such as an `affine.min`, becomes a
    view of a buffer for the whole tile.

    ```mlir
    // Before
    func.func @f(%n: index, %step: index, %a: memref<4xf32>) {
      scf.for %i = %step to %n step %step {
        %b = memref.alloc() : memref<4xf32>
        linalg.exp ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
        linalg.abs ins(%b : memref<4xf32>) outs(%a : memref<4xf32>)
      }
      return
    }

    // Script
    %moved = transform.hone.hoist_allocations %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%n: index, %step: index, %a: memref<4xf32>) {
      %b = memref.alloc() : memref<4xf32>
      scf.for %i = %step to %n step %step {
        linalg.exp ins(%a : memref<4xf32>) outs(%b : memref<4xf32>)
        linalg.abs ins(%b : memref<4xf32>) outs(%a : memref<4xf32>)
      }
      return
    }
    ```

    #### Return modes

    Reads `target`; handles lose only the deallocs that moved. Returns the
    allocations that it moved. Fails silenceably only if regions nest too deep.
  }];
}

def Hone_SwapLoopBuffersOp
    : Hone_SimpleRewriteOp<"swap_loop_buffers", "swapLoopBuffers",
                           "findBufferScope"> {
  let summary = "Gives a loop that yields a fresh buffer two that take turns";
  let description = [{
    Replaces a `memref.alloc` that its sequential loop yields, and that only the
    next iteration reads, with two buffers that swap. The loop's init is one of them
    if it is an allocation that nothing else needs. Nothing is copied. Apply it
    before the deallocs are placed.

    ```mlir
    // Before
    func.func @f(%n: index, %step: index) -> memref<4xf32> {
      %first = memref.alloc() : memref<4xf32>
      %last = scf.for %i = %step to %n step %step iter_args(%old = %first) -> memref<4xf32> {
        %new = memref.alloc() : memref<4xf32>
        linalg.exp ins(%old : memref<4xf32>) outs(%new : memref<4xf32>)
        scf.yield %new : memref<4xf32>
      }
      return %last : memref<4xf32>
    }

    // Script
    %spares = transform.hone.swap_loop_buffers %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%n: index, %step: index) -> memref<4xf32> {
      %first = memref.alloc() : memref<4xf32>
      %spare = memref.alloc() : memref<4xf32>
      %last:2 = scf.for %i = %step to %n step %step iter_args(%old = %first, %new = %spare)
          -> (memref<4xf32>, memref<4xf32>) {
        linalg.exp ins(%old : memref<4xf32>) outs(%new : memref<4xf32>)
        scf.yield %new, %old : memref<4xf32>, memref<4xf32>
      }
      return %last#0 : memref<4xf32>
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid. Returns the allocations before the
    loops. Fails silenceably only if regions nest too deep.
  }];
}

def Hone_PlanMemoryOp : Hone_RewriteOp<"plan_memory"> {
  let summary = "Packs temporaries into one arena per call graph";
  let description = [{
    Replaces the temporaries in `target` with views of one arena per memory
    space. Buffers that are not in use together share bytes; alignment is kept.
    A private function whose calls are all in `target` gets its part of the
    caller's arena as a new last argument. Dynamic sizes must have a constant
    bound, or follow from the arguments of the function. Buffers that are
    returned, escape or live into another iteration stay.

    | option | meaning |
    |---|---|
    | `storage` | `"heap"` (the default), `"stack"`, `"argument"`, `"global"`, or `"workgroup"` for the shared memory of a GPU kernel. |
    | `capacity` | The most bytes that an arena may have. Offsets are searched until they fit. |
    | `memory_space` | The only memory space to plan; `0` is the default space. |
    | `stack_limit` | An arena of at most this many bytes goes on the stack. |
    | `as_argument` | The same as `storage = "argument"`. |

    The `hone.arena` attribute of an arena argument is the alignment that it
    needs. `measure arena_bytes` gives a static size, and the generated function
    that `hone.arena_size` names computes a dynamic one. See
    [memory](memory.md#plan_memory).

    ```mlir
    // Before
    func.func @f(%x: memref<4xf32>) {
      %a = memref.alloc() : memref<4xf32>
      %b = memref.alloc() : memref<4xf32>
      linalg.exp ins(%x : memref<4xf32>) outs(%a : memref<4xf32>)
      linalg.abs ins(%x : memref<4xf32>) outs(%b : memref<4xf32>)
      linalg.add ins(%a, %b : memref<4xf32>, memref<4xf32>) outs(%x : memref<4xf32>)
      return
    }

    // Script
    %arenas = transform.hone.plan_memory %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%x: memref<4xf32>) {
      %arena = memref.alloc() {alignment = 16, hone.arena} : memref<32xi8>
      %c0 = arith.constant 0 : index
      %a = memref.view %arena[%c0][] : memref<32xi8> to memref<4xf32>
      %c16 = arith.constant 16 : index
      %b = memref.view %arena[%c16][] : memref<32xi8> to memref<4xf32>
      linalg.exp ins(%x : memref<4xf32>) outs(%a : memref<4xf32>)
      linalg.abs ins(%x : memref<4xf32>) outs(%b : memref<4xf32>)
      linalg.add ins(%a, %b : memref<4xf32>, memref<4xf32>) outs(%x : memref<4xf32>)
      memref.dealloc %arena : memref<32xi8>
      return
    }
    ```

    #### Return modes

    Reads `target`; a handle to an allocation follows its view. Returns the ops
    that allocate the arenas, or the functions that take them. Fails silenceably
    if an arena does not fit in `capacity` or has no constant bound on its size,
    or if `storage = "argument"` meets a function that is no `func.func`, or is
    used other than by `func.call`.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
      OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>:$stack_limit,
      UnitAttr:$as_argument,
      OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>:$capacity,
      OptionalAttr<AnyAttr>:$memory_space,
      OptionalAttr<StrAttr>:$storage);
  let results = (outs TransformHandleTypeInterface:$result);
  let hasVerifier = 1;
}

def Hone_GetBufferOriginsOp : Hone_QueryOp<"get_buffer_origins"> {
  let summary = "Finds where buffers come from";
  let description = [{
    Follows each value of `buffer` back through views, selects, branches, loops
    and calls that return their operands. It ends at allocations, globals,
    function arguments, and values whose origin is unknown.

    ```mlir
    // Payload
    func.func @f(%flag: i1) {
      %a = memref.alloc() : memref<4xf32>  // expected-remark {{origin}}
      %b = memref.alloc() : memref<4xf32>  // expected-remark {{origin}}
      %pick = arith.select %flag, %a, %b : memref<4xf32>
      %view = memref.cast %pick : memref<4xf32> to memref<?xf32>
      return
    }

    // Script
    %cast = transform.structured.match ops{["memref.cast"]} in %root : (!transform.any_op) -> !transform.any_op
    %view = transform.get_result %cast[0] : (!transform.any_op) -> !transform.any_value
    %origins = transform.hone.get_buffer_origins %view : (!transform.any_value) -> !transform.any_value
    %ops = transform.get_defining_op %origins : (!transform.any_value) -> !transform.any_op
    transform.debug.emit_remark_at %ops, "origin" : !transform.any_op
    ```

    #### Return modes

    Reads `buffer`. Returns each origin once. Fails silenceably if a value is
    not a memref.
  }];
  let arguments = (ins TransformValueHandleTypeInterface:$buffer);
  let results = (outs TransformValueHandleTypeInterface:$origins);
  let assemblyFormat =
      "$buffer attr-dict `:` functional-type(operands, results)";
}

def Hone_CompareAllocationsOp : Hone_QueryOp<"compare_allocations"> {
  let summary = "Tells whether two buffers are one allocation";
  let description = [{
    Answers `"same"`, `"different"` or `"unknown"` for each pair of values at
    the same position of `lhs` and `rhs`. A handle with one value is compared
    with all values of the other. Disjoint views of one allocation are the same.

    ```mlir
    // Payload
    func.func @f(%n: index, %step: index) -> memref<4xf32> {
      %first = memref.alloc() : memref<4xf32>
      %last = scf.for %i = %step to %n step %step iter_args(%old = %first) -> memref<4xf32> {
        %new = memref.alloc() : memref<4xf32>
        linalg.exp ins(%old : memref<4xf32>) outs(%new : memref<4xf32>)
        scf.yield %new : memref<4xf32>
      }
      return %last : memref<4xf32>
    }

    // Script
    %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
    %old = transform.get_operand %exp[0] : (!transform.any_op) -> !transform.any_value
    %new = transform.get_operand %exp[1] : (!transform.any_op) -> !transform.any_value
    %answer = transform.hone.compare_allocations %old, %new
        : (!transform.any_value, !transform.any_value) -> !transform.any_param
    // expected-remark @below {{different}}
    transform.debug.emit_param_as_remark %answer : !transform.any_param
    ```

    #### Return modes

    Reads both handles. Fails silenceably if a value is not a memref, or if the
    values cannot be paired.
  }];
  let arguments = (ins TransformValueHandleTypeInterface:$lhs,
                       TransformValueHandleTypeInterface:$rhs);
  let results = (outs TransformParamTypeInterface:$answer);
  let assemblyFormat =
      "$lhs `,` $rhs attr-dict `:` functional-type(operands, results)";
}

def Hone_EliminateCopiesOp
    : Hone_SimpleRewriteOp<"eliminate_copies", "eliminateCopies",
                           "findControlFlowScope"> {
  let summary = "Eliminates staging copies and forwards stores";
  let description = [{
    Eliminates the copies of memrefs in `target` that only stage data. Readers of
    a temporary read its source instead, if that cannot change meanwhile. Writers
    of a temporary write its destination instead, if nothing else can access that
    meanwhile. A load of a scalar or a vector becomes the value that was stored,
    and a store that is overwritten before any read is erased.

    A copy into another memory space or layout remains, and so does one into an
    allocation that is marked `hone.promoted`. `bufferize` marks those that a
    schedule asked for. Two arguments may overlap unless one is marked
    `hone.distinct`.

    ```mlir
    // Before
    func.func @f(%x: f32, %out: memref<4xf32>) {
      %temporary = memref.alloc() : memref<4xf32>
      linalg.fill ins(%x : f32) outs(%temporary : memref<4xf32>)
      memref.copy %temporary, %out : memref<4xf32> to memref<4xf32>
      return
    }

    // Script
    %remaining = transform.hone.eliminate_copies %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%x: f32, %out: memref<4xf32>) {
      linalg.fill ins(%x : f32) outs(%out : memref<4xf32>)
      return
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid. Returns the copies that remain. Fails
    silenceably only if regions nest too deep.
  }];
}

def Hone_LowerCopiesOp
    : Hone_SimpleRewriteOp<"lower_copies", "lowerCopies",
                           "getRootAsScope"> {
  let summary = "Lowers copies without the runtime library";
  let description = [{
    Rewrites each `memref.copy` in `target` that MLIR would lower to a call of
    `memrefCopy`, which copies element by element and knows no size. Loops then
    copy each static, contiguous part with `memcpy`, or else each element. Only a
    copy between two buffers of unknown rank remains, with a remark.

    ```mlir
    // Before
    func.func @f(%from: memref<?xf32, strided<[2]>>, %to: memref<?xf32>) {
      memref.copy %from, %to : memref<?xf32, strided<[2]>> to memref<?xf32>
      return
    }

    // Script
    transform.hone.lower_copies %root : !transform.any_op

    // After
    func.func @f(%from: memref<?xf32, strided<[2]>>, %to: memref<?xf32>) {
      %dimension = arith.constant 0 : index
      %size = memref.dim %from, %dimension : memref<?xf32, strided<[2]>>
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      scf.for %i = %c0 to %size step %c1 {
        %element = memref.load %from[%i] : memref<?xf32, strided<[2]>>
        memref.store %element, %to[%i] : memref<?xf32>
      }
      return
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid, and one to a copy follows its
    outermost loop. Fails silenceably only if regions nest too deep.
  }];
  let results = (outs);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

def Hone_PromoteToStackOp
    : Hone_RewriteOp<"promote_to_stack"> {
  let summary = "Moves small temporaries to the stack";
  let description = [{
    Turns the temporaries in `target` of at most `max_buffer_bytes` into
    `memref.alloca` ops, and erases their deallocs. A partial tile gets the bytes
    of a full one. The stack of a function and its callees stays within
    `max_frame_bytes`; buffers in deeper loops come first, and then smaller ones.

    The stack never grows with a trip count or a recursion depth. A buffer goes to
    the start of its function, which must not be recursive, or of its parallel
    loop. There `llvm.intr.stackrestore` frees it after each iteration, so the
    result is for LLVM alone.

    ```mlir
    // Before
    func.func @f(%x: f32, %i: index) -> f32 {
      %buffer = memref.alloc() : memref<4xf32>
      linalg.fill ins(%x : f32) outs(%buffer : memref<4xf32>)
      %y = memref.load %buffer[%i] : memref<4xf32>
      memref.dealloc %buffer : memref<4xf32>
      return %y : f32
    }

    // Script
    %allocas = transform.hone.promote_to_stack %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%x: f32, %i: index) -> f32 {
      %buffer = memref.alloca() {alignment = 16} : memref<4xf32>
      linalg.fill ins(%x : f32) outs(%buffer : memref<4xf32>)
      %y = memref.load %buffer[%i] : memref<4xf32>
      return %y : f32
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid, and one to an allocation follows it.
    Returns the new `memref.alloca` ops. Fails silenceably only if regions nest
    too deep.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
      DefaultValuedOptionalAttr<Hone_ByteCount, "65536">:$max_buffer_bytes,
      DefaultValuedOptionalAttr<Hone_ByteCount, "262144">:$max_frame_bytes);
  let results = (outs TransformHandleTypeInterface:$allocas);
}

def Hone_AssumeDistinctBuffersOp
    : Hone_SimpleRewriteOp<"assume_distinct_buffers", "assumeDistinctBuffers",
                           "getRootAsScope"> {
  let summary = "Tells LLVM which buffers are distinct";
  let description = [{
    Adds a `memref.distinct_objects` for each pair of arguments of a function in
    `target` that are distinct, and of which one is written. Every call in the
    module must pass separate allocations. For a public function, one of the two
    must also be marked `hone.distinct`.

    Bufferization loses what the ABI says of tensors, so apply this op before it
    too. It then marks the tensor arguments of public functions, and their memref
    arguments if a `restrict` covers each. A function that still takes tensors
    gets no assumption yet.

    LLVM cannot be told that views of one arena are distinct. The parts of an
    arena that share no byte become allocations of their own.

    ```mlir
    // Before
    func.func @f(%in: memref<4xf32> {hone.distinct}, %out: memref<4xf32>) {
      linalg.exp ins(%in : memref<4xf32>) outs(%out : memref<4xf32>)
      return
    }

    // Script
    transform.hone.assume_distinct_buffers %root : !transform.any_op

    // After
    func.func @f(%in: memref<4xf32> {hone.distinct}, %out: memref<4xf32>) {
      %distinct:2 = memref.distinct_objects %in, %out : memref<4xf32>, memref<4xf32>
      linalg.exp ins(%distinct#0 : memref<4xf32>) outs(%distinct#1 : memref<4xf32>)
      return
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid. Fails silenceably only if regions nest
    too deep.
  }];
  let results = (outs);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

#endif // HONE_TRANSFORMOPS_BUFFEROPS_TD
