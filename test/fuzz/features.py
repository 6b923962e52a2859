"""The weight of each statement, and the optional features, of which a program enables a few."""

from __future__ import annotations

from dataclasses import dataclass, field

from buffers import (
    emit_conditional_deallocs,
    emit_load_or_store,
    emit_random_buffer,
    emit_random_fill,
    emit_realloc_loop,
    emit_subview,
    emit_temporary,
)
from builder import Statement
from calls import emit_random_call
from cfg import emit_cf_conditional, emit_cf_loop, emit_cf_triangle, emit_irreducible_cfg
from concurrency import emit_async_buffer_copy, emit_async_tensor_read, emit_workgroup_exchange
from control import (
    emit_conditional,
    emit_execute_region,
    emit_for_loop,
    emit_index_switch,
    emit_parallel_sums,
    emit_while_loop,
    emit_while_without_inits,
    require_cfg,
    require_depth,
)
from escapes import (
    emit_address_comparison,
    emit_external_capture,
    emit_external_memref_result,
    emit_external_tensor_result,
    emit_pointer_accesses,
    emit_table,
)
from guards import (
    emit_bounded_allocation,
    emit_guarded_allocation,
    emit_guarded_division,
    emit_guarded_extract,
    emit_guarded_insertion,
    emit_guarded_slice_size,
)
from interop import (
    emit_buffer_snapshot,
    emit_global_access,
    emit_materialization,
    emit_tensor_deallocation,
    emit_tensor_view,
)
from layouts import emit_dynamic_reshape, emit_gather, emit_unranked_loop
from movement import (
    emit_moved_matmul,
    emit_moved_operand,
    emit_shared_tensor_call,
    emit_update_from_init,
)
from ownership import (
    emit_affine_stencil,
    emit_buffer_reduction,
    emit_byte_views,
    emit_callee_realloc,
    emit_conditional_clone,
    emit_global_or_allocation,
    emit_long_alloca_loop,
    emit_prefetch,
    emit_stack_buffer,
)
from reshapes import emit_concat, emit_concat_loop, emit_pad, emit_reshape, emit_shape_cast
from scalars import emit_arithmetic, emit_index_conversion, emit_random_print, emit_random_select
from staging import (
    emit_affine_store_and_load,
    emit_aliasing_call,
    emit_parallel_temporary,
    emit_staged_read,
    emit_staged_write,
    emit_store_and_load,
    emit_vector_store_and_load,
)
from subsets import (
    emit_accumulation,
    emit_forall,
    emit_insert_chain,
    emit_slice_read,
    emit_slice_update,
    emit_slice_write,
    emit_tiled_loop,
    emit_transfer,
)
from tensors import (
    emit_element_read,
    emit_element_write,
    emit_matmul,
    emit_random_computation,
    emit_random_tensor,
    emit_reduction,
    emit_two_outputs,
)

SCALAR_STATEMENTS: dict[Statement, float] = {
    emit_arithmetic: 3,
    emit_index_conversion: 1,
    emit_random_select: 1.5,
    emit_random_print: 3,
}
STRUCTURED_STATEMENTS: dict[Statement, float] = {
    require_depth(emit_for_loop): 4,
    require_depth(emit_while_loop): 1,
    require_depth(emit_conditional): 2,
    require_depth(emit_index_switch): 0.5,
    require_depth(emit_execute_region): 0.4,
    require_depth(emit_random_call): 1.5,
    emit_parallel_sums: 0.2,
}
UNSTRUCTURED_STATEMENTS: dict[Statement, float] = {
    require_cfg(emit_cf_conditional): 3,
    require_cfg(emit_cf_triangle): 1,
    require_cfg(emit_cf_loop): 2,
    require_cfg(emit_irreducible_cfg): 1,
}
TENSOR_STATEMENTS: dict[Statement, float] = {
    emit_random_computation: 6,
    emit_random_tensor: 1.5,
    emit_two_outputs: 0.5,
    emit_matmul: 0.7,
    emit_reduction: 0.4,
    emit_element_read: 2,
    emit_element_write: 2.5,
    emit_slice_read: 2.5,
    emit_slice_write: 3,
    emit_slice_update: 4,
    emit_insert_chain: 1,
    require_depth(emit_tiled_loop): 1.5,
    require_depth(emit_forall): 1,
    emit_transfer: 1.5,
    emit_concat: 0.8,
    emit_pad: 0.8,
    emit_reshape: 1.2,
    emit_shape_cast: 0.6,
    require_depth(emit_concat_loop): 0.2,
    emit_materialization: 0.7,
}
MEMREF_STATEMENTS: dict[Statement, float] = {
    emit_random_buffer: 6,
    emit_random_fill: 1.5,
    emit_load_or_store: 4,
    emit_subview: 2,
}
MANUAL_DEALLOCATION_STATEMENTS: dict[Statement, float] = {
    require_depth(emit_temporary): 0.7,
    require_depth(emit_realloc_loop): 0.4,
    emit_conditional_deallocs: 0.6,
}


