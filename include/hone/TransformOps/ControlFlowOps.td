//===- ControlFlowOps.td - Loops and blocks ----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMOPS_CONTROLFLOWOPS_TD
#define HONE_TRANSFORMOPS_CONTROLFLOWOPS_TD

include "hone/TransformOps/HoneBase.td"

def Hone_DropDeadLoopCyclesOp : Hone_RewriteOp<"drop_dead_loop_cycles"> {
  let summary = "Drops carried values that are unneeded, constant or repeated";
  let description = [{
    Assumes that nothing in the target is needed, marks what effects, exit tests
    and uses outside the target need, and removes the rest: carried values, the
    ops that compute them, and whole loops. Also drops carried values that never
    change or always equal another one.

    Covers the loops, conditionals and reductions of the SCF and Affine
    dialects, block arguments, and every op that implements
    `hone::CarriedValuesOpInterface`. The values of other ops stay.

    If the target is a module, this extends through the calls of its private
    functions: arguments and results that nothing needs go, and so does a result
    that is always an argument.

    ```mlir
    // Before
    func.func @f(%n: index, %step: index, %x: i32) -> i32 {
      %r:2 = scf.for %i = %step to %n step %step iter_args(%sum = %x, %product = %x) -> (i32, i32) {
        %s = arith.addi %sum, %x : i32
        %p = arith.muli %product, %s : i32
        scf.yield %s, %p : i32, i32
      }
      return %r#0 : i32
    }

    // Script
    transform.hone.drop_dead_loop_cycles %root : !transform.any_op

    // After
    func.func @f(%n: index, %step: index, %x: i32) -> i32 {
      %r = scf.for %i = %step to %n step %step iter_args(%sum = %x) -> (i32) {
        %s = arith.addi %sum, %x : i32
        scf.yield %s : i32
      }
      return %r : i32
    }
    ```

    #### Return modes

    Reads the handle; all handles stay valid. They follow a rebuilt op and a
    replaced value, and lose what is erased. Fails silenceably, before any edit,
    if a target has no regions or regions nest too deeply.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

def Hone_MergeBlocksOp : Hone_RewriteOp<"merge_blocks"> {
  let summary = "Merges blocks that differ only in operands";
  let description = [{
    Merges equal blocks, and whole chains and cycles of them, passing the
    operands that differ as block arguments. A merge must save more ops than it
    adds arguments. Drops block arguments that are unused, repeated, or only
    ever receive one value, and branches whose edges are all the same.

    Tokens, immediates, pointers of lifetime markers, landingpad clauses, affine
    dimensions and symbols, and the constant operands of unknown ops never
    become arguments. Convergent ops and barriers are never merged.

    - `max_new_arguments`: no block gains more arguments than this.
    - `keep_constants`: no constant operand becomes an argument.
    - `exclude_ops`: blocks that hold an op of one of these names stay apart.
    - `exclude_types`: no new argument has one of these types.

    ```mlir
    // Before
    func.func @f(%c: i1, %a: i32, %b: i32) {
      cf.cond_br %c, ^left, ^right
    ^left:
      vector.print %a : i32
      return
    ^right:
      vector.print %b : i32
      return
    }

    // Script
    transform.hone.merge_blocks %root : !transform.any_op

    // After
    func.func @f(%c: i1, %a: i32, %b: i32) {
      cf.cond_br %c, ^both(%a : i32), ^both(%b : i32)
    ^both(%x: i32):
      vector.print %x : i32
      return
    }
    ```

    #### Return modes

    Reads the handle; all handles stay valid. Handles to the ops and values of a
    merged block name those of the block that stays. Fails silenceably, before
    any edit, if a target has no regions or regions nest too deeply.
  }];
  let arguments = (ins
      TransformHandleTypeInterface:$target,
      DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntNonNegative]>,
                                "8">:$max_new_arguments,
      UnitAttr:$keep_constants,
      OptionalAttr<StrArrayAttr>:$exclude_ops,
      OptionalAttr<TypeArrayAttr>:$exclude_types);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

#endif // HONE_TRANSFORMOPS_CONTROLFLOWOPS_TD
