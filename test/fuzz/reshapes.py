"""Statements that change the shape of a tensor."""

from __future__ import annotations

import math
from dataclasses import replace

from builder import Builder, Type, Value, format_operands, iterate_indices, join, linearize_index
from control import emit_counted_loop, emit_trip_count, format_types
from scalars import emit_print
from slices import can_be_slice_of, sample_slice, sample_slice_of_type
from subsets import emit_extract_slice, emit_insert_slice
from tensors import (
    Tensor,
    copy_with_updates,
    emit_producer,
    emit_tensor_cast,
    is_static,
    pick_tensor,
)


def add_with_slice(b: Builder, value: Value) -> None:
    """Also offers a slice of a common type, since few statements pick a rare one."""
    b.add_to_scope(value)
    if any(
        type_.kind == "tensor" and can_be_slice_of(type_, value.type) for type_ in b.program.types
    ):
        b.add_to_scope(emit_extract_slice(b, value, sample_slice(b, value.type)))


def resize_dim(type_: Type, dim: int, size: int) -> Type:
    return replace(type_, shape=(*type_.shape[:dim], size, *type_.shape[dim + 1 :]))


def emit_concat(b: Builder) -> None:
    type_ = b.pick_any("tensor", lambda t: t.rank and t.count <= 16).type
    d, types = b.rng.randrange(type_.rank), [type_] * 2
    if b.has_feature("zero-sizes") and b.sample_bernoulli(0.6):
        types[b.rng.randrange(2) :] = [type_, resize_dim(type_, d, 0)]
        b.rng.shuffle(types)
    parts = [emit_producer(b, part) for part in types]
    result = resize_dim(type_, d, sum(part.shape[d] for part in types))

    def evaluate(*tensors: Tensor) -> Tensor:
        count = math.prod(type_.shape[:d])
        return tuple(
            x
            for i in range(count)
            for t in tensors
            for x in t[i * len(t) // count : (i + 1) * len(t) // count]
        )

    text = f"tensor.concat dim({d}) {join(parts)} : {format_types(parts)} -> {result}"
    add_with_slice(b, b.emit_op(text, result, evaluate, *parts))


def emit_pad(b: Builder) -> None:
    source = emit_producer(b, b.pick_any("tensor", lambda t: t.rank and t.count <= 16).type)
    type_, number = source.type, b.pick_value(source.type.scalar)
    low, high = ([b.rng.randint(0, 1) for _ in type_.shape] for _ in range(2))
    result = replace(type_, shape=tuple(map(sum, zip(type_.shape, low, high))))
    inside = [
        linearize_index(result.shape, map(sum, zip(p, low))) for p in iterate_indices(type_.shape)
    ]
    arguments = join(f"%i{d}: index" for d in range(type_.rank))
    text = (
        f"tensor.pad {source} low{low} high{high} {{\n^bb0({arguments}):\n"
        f"tensor.yield {format_operands(number)}\n}} : {type_} to {result}"
    )
    padded = b.emit_op(
        text, result, lambda t, n: copy_with_updates((n,) * result.count, inside, t), source, number
    )
    add_with_slice(b, padded)


def emit_reshape(b: Builder) -> None:
    source = emit_producer(b, b.pick_any("tensor", is_static).type)
    type_ = source.type
    d = b.rng.randrange(type_.rank or 1)
    before, after = type_.shape[:d], type_.shape[d + 1 :]
    is_collapse = bool(after) and (type_.rank == 4 or b.sample_bernoulli(0.7))
    if type_.rank == 4 and not after:
        return
    singles = [[i] for i in range(type_.rank + (not is_collapse))]
    groups = [*singles[:d], [d, d + 1], *singles[d + 2 :]] if type_.rank else []
    if is_collapse:
        result = type_.with_shape((*before, type_.shape[d] * after[0], *after[1:]))
        text = f"tensor.collapse_shape {source} {groups} : {type_} into {result}"
    else:
        result = type_.with_shape([1])
        if type_.rank:
            rows = b.rng.choice([n for n in (1, 2, 4) if type_.shape[d] % n == 0])
            result = type_.with_shape((*before, rows, type_.shape[d] // rows, *after))
        sizes = f"output_shape {list(result.shape)}"
        text = f"tensor.expand_shape {source} {groups} {sizes} : {type_} into {result}"
    value = b.emit_op(text, result, tuple, source)
    dest = b.find_value(
        lambda v: v.type.kind == "tensor" and v.is_defined and can_be_slice_of(result, v.type)
    )
    b.add_to_scope(value)
    if b.sample_bernoulli(0.5) and dest:
        b.add_to_scope(
            emit_insert_slice(b, value, dest, sample_slice_of_type(b, result, dest.type))
        )


def emit_shape_cast(b: Builder) -> None:
    source = pick_tensor(b)
    dynamic_dims = frozenset(d for d in range(source.type.rank) if b.sample_bernoulli(0.5))
    b.add_to_scope(emit_tensor_cast(b, source, replace(source.type, dynamic_dims=dynamic_dims)))


def emit_concat_loop(b: Builder) -> None:
    """A carried tensor whose size changes in each iteration."""
    piece = b.pick_value(b.pick_type("tensor").with_shape([2]))
    growing = piece.type.with_shape([2], [0])

    def build(iv: Value, arguments: list[Value]) -> list[Value]:
        parts = [b.scope.pop(), emit_producer(b, piece.type)]
        text = f"tensor.concat dim(0) {join(parts)} : {format_types(parts)} -> {growing}"
        return [b.emit_op(text, growing, lambda x, y: x + y, *parts)]

    emit_print(
        b, emit_counted_loop(b, emit_trip_count(b), [emit_tensor_cast(b, piece, growing)], build)[0]
    )