@dataclass(frozen=True)
class Feature:
    """The weights of the statements that a feature adds to programs with tensors or memrefs."""

    tensor: dict[Statement, float] = field(default_factory=dict)
    memref: dict[Statement, float] = field(default_factory=dict)


def create_shared_feature(statements: dict[Statement, float]) -> Feature:
    return Feature(statements, statements)


# A feature without statements changes types or other statements, through Builder.has_feature.
FEATURES = {
    "element-types": Feature(),
    "ranks": Feature(),
    "zero-sizes": Feature(tensor={emit_concat: 2, emit_pad: 1}),
    "negative-strides": Feature(),
    "memory-spaces": Feature(),
    "switch-default": Feature(),
    "c-interface": Feature(),
    "while-without-inits": create_shared_feature({require_depth(emit_while_without_inits): 3}),
    "guarded-division": create_shared_feature({require_depth(emit_guarded_division): 2}),
    "guarded-allocation": create_shared_feature({require_depth(emit_guarded_allocation): 2}),
    "bounded-allocation": create_shared_feature({require_depth(emit_bounded_allocation): 2}),
    "guarded-access": Feature(
        tensor={require_depth(emit_guarded_extract): 2, require_depth(emit_guarded_insertion): 2}
    ),
    "guarded-slice-size": Feature(tensor={require_depth(emit_guarded_slice_size): 2}),
    "map": Feature(tensor={emit_accumulation: 3}),
    "tensor-globals": Feature(tensor={emit_global_access: 5}),
    "to-buffer": Feature(tensor={emit_tensor_view: 3}),
    "to-tensor": Feature(tensor={emit_buffer_snapshot: 3}),
    "dealloc-tensor": Feature(tensor={emit_tensor_deallocation: 2}),
    "gather": Feature(tensor={emit_gather: 2}),
    "unranked": Feature(tensor={emit_dynamic_reshape: 2, require_depth(emit_unranked_loop): 1}),
    "mixed": Feature(tensor={build: weight / 2 for build, weight in MEMREF_STATEMENTS.items()}),
    "manual-deallocation": Feature(memref=MANUAL_DEALLOCATION_STATEMENTS),
    "pointers": Feature(memref={emit_pointer_accesses: 3, emit_address_comparison: 0.5}),
    "tables": Feature(memref={emit_table: 2}),
    "external-capture": Feature(memref={emit_external_capture: 2}),
    "external-results": Feature(
        tensor={emit_external_tensor_result: 3},
        memref={emit_external_memref_result: 1},
    ),
    "prefetch": Feature(memref={emit_prefetch: 2}),
    "clones": Feature(memref={emit_conditional_clone: 2}),
    "byte-views": Feature(memref={emit_byte_views: 2}),
    "returned-globals": Feature(memref={emit_global_or_allocation: 2}),
    "callee-realloc": Feature(memref={emit_callee_realloc: 1.5}),
    "buffer-reductions": Feature(memref={emit_buffer_reduction: 1.5}),
    "affine-symbols": Feature(memref={emit_affine_stencil: 1.5}),
    "alloca": Feature(memref={emit_stack_buffer: 2, emit_long_alloca_loop: 0.5}),
    "async": Feature(
        tensor={emit_async_tensor_read: 2},
        memref={emit_async_buffer_copy: 2},
    ),
    "barriers": Feature(memref={emit_workgroup_exchange: 1.5}),
    "data-movement": Feature(tensor={emit_moved_operand: 6, emit_moved_matmul: 2}),
    "loop-inits": Feature(tensor={require_depth(emit_update_from_init): 3}),
    "staging": Feature(memref={emit_staged_read: 4, emit_staged_write: 4}),
    "store-forwarding": Feature(
        memref={
            emit_store_and_load: 3,
            emit_affine_store_and_load: 1,
            emit_vector_store_and_load: 4,
        }
    ),
    "aliasing-calls": Feature(
        tensor={require_depth(emit_shared_tensor_call): 2},
        memref={require_depth(emit_aliasing_call): 3},
    ),
    "parallel-temporaries": Feature(memref={emit_parallel_temporary: 0.5}),
}
# These combine with every statement, so more programs enable them.
PROBABILITIES = {
    "element-types": 0.6,
    "ranks": 0.4,
    "manual-deallocation": 0.6,
    "negative-strides": 0.3,
    "switch-default": 0.3,
    "data-movement": 0.3,
    "staging": 0.3,
    "store-forwarding": 0.3,
    "aliasing-calls": 0.3,
}
DEFAULT_PROBABILITY = 0.15
