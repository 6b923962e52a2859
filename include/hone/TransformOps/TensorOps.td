//===- TensorOps.td - Rewrites of tensor IR ----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMOPS_TENSOROPS_TD
#define HONE_TRANSFORMOPS_TENSOROPS_TD

include "hone/TransformOps/HoneBase.td"
include "mlir/Dialect/Bufferization/IR/BufferizationEnums.td"

def Hone_BufferizeOp : Hone_RewriteOp<"bufferize"> {
  let summary = "Converts tensors to buffers, in place wherever that is safe";
  let description = [{
    Converts the tensors in `target` to buffers. On a module it also converts
    signatures and calls. On a function, a loop or a single op it converts that
    alone, with `to_buffer` and `to_tensor` at the edges. It frees nothing.

    A write reuses the buffer of its destination unless that would change a
    tensor that is still read. Before it copies, the op tries to move the read
    above the write, to repeat a fill, or to copy a smaller tensor instead.

    ```mlir
    // Before
    func.func @f(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
      %u = tensor.insert %x into %t[%i] : tensor<4xf32>
      return %u : tensor<4xf32>
    }

    // Script
    %allocs, %copies = transform.hone.bufferize %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)

    // After
    func.func @f(%t: memref<4xf32>, %x: f32, %i: index) -> memref<4xf32> {
      memref.store %x, %t[%i] : memref<4xf32>
      return %t : memref<4xf32>
    }
    ```

    | option | meaning |
    |---|---|
    | `layout{...}` | `IdentityLayoutMap`, `FullyDynamicLayoutMap` or `InferLayoutMap` for all signatures. By default they have identity layouts, but private functions take the layouts of their callers. |
    | `bufferize_function_boundaries` | Convert signatures and calls. By default true for a module, and false for a function. |
    | `allow_unknown_ops` | Ops without a bufferization model keep their tensors. |
    | `memcpy_op` | `"memref.copy"` or `"linalg.copy"`. |
    | `alignment` | Of allocations and constants, in bytes; 0 for none. |
    | `default_memory_space` | Of the buffers, arguments and constants for which the program names none. |
    | `use_encoding_for_memory_space` | The encoding of a tensor, where it has one, is its memory space. |
    | `test_analysis_only` | Only mark operands, with `__inplace_operands_attr__`. |
    | `allow_return_allocs_from_loops` | Accepted; loops may always do so. |

    #### Return modes

    Reads `target`, and returns the allocations and the copies that it created.
    Handles follow ops that keep their name, such as loops, calls and linalg
    ops; handles to tensors name their buffers. Fails silenceably, before any
    edit, at an op that it cannot convert.
  }];
  let arguments = (ins
    TransformHandleTypeInterface:$target,
    OptionalAttr<LayoutMapOption>:$function_boundary_type_conversion,
    OptionalAttr<BoolAttr>:$bufferize_function_boundaries,
    DefaultValuedAttr<BoolAttr, "false">:$allow_unknown_ops,
    DefaultValuedAttr<BoolAttr, "false">:$test_analysis_only,
    DefaultValuedAttr<BoolAttr, "true">:$allow_return_allocs_from_loops,
    DefaultValuedAttr<StrAttr, "\"memref.copy\"">:$memcpy_op,
    DefaultValuedAttr<I64Attr, "64">:$alignment,
    OptionalAttr<AnyAttr>:$default_memory_space,
    DefaultValuedAttr<BoolAttr, "false">:$use_encoding_for_memory_space);
  let results = (outs TransformHandleTypeInterface:$allocs,
                      TransformHandleTypeInterface:$copies);
  let assemblyFormat = [{
    (`layout` `{` $function_boundary_type_conversion^ `}`)? $target attr-dict
    `:` functional-type(operands, results)
  }];
  let hasVerifier = 1;
}

