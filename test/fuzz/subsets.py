"""Statements that read and write slices of tensors."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from builder import I32, INDEX, Builder, Env, Type, Value, join, linearize_index
from control import emit_counted_loop, format_iter_args, format_results, format_types, lookup_values
from scalars import emit_number
from slices import Slice, is_sliceable, sample_slice, sample_slice_of_type
from tensors import (
    Tensor,
    copy_with_updates,
    emit_computation,
    emit_empty,
    emit_map,
    pick_destination,
    pick_tensor,
)


def emit_extract_slice(b: Builder, source: Value, where: Slice) -> Value:
    def evaluate(tensor: Tensor, *at: int) -> Tensor:
        return tuple(tensor[position] for position in where.positions(at))

    text = f"tensor.extract_slice {source}{where} : {source.type} to {where.part}"
    part = b.emit_op(text, where.part, evaluate, source, *where.operands)
    return replace(part, is_defined=source.is_defined)


def emit_insert_slice(b: Builder, part: Value, dest: Value, where: Slice) -> Value:
    text = f"tensor.insert_slice {part} into {dest}{where} : {part.type} into {dest.type}"

    def evaluate(elements: Tensor, tensor: Tensor, *at: int) -> Tensor:
        return copy_with_updates(tensor, where.positions(at), elements)

    return b.emit_op(text, dest.type, evaluate, part, dest, *where.operands)


def emit_slice_read(b: Builder) -> None:
    source = pick_tensor(b, is_sliceable)
    b.add_to_scope(emit_extract_slice(b, source, sample_slice(b, source.type)))


def emit_slice_write(b: Builder) -> None:
    dest = pick_tensor(b, is_sliceable)
    type_ = sample_slice(b, dest.type).part
    part = (
        b.pick_value(type_)
        if b.sample_bernoulli(0.5)
        else emit_computation(b, emit_empty(b, type_))
    )
    if b.sample_bernoulli(0.3):
        b.add_to_scope(part)
        b.emit_statement()
    b.add_to_scope(emit_insert_slice(b, part, dest, sample_slice_of_type(b, type_, dest.type)))


def emit_slice_update(b: Builder) -> None:
    """An extract and insert pair that matches, or nearly does."""
    whole = pick_tensor(b, is_sliceable)
    where = sample_slice(b, whole.type)
    part = emit_extract_slice(b, whole, where)
    for _ in range(b.rng.randint(0, 2)):
        if b.sample_bernoulli(0.3):
            b.add_to_scope(part)
            b.emit_statement()
        shifted = (
            emit_extract_slice(b, whole, where.shift_offset(b)) if b.sample_bernoulli(0.4) else None
        )
        part = emit_computation(
            b, emit_empty(b, part.type) if b.sample_bernoulli(0.2) else part, shifted
        )
    if b.sample_bernoulli(0.3):
        b.add_to_scope(part)
        b.emit_statement()
    dest = b.pick_value(whole.type) if b.sample_bernoulli(0.15) else whole
    b.add_to_scope(
        emit_insert_slice(
            b, part, dest, where.shift_offset(b) if b.sample_bernoulli(0.25) else where
        )
    )


def emit_accumulation(b: Builder) -> None:
    """A chain of ops that read their destination, which ends in an insertion."""
    whole = pick_tensor(b, is_sliceable)
    type_ = sample_slice(b, whole.type).part
    part = emit_computation(b, emit_empty(b, type_))
    where = sample_slice_of_type(b, type_, whole.type) if b.sample_bernoulli(0.5) else None
    b.interleave_statements()
    part = emit_map(b, b.pick_value(type_), part)
    b.add_to_scope(
        emit_insert_slice(b, part, whole, where or sample_slice_of_type(b, type_, whole.type))
    )


def get_row_type(type_: Type, rows: int) -> Type:
    return type_.with_shape((rows, *type_.shape[1:]), type_.dynamic_dims - {0})


def get_row_slice(b: Builder, type_: Type, start: Value | int, rows: int) -> Slice:
    return sample_slice_of_type(
        b, get_row_type(type_, rows), type_, [start, *[0] * (type_.rank - 1)]
    )


def emit_insert_chain(b: Builder) -> None:
    """Pieces that are computed first, and then cover an empty tensor."""
    type_ = b.pick_any("tensor", lambda t: is_sliceable(t) and t.shape[0] > 1).type
    cut = b.rng.randint(1, type_.shape[0] - 1)
    spans = b.rng.sample([(0, cut), (cut, type_.shape[0] - cut)], 2)
    parts = []
    for _, rows in spans:
        parts.append(emit_computation(b, emit_empty(b, get_row_type(type_, rows))))
        if b.sample_bernoulli(0.3):
            b.add_to_scope(parts[-1])
    result = emit_empty(b, type_)
    for part, (start, rows) in zip(parts, spans):
        result = emit_insert_slice(b, part, result, get_row_slice(b, type_, start, rows))
    b.add_to_scope(result)


def emit_row(b: Builder, whole: Value, iv: Value) -> tuple[Value, Slice]:
    where = get_row_slice(b, whole.type, iv, 1)
    source = b.pick_value(whole.type)
    row = emit_extract_slice(b, source, where.shift_offset(b) if b.sample_bernoulli(0.3) else where)
    dest = (
        emit_empty(b, where.part)
        if b.sample_bernoulli(0.4)
        else emit_extract_slice(b, whole, where)
    )
    return emit_computation(b, dest, row), where


def emit_tiled_loop(b: Builder) -> None:
    init = pick_destination(
        b, b.pick_any("tensor", lambda t: is_sliceable(t) and t.shape[0] <= 4).type
    )

    def build(iv: Value, arguments: list[Value]) -> list[Value]:
        if b.sample_bernoulli(0.3):
            b.emit_statement()
        row, where = emit_row(b, arguments[0], iv)
        return [emit_insert_slice(b, row, arguments[0], where)]

    b.add_to_scope(*emit_counted_loop(b, b.emit_size(init.type.shape[0]), [init], build))


def emit_forall(b: Builder) -> None:
    type_ = b.pick_any("tensor", lambda t: is_sliceable(t) and t.shape[0] <= 4).type
    inits = [pick_destination(b, type_) for _ in range(b.rng.choice((1, 1, 2)))]
    is_partial = all(init.is_defined for init in inits) and b.sample_bernoulli(0.3)
    trip_count = b.rng.randint(1, type_.shape[0]) if is_partial else type_.shape[0]
    iv, results = b.create_value(INDEX, trip_count - 1), [b.create_value(type_) for _ in inits]
    shared = [b.create_value(type_, is_defined=init.is_defined) for init in inits]
    b.emit_line(
        f"{format_results(results)}scf.forall ({iv}) in ({trip_count}) "
        f"shared_outs({format_iter_args(shared, inits)}) -> {format_types(results)} {{"
    )
    with b.enter_region([iv, *shared]) as body:
        # A thread that touched another's row of a shared output would race.
        del b.scope[-len(shared) :]
        rows = [emit_row(b, whole, iv) for whole in shared]
        body.results = [row for row, _ in rows]
        b.emit_line("scf.forall.in_parallel {")
        for whole, (row, where) in zip(shared, rows):
            b.emit_line(
                f"tensor.parallel_insert_slice {row} into {whole}{where} : {row.type} into {type_}"
            )
        b.emit_line("}\n}")

    def evaluate(env: Env) -> list[Tensor]:
        state: list[Tensor] = lookup_values(env, inits)
        for iteration in range(trip_count):
            parts = body.run(env, [iteration, *lookup_values(env, inits)])
            state = [
                copy_with_updates(t, rows[0][1].positions([iteration]), p)
                for t, p in zip(state, parts)
            ]
        return state

    b.add_evaluator(results, evaluate)
    b.add_to_scope(*results)


def emit_transfer(b: Builder) -> None:
    """Reads a vector and writes it back elsewhere: masked, of lower rank, or past the end."""
    source = pick_tensor(b, lambda t: is_sliceable(t) and t.element.is_vectorizable)
    dest, shape = b.pick_value(source.type), source.type.shape
    lanes = shape[-1] if b.sample_bernoulli(0.6) else b.rng.randint(1, shape[-1])
    vector = Type("vector", (lanes,), element=source.type.element)
    padding = emit_number(b, vector.scalar)

    def access() -> tuple[str, list[Value], Callable[..., list[tuple[int, int]]]]:
        in_bounds = b.sample_bernoulli(0.8)
        at = [b.emit_index(n - 1) for n in shape[:-1]]
        at.append(b.emit_index(shape[-1] - (lanes if in_bounds else 1)))
        active, mask = b.get_constant(lanes), ""
        if b.sample_bernoulli(0.35):
            active, mask = b.emit_index(lanes), f", {b.create_value(I32)}"
            b.emit_line(f"{mask[2:]} = vector.create_mask {active} : vector<{lanes}xi1>")

        def get_accessed_indices(count: int, *point: int) -> list[tuple[int, int]]:
            start = linearize_index(shape, point)
            return [(lane, start + lane) for lane in range(min(count, shape[-1] - point[-1]))]

        bounds = f" {{{{in_bounds = [{str(in_bounds).lower()}]}}}}"
        return f"[{join(at)}]{{}}{mask}{bounds}", [active, *at], get_accessed_indices

    read_text, read_operands, read_lanes = access()

    def read(tensor: Tensor, pad: int, *operands: int) -> Tensor:
        found = {lane: tensor[position] for lane, position in read_lanes(*operands)}
        return tuple(found.get(lane, pad) for lane in range(lanes))

    text = (
        f"vector.transfer_read {source}{read_text.format(f', {padding}')} : {source.type}, {vector}"
    )
    loaded = b.emit_op(text, vector, read, source, padding, *read_operands)
    if b.sample_bernoulli(0.3):
        b.emit_statement()
    write_text, write_operands, write_lanes = access()

    def write(tensor: Tensor, elements: Tensor, *operands: int) -> Tensor:
        return copy_with_updates(
            tensor, (position for _, position in write_lanes(*operands)), elements
        )

    text = f"vector.transfer_write {loaded}, {dest}{write_text.format('')} : {vector}, {dest.type}"
    b.add_to_scope(b.emit_op(text, dest.type, write, dest, loaded, *write_operands))
