"""Statements on tensors whose lowering needs a contiguous buffer."""

from __future__ import annotations

from dataclasses import replace

from builder import INDEX, Builder, Type, Value, join
from calls import emit_inline_or_outlined
from control import emit_counted_loop, emit_trip_count, format_types
from scalars import emit_print
from slices import is_sliceable, sample_slice
from subsets import emit_extract_slice
from tensors import emit_computation, emit_producer, emit_tensor_cast, is_static, pick_destination


def pick_possible_view(b: Builder, type_: Type) -> Value:
    """A tensor that may be bufferized as a strided view: a slice, or an input of a concat."""
    source, style = emit_producer(b, type_), b.rng.random()
    if style < 0.5:
        where = sample_slice(b, type_)
        return (
            emit_extract_slice(b, source, where) if where.part.rank and where.part.count else source
        )
    if style < 0.8 and is_static(type_) and type_.rank < 4:
        column_type = type_.with_shape((*type_.shape, 1))
        groups = [[d] for d in range(type_.rank - 1)] + [[type_.rank - 1, type_.rank]]
        sizes = f"output_shape {list(column_type.shape)}"
        text = f"tensor.expand_shape {source} {groups} {sizes} : {type_} into {column_type}"
        parts = [b.emit_op(text, column_type, tuple, source), b.pick_value(column_type)]
        whole = type_.with_shape((*type_.shape, 2))
        text = f"tensor.concat dim({type_.rank}) {join(parts)} : {format_types(parts)} -> {whole}"
        emit_print(b, b.emit_op(text, whole, lambda x, y: sum(zip(x, y), ()), *parts))
    return source


def emit_gather(b: Builder) -> None:
    """Reads elements at linear offsets, as upstream's vectorizer does for tensor.extract."""

    def emit_body(b: Builder, source: Value) -> Value:
        type_ = source.type
        offsets = [b.rng.randrange(type_.count) for _ in range(2)]
        vector = Type("vector", (2,), element=type_.element)
        indices, mask, fallback, gathered = (b.create_value(vector) for _ in range(4))
        b.emit_line(f"{indices} = arith.constant dense<{offsets}> : vector<2xindex>")
        b.emit_line(f"{mask} = arith.constant dense<true> : vector<2xi1>")
        b.emit_line(
            f"{fallback} = arith.constant dense<{type_.element.format_literal(0)}> : {vector}"
        )
        b.emit_line(
            f"{gathered} = vector.gather {source}[{join([b.get_constant(0)] * type_.rank)}] "
            f"[{indices}], {mask}, {fallback} : "
            f"{type_}, vector<2xindex>, vector<2xi1>, {vector} into {vector}"
        )
        text = f"vector.extract {gathered}[1] : {type_.scalar} from {vector}"
        return b.emit_op(text, type_.scalar, lambda t: t[offsets[1]], source)

    type_ = b.pick_any("tensor", lambda t: is_sliceable(t) and t.element.is_vectorizable).type
    emit_print(b, emit_inline_or_outlined(b, emit_body, pick_possible_view(b, type_)))


def emit_flatten(b: Builder, source: Value) -> Value:
    count = source.type.count
    flat = replace(
        source.type.with_shape([count], [0] * b.sample_bernoulli(0.5)), is_unranked=False
    )
    shape = b.create_value(Type("tensor", (1,), element=INDEX.element))
    b.emit_line(f"{shape} = arith.constant dense<{count}> : {shape.type}")
    text = f"tensor.reshape {source}({shape}) : {format_types([source, shape])} -> {flat}"
    return b.emit_op(text, flat, tuple, source)


def emit_dynamic_reshape(b: Builder) -> None:
    """A tensor.reshape, of a ranked or an unranked tensor, up to two calls deep."""

    def emit_body(b: Builder, source: Value) -> Value:
        if b.sample_bernoulli(0.5):
            source = emit_tensor_cast(b, source, replace(source.type, is_unranked=True))
        return emit_inline_or_outlined(b, emit_flatten, source)

    source = pick_possible_view(b, b.pick_any("tensor", is_sliceable).type)
    b.add_to_scope(emit_inline_or_outlined(b, emit_body, source))
    emit_print(b, b.scope[-1])


def emit_unranked_loop(b: Builder) -> None:
    """A loop that carries an unranked tensor, and casts it back to compute from it."""
    source = pick_possible_view(b, b.pick_any("tensor", is_sliceable).type)
    type_, unranked = source.type, replace(source.type, is_unranked=True)

    def emit_body(b: Builder, init: Value) -> Value:
        def build(iv: Value, arguments: list[Value]) -> list[Value]:
            ranked = emit_tensor_cast(b, b.scope.pop(), type_)
            result = emit_computation(b, pick_destination(b, type_), ranked)
            return [emit_tensor_cast(b, result, unranked)]

        return emit_counted_loop(b, emit_trip_count(b), [init], build)[0]

    result = emit_inline_or_outlined(b, emit_body, emit_tensor_cast(b, source, unranked))
    b.add_to_scope(emit_tensor_cast(b, result, type_))
    emit_print(b, b.scope[-1])
