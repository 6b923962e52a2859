"""Statements in which transposed, broadcast and copied tensors reach linalg ops through views.

Also the loops and calls whose operands bufferization may read in place.
"""

from __future__ import annotations

from collections.abc import Sequence

from builder import Builder, Type, Value, format_operands, iterate_indices, join, linearize_index
from calls import emit_outlined
from control import emit_counted_loop
from scalars import emit_binary, emit_print
from slices import is_sliceable, sample_slice, sample_slice_of_type
from subsets import emit_extract_slice, emit_insert_slice
from tensors import (
    emit_computation,
    emit_empty,
    emit_generic,
    emit_producer,
    emit_product,
    emit_reduction,
    is_matmul_operand,
    is_reducible,
    pick_destination,
    pick_tensor,
)

MAX_RANK = 4
MAX_ELEMENT_COUNT = 48
# A dimension of another type, or None for a new one of size 1.
DimOrUnit = int | None


def select_dims(type_: Type, dims: Sequence[DimOrUnit]) -> Type:
    return type_.with_shape(
        (1 if d is None else type_.shape[d] for d in dims),
        (position for position, d in enumerate(dims) if d in type_.dynamic_dims),
    )


def format_movement(b: Builder, source: Value, dest: Value, dims: Sequence[DimOrUnit]) -> str:
    """An op that reads `source` at the indices `dims` of `dest`: a named one, or a generic."""
    type_, identity = dest.type, list(range(dest.type.rank))
    operands = f"ins({format_operands(source)}) outs({format_operands(dest)})"
    kept = [d for d in dims if d is not None]
    if kept == dims and b.sample_bernoulli(0.65):
        if kept == identity:
            return f"linalg.copy {operands} -> {type_}"
        if sorted(kept) == identity:
            return f"linalg.transpose {operands} permutation = {[kept.index(d) for d in identity]}"
        if kept == sorted(kept):
            added = [d for d in identity if d not in kept]
            return f"linalg.broadcast {operands} dimensions = {added}"
    loops = join(f"d{d}" for d in b.rng.sample(identity, type_.rank))
    maps = join(
        f"affine_map<({loops}) -> ({join(0 if d is None else f'd{d}' for d in results)})>"
        for results in (dims, identity)
    )
    kinds = join(['"parallel"'] * type_.rank)
    return (
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} {operands} {{\n"
        f"^bb0(%x: {type_.element}, %y: {type_.element}):\n"
        f"linalg.yield %x : {type_.element}\n}} -> {type_}"
    )


def emit_movement(b: Builder, type_: Type, depth: int) -> Value:
    """A copy of another tensor that permutes dimensions, adds some, and drops one of size 1."""
    dims: list[DimOrUnit] = list(range(type_.rank))
    if b.sample_bernoulli(0.4):
        dims = [d for d in dims if b.sample_bernoulli(0.6)]
    if b.sample_bernoulli(0.6):
        b.rng.shuffle(dims)
    if len(dims) < MAX_RANK and b.sample_bernoulli(0.15):
        dims.insert(b.rng.randint(0, len(dims)), None)
    source_type = select_dims(type_, dims)
    is_chain = depth > 0 and b.sample_bernoulli(0.3)
    source = emit_moved(b, source_type, depth - 1) if is_chain else b.pick_value(source_type)
    positions = [
        linearize_index(source_type.shape, (0 if d is None else point[d] for d in dims))
        for point in iterate_indices(type_.shape)
    ]
    text = format_movement(b, source, emit_empty(b, type_), dims)
    return b.emit_op(text, type_, lambda t: tuple(t[position] for position in positions), source)


def get_unit_reassociation(rank: int, unit_dim: int) -> list[list[int]]:
    """The groups that join `unit_dim` of a tensor of `rank` dimensions with a neighbor."""
    groups = [[d] for d in range(rank) if d != unit_dim]
    if groups:
        neighbor = max(unit_dim - 1, 0)
        groups[neighbor] = sorted([*groups[neighbor], unit_dim])
    return groups


def emit_moved(b: Builder, type_: Type, depth: int = 3) -> Value:
    """The result of data movement, behind at most `depth` unit reshapes and slices."""
    style, dims = b.rng.random() if depth > 0 else 1, range(type_.rank)
    unit_dims = [d for d in dims if type_.shape[d] == 1 and d not in type_.dynamic_dims]
    if style < 0.3 and unit_dims:
        unit_dim = b.rng.choice(unit_dims)
        source = emit_moved(b, select_dims(type_, [d for d in dims if d != unit_dim]), depth - 1)
        groups = get_unit_reassociation(type_.rank, unit_dim)
        sizes = [
            b.emit_size(n) if d in type_.dynamic_dims else n for d, n in enumerate(type_.shape)
        ]
        text = f"tensor.expand_shape {source} {groups} output_shape [{join(sizes)}]"
        return b.emit_op(f"{text} : {source.type} into {type_}", type_, tuple, source)
    if style < 0.2 and type_.rank < MAX_RANK:
        unit_dim = b.rng.randint(0, type_.rank)
        expanded = select_dims(type_, [*dims[:unit_dim], None, *dims[unit_dim:]])
        source = emit_moved(b, expanded, depth - 1)
        text = f"tensor.collapse_shape {source} {get_unit_reassociation(expanded.rank, unit_dim)}"
        return b.emit_op(f"{text} : {expanded} into {type_}", type_, tuple, source)
    if 0.3 < style < 0.55 and is_sliceable(type_):
        dropped = [b.rng.randint(1, 2)] if type_.rank < MAX_RANK and b.sample_bernoulli(0.3) else []
        whole = type_.with_shape([*dropped, *(n + b.rng.choice((0, 0, 1, n)) for n in type_.shape)])
        if whole.count <= MAX_ELEMENT_COUNT:
            source = emit_moved(b, whole, depth - 1)
            return emit_extract_slice(b, source, sample_slice_of_type(b, type_, whole))
    return emit_movement(b, type_, depth)


def pick_moved_type(b: Builder) -> Type:
    type_ = b.pick_type("tensor")
    dims: list[DimOrUnit] = list(range(type_.rank))
    if type_.rank < MAX_RANK and b.sample_bernoulli(0.3):
        dims.insert(b.rng.randint(0, type_.rank), None)
    return select_dims(type_, dims)


def emit_moved_operand(b: Builder) -> None:
    """Data movement with one or two readers, which other statements may precede and enclose."""
    moved = emit_moved(b, pick_moved_type(b))
    type_ = moved.type

    def emit_reader(b: Builder) -> None:
        style = b.rng.random()
        if style < 0.2 and is_reducible(type_):
            emit_reduction(b, moved)
        elif style < 0.35 and is_sliceable(type_):
            part = emit_extract_slice(b, moved, sample_slice(b, type_))
            where = sample_slice_of_type(b, part.type, type_)
            b.add_to_scope(emit_insert_slice(b, part, b.pick_value(type_), where))
        else:
            b.add_to_scope(emit_computation(b, pick_destination(b, type_), moved))
        emit_print(b, b.scope[-1])

    if b.sample_bernoulli(0.5):
        b.interleave_statements(*[emit_reader] * b.rng.randint(1, 2))
    else:
        emit_reader(b)


def emit_moved_matmul(b: Builder) -> None:
    """A matmul or a batch_matmul of moved operands, whose dimensions may have size 1."""
    type_ = b.pick_matching_type("tensor", is_matmul_operand)
    if b.sample_bernoulli(0.6):
        type_ = type_.with_shape(b.rng.randint(1, 3) for _ in range(b.rng.randint(2, 3)))
    batch = type_.shape[:-2] if b.sample_bernoulli(0.7) else ()
    operand_types = type_, type_.with_shape((*batch, type_.shape[-1], type_.shape[-1]))
    lhs, rhs = (
        emit_moved(b, each) if b.sample_bernoulli(0.7) else b.pick_value(each)
        for each in operand_types
    )
    emit_product(b, lhs, rhs)
    emit_print(b, b.scope[-1])


def emit_update_from_init(b: Builder) -> None:
    """A loop that computes each tile from its init or from a temporary. Tiles may overlap."""
    type_ = b.pick_matching_type("tensor", is_sliceable)
    row_count = type_.shape[0]
    tile_rows, step = b.rng.randint(1, min(2, row_count)), b.rng.choice((0, 1, 1, 2, 2))
    trip_count = (row_count - tile_rows) // step + 1 if step else 2
    is_covered = step <= tile_rows and (trip_count - 1) * step + tile_rows == row_count
    tile = type_.with_shape((tile_rows, *type_.shape[1:]))
    source = emit_producer(b, type_)
    init = emit_empty(b, type_) if is_covered and b.sample_bernoulli(0.6) else source

    def build(iv: Value, arguments: list[Value]) -> list[Value]:
        offset = emit_binary(b, "muli", iv, b.get_constant(step))
        where = sample_slice_of_type(b, tile, type_, [offset, *[0] * (type_.rank - 1)])
        read = where.shift_offset(b) if b.sample_bernoulli(0.2) else where
        part = emit_extract_slice(b, source, read)
        dest = b.rng.choice((part, emit_extract_slice(b, arguments[0], where)))
        return [emit_insert_slice(b, emit_computation(b, dest, part), arguments[0], where)]

    b.add_to_scope(*emit_counted_loop(b, b.get_constant(trip_count), [init], build))
    emit_print(b, b.scope[-1])


def emit_shared_tensor_call(b: Builder) -> None:
    """Passes one tensor for two arguments that are only read, and often for the destination."""

    def emit_body(inner: Builder, lhs: Value, rhs: Value, dest: Value) -> Value:
        return emit_generic(inner, [lhs, rhs], dest)

    shared = pick_tensor(b)
    dest = shared if b.sample_bernoulli(0.3) else b.pick_value(shared.type)
    visibility = b.rng.choice(("", "private"))
    b.add_to_scope(emit_outlined(b, emit_body, shared, shared, dest, visibility=visibility))
    emit_print(b, b.scope[-1])
