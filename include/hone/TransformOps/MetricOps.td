//===- MetricOps.td - Ops that assert ----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMOPS_METRICOPS_TD
#define HONE_TRANSFORMOPS_METRICOPS_TD

include "hone/TransformOps/HoneBase.td"

def Hone_Limit : OptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>>;

def Hone_MeasureOp : Hone_QueryOp<"measure"> {
  let summary = "Returns a metric of buffer IR";
  let description = [{
    Measures one metric over all of `target`. These count ops and sizes:

    | metric | is |
    |---|---|
    | `allocs`, `allocs_in_loops` | Heap allocations. |
    | `copies` | `memref.copy`, `linalg.copy` and clones. |
    | `alias_checks` | Addresses that are taken. |
    | `carried_values` | Iter_args, and arguments of blocks that branches enter. |
    | `arena_bytes` | The size of the arenas of `plan_memory`. |
    | `peak_bytes` | The most bytes that the allocations and call results of one function hold at once. A buffer without a dealloc is held to the end. |

    These count executions, for one run of `target` with its callees. A module
    stands for its functions that it does not call itself.

    | metric | is |
    |---|---|
    | `copied_bytes` | Bytes that copies write: also transposes, broadcasts, identity generics, packs, DMAs and stores of a loaded value. |
    | `allocated_bytes`, `alloc_calls` | Bytes and number of heap allocations. |
    | `stack_bytes` | The most bytes of `memref.alloca` along a chain of calls. |

    They are upper bounds where a branch or a partial tile varies; with `exact`,
    that is a failure. They leave out what external functions do.

    With `memory_space`, only buffers in that space count, and copies into it.

    ```mlir
    // Payload
    func.func @f() {
      %a = memref.alloc() : memref<4xf32>
      %b = memref.alloc() : memref<8xf32>
      return
    }

    // Script
    %peak = transform.hone.measure peak_bytes in %root : (!transform.any_op) -> !transform.param<i64>
    // expected-remark @below {{48}}
    transform.debug.emit_param_as_remark %peak : !transform.param<i64>
    ```

    #### Return modes

    Reads `target`. Returns one integer. Fails silenceably, with a note at the
    op, if a size or a trip count that the metric needs has no constant bound.
  }];
  let arguments = (ins StrAttr:$figure, TransformHandleTypeInterface:$target,
      OptionalAttr<AnyAttr>:$memory_space, UnitAttr:$exact);
  let results = (outs TransformParamTypeInterface:$result);
  let assemblyFormat = [{
    custom<KeywordAttr>($figure) `in` $target attr-dict `:`
    functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

// An op that only reads and has no result would be erased as dead.
def Hone_ExpectAtMostOp : Hone_Op<"expect_at_most", [{
    transform::onlyReadsPayload(effects);
    effects.emplace_back(MemoryEffects::Write::get());
  }], []> {
  let summary = "Fails if a metric exceeds its limit, and says why";
  let description = [{
    Compares metrics of `target`, as `measure` defines them, with limits. They
    are metrics of buffer IR, so check them after `bufferize`.

    Each op that counts towards a broken budget gets a note, with the reason
    that an earlier Hone op of the same script had for leaving it. For a copy,
    further notes point at the write and the later read that forced it.

    Inside `transform.alternatives`, a broken budget selects the next schedule.

    A limit is an attribute, or a parameter with one integer, as in
    `%target [peak_bytes = %limit : !transform.param<i64>]`. With `memory_space`,
    all limits are for that space.

    ```mlir
    // Payload
    func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
      // expected-note @below {{'tensor.insert' would overwrite a tensor that 'func.return' still reads}}
      // expected-note @below {{the write}}
      %u = tensor.insert %x into %t[%i] : tensor<4xf32>
      // expected-note @below {{the later read}}
      return %t, %u : tensor<4xf32>, tensor<4xf32>
    }

    // Script
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // expected-error @below {{expected at most 0 copies, but found 1}}
    transform.hone.expect_at_most %root {copies = 0, allocs_in_loops = 0} : !transform.any_op
    ```

    #### Return modes

    Reads `target`. Fails silenceably, with one error for each broken budget.
    A budget is also broken if its metric is not known.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
      Hone_Limit:$allocs,
      Hone_Limit:$allocs_in_loops,
      Hone_Limit:$copies,
      Hone_Limit:$alias_checks,
      Hone_Limit:$peak_bytes,
      Hone_Limit:$carried_values,
      Hone_Limit:$arena_bytes,
      Hone_Limit:$copied_bytes,
      Hone_Limit:$allocated_bytes,
      Hone_Limit:$alloc_calls,
      Hone_Limit:$stack_bytes,
      OptionalAttr<AnyAttr>:$memory_space,
      Variadic<TransformParamTypeInterface>:$limits,
      OptionalAttr<StrArrayAttr>:$limit_names);
  let assemblyFormat = [{
    $target (`[` custom<Limits>($limits, type($limits), $limit_names)^ `]`)?
    attr-dict `:` type($target)
  }];
  let hasVerifier = 1;
}

#endif // HONE_TRANSFORMOPS_METRICOPS_TD