def Hone_EliminateEmptyTensorsOp
    : Hone_SimpleRewriteOp<"eliminate_empty_tensors", "eliminateEmptyTensors",
                           "findTensorScope"> {
  let summary = "Computes each result where it will live";
  let description = [{
    Replaces uses of `tensor.empty` by a better destination, deciding each use
    on its own:

    - the slice that the result is inserted into, also through reshapes, casts,
      loops, conditionals, `tensor.concat`, `tensor.pad` and private functions;
    - an input of an elementwise op that dies there;
    - in a loop, the carried tensor that dies there.

    Ops that share a fill or a splat constant as their init each get a fill of
    their own. Pure producers of a destination and its offsets move up where
    they come too late. An argument of a function never becomes a new
    destination, unless a loop carries it and it is marked
    `bufferization.writable = true`.

    `target` may hold scopes, `tensor.empty` ops, insertions, or the ops that
    write to an empty.

    ```mlir
    // Before
    func.func @f(%x: tensor<4xf32>, %dest: tensor<8xf32>) -> tensor<8xf32> {
      %empty = tensor.empty() : tensor<4xf32>
      %tile = linalg.exp ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
      %all = tensor.insert_slice %tile into %dest[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
      return %all : tensor<8xf32>
    }

    // Script
    %left = transform.hone.eliminate_empty_tensors %root : (!transform.any_op) -> !transform.any_op

    // After
    func.func @f(%x: tensor<4xf32>, %dest: tensor<8xf32>) -> tensor<8xf32> {
      %slice = tensor.extract_slice %dest[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
      %tile = linalg.exp ins(%x : tensor<4xf32>) outs(%slice : tensor<4xf32>) -> tensor<4xf32>
      %all = tensor.insert_slice %tile into %dest[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
      return %all : tensor<8xf32>
    }
    ```

    #### Return modes

    Reads `target`, and returns the `tensor.empty` ops that remain in it. Fails
    silenceably, before any edit, if a target has neither tensors nor regions.
  }];
}

def Hone_PrepareTensorsOp
    : Hone_SimpleRewriteOp<"prepare_tensors", "prepareTensors",
                           "getRootAsScope"> {
  let summary = "Gives destinations to the tensor ops that lack a model";
  let description = [{
    Rewrites elementwise `arith` and `math` ops on tensors, `tensor.generate`,
    `linalg.pack` and `linalg.unpack` into ops that have destinations, and that
    `bufferize` takes. In the same pass it

    - folds slices, casts and extractions;
    - folds a `linalg.transpose` into the one matmul that uses it, unless that
      has been tiled;
    - gives distant users of one `tensor.empty` each their own;
    - turns a concat of updated slices of one tensor, in their original order,
      into insertions into that tensor;
    - moves stores to the `to_buffer` of a tensor below the reads of that tensor;
    - turns `ml_program.global_load_const` of a tensor into `global_load`;
    - lets a `linalg.generic` write a result twice if a public function returns
      it twice, which saves the copy that the ABI would need.

    ```mlir
    // Before
    func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
      %y = math.exp %x : tensor<4xf32>
      return %y : tensor<4xf32>
    }

    // Script
    transform.hone.prepare_tensors %root : !transform.any_op

    // After
    #each = affine_map<(i) -> (i)>
    func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
      %empty = tensor.empty() : tensor<4xf32>
      %y = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
          ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) {
      ^bb0(%in: f32, %out: f32):
        %exp = math.exp %in : f32
        linalg.yield %exp : f32
      } -> tensor<4xf32>
      return %y : tensor<4xf32>
    }
    ```

    #### Return modes

    Reads `target`. A handle to an elementwise op names its scalar form
    afterwards. Always succeeds.
  }];
  let results = (outs);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

def Hone_GetDefinitionsOp : Hone_QueryOp<"get_definitions"> {
  let summary = "Finds the values that define the contents of tensors";
  let description = [{
    Follows each tensor back through slices, reshapes, selects, branches and
    loops to the values that give it its contents: results of ops that write,
    and arguments. A `tensor.empty` defines nothing.

    ```mlir
    // Payload
    func.func @f(%x: f32, %flag: i1) {
      %empty = tensor.empty() : tensor<4xf32>
      %splat = tensor.splat %x : tensor<4xf32>  // expected-remark {{definition}}
      %pick = arith.select %flag, %splat, %empty : tensor<4xf32>
      return
    }

    // Script
    %select = transform.structured.match ops{["arith.select"]} in %root : (!transform.any_op) -> !transform.any_op
    %pick = transform.get_result %select[0] : (!transform.any_op) -> !transform.any_value
    %definitions = transform.hone.get_definitions %pick : (!transform.any_value) -> !transform.any_value
    %ops = transform.get_defining_op %definitions : (!transform.any_value) -> !transform.any_op
    transform.debug.emit_remark_at %ops, "definition" : !transform.any_op
    ```

    #### Return modes

    Reads `tensors`, and returns the definitions of all of them, each once.
    Fails silenceably if a value is not a tensor.
  }];
  let arguments = (ins TransformValueHandleTypeInterface:$tensors);
  let results = (outs TransformValueHandleTypeInterface:$definitions);
  let assemblyFormat =
      "$tensors attr-dict `:` functional-type(operands, results)";
}

def Hone_MoveDefinitionsOp : Hone_RewriteOp<"move_definitions"> {
  let summary = "Moves the pure producers of values above an op";
  let description = [{
    Makes every value of `values` available before the one op of `point`, by
    moving its definition up, along with the definitions that it needs. Either
    all values become available, or nothing moves.

    Only ops without memory effects move. An op that may trap or not return
    moves only if it would have run anyway: in its own block, and not above an
    op with effects.

    ```mlir
    // Before
    func.func @f(%x: f32, %i: index) -> (tensor<4xf32>, index) {
      %tile = tensor.splat %x : tensor<4xf32>
      %offset = arith.muli %i, %i : index
      return %tile, %offset : tensor<4xf32>, index
    }

    // Script
    %splat = transform.structured.match ops{["tensor.splat"]} in %root : (!transform.any_op) -> !transform.any_op
    %product = transform.structured.match ops{["arith.muli"]} in %root : (!transform.any_op) -> !transform.any_op
    %offset = transform.get_result %product[0] : (!transform.any_op) -> !transform.any_value
    transform.hone.move_definitions %offset before %splat : !transform.any_value, !transform.any_op

    // After
    func.func @f(%x: f32, %i: index) -> (tensor<4xf32>, index) {
      %offset = arith.muli %i, %i : index
      %tile = tensor.splat %x : tensor<4xf32>
      return %tile, %offset : tensor<4xf32>, index
    }
    ```

    #### Return modes

    Reads both handles; all handles stay valid. Fails silenceably, with a note
    at the op in the way, if `point` does not hold exactly one op or a
    definition cannot move.
  }];
  let arguments = (ins TransformValueHandleTypeInterface:$values,
                       TransformHandleTypeInterface:$point);
  let assemblyFormat = [{
    $values `before` $point attr-dict `:` type($values) `,` type($point)
  }];
}

def Hone_FoldDataMovementOp
    : Hone_SimpleRewriteOp<"fold_data_movement", "foldDataMovement",
                           "findControlFlowScope"> {
  let summary = "Reads transposed, broadcast and copied tensors in place";
  let description = [{
    Lets linalg ops read the source of a transpose, a broadcast or a copy
    through their indexing maps, in any spelling of that op, and also through
    unit reshapes and a slice. That op, or all its readers, must be in `target`.
    A named reader keeps its name if it can have the new map, and otherwise
    becomes a `linalg.generic`.

    The op remains if any use cannot be folded, or if a reader would be slower:
    one that reads elements repeatedly gets no larger stride in its innermost
    loop, and keeps a packed operand. A `linalg.pack`, a pad, a copy into a
    `bufferization.alloc_tensor` and one from another memory space remain too.

    ```mlir
    // Before
    func.func @f(%a: tensor<4x8xf32>, %w: tensor<2x8xf32>, %c: tensor<4x2xf32>) -> tensor<4x2xf32> {
      %empty = tensor.empty() : tensor<8x2xf32>
      %b = linalg.transpose ins(%w : tensor<2x8xf32>) outs(%empty : tensor<8x2xf32>) permutation = [1, 0]
      %r = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x2xf32>) outs(%c : tensor<4x2xf32>) -> tensor<4x2xf32>
      return %r : tensor<4x2xf32>
    }

    // Script
    transform.hone.fold_data_movement %root : !transform.any_op

    // After
    func.func @f(%a: tensor<4x8xf32>, %w: tensor<2x8xf32>, %c: tensor<4x2xf32>) -> tensor<4x2xf32> {
      %r = linalg.matmul
          indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
          ins(%a, %w : tensor<4x8xf32>, tensor<2x8xf32>) outs(%c : tensor<4x2xf32>) -> tensor<4x2xf32>
      return %r : tensor<4x2xf32>
    }
    ```

    #### Return modes

    Reads `target`; all handles stay valid, also to a reader that becomes a
    `linalg.generic`. Fails silenceably only if regions nest too deep.
  }];
  let results = (outs);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

def Hone_ConvertResultsToArgumentsOp
    : Hone_RewriteOp<"convert_results_to_arguments"> {
  let summary = "Lets callers provide the buffers of results";
  let description = [{
    Changes the ABI of the functions in `target`, and updates all their calls. Each
    tensor result goes to an argument:

    | result | argument |
    |---|---|
    | An argument | That argument, which is no longer written. |
    | An argument that `bufferize` would update in place | That argument, which becomes a memref. |
    | The first with the type and sizes of one of `donated_arguments` | That argument, which becomes a memref. |
    | Any other | A new memref at the end, marked `hone.result`. |

    The later rewrites compute the result there. Callers must pass buffers that
    overlap no other argument for all that are written. The function's attribute
    `hone.result_arguments` has the argument index of each former result, or -1 if
    that is still a result.

    Dynamic sizes must follow from the arguments. For a public function,
    `hone.result_sizes` names a new function that takes the former arguments and
    returns the dynamic sizes of all new arguments, in order. A result whose sizes
    depend on computed data stays, with a remark. So do scalars. A buffer result is
    converted if it is an argument, or one allocation of a static size.

    `donated_arguments` applies to the functions that `target` names, and to the
    public functions of a module. With `entry_points_only`, private functions stay
    as they are. Bufferize before running `-cse` or `-canonicalize` on callers: those
    take the `bufferization.to_buffer` of an updated argument for a pure op.

    ```mlir
    // Before
    func.func @f(%cache: tensor<8xf32>, %x: tensor<4xf32>) -> (tensor<8xf32>, tensor<4xf32>) {
      %new = tensor.insert_slice %x into %cache[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
      %y = math.exp %x : tensor<4xf32>
      return %new, %y : tensor<8xf32>, tensor<4xf32>
    }

    // Script
    transform.hone.convert_results_to_arguments %root : !transform.any_op

    // After
    func.func @f(%buffer: memref<8xf32> {hone.distinct}, %x: tensor<4xf32>,
        %out: memref<4xf32> {hone.distinct, hone.result = 1 : i64})
        attributes {hone.result_arguments = array<i64: 0, 2>} {
      %cache = bufferization.to_tensor %buffer restrict writable : memref<8xf32> to tensor<8xf32>
      %new = tensor.insert_slice %x into %cache[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
      %y = math.exp %x : tensor<4xf32>
      bufferization.materialize_in_destination %y in restrict writable %out : (tensor<4xf32>, memref<4xf32>) -> ()
      bufferization.materialize_in_destination %new in writable %buffer : (tensor<8xf32>, memref<8xf32>) -> ()
      return
    }
    ```

    #### Return modes

    Reads `target`. A handle to a call follows it. Fails silenceably, before any
    edit, if a target is neither a `func.func` nor a module, if a named function has
    no body or has its address taken, or if a donated argument is not a writable
    tensor.
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
                       DefaultValuedOptionalAttr<I64ArrayAttr, "{}">:$donated_arguments,
                       UnitAttr:$entry_points_only);
  let assemblyFormat = "$target attr-dict `:` type($target)";
}

#endif // HONE_TRANSFORMOPS_TENSOROPS_TD
