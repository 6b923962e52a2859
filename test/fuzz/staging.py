"""Statements that copy through temporaries, load what they stored, and pass buffers that alias.

Other statements run between the two ends of each, and may access the buffers through any alias.
"""

from __future__ import annotations

from dataclasses import replace

from buffers import (
    emit_buffer,
    emit_buffer_fill,
    emit_copy,
    emit_load,
    emit_memref_cast,
    emit_store,
    emit_subview_of,
    emit_uninitialized,
    format_elementwise_generic,
    has_elements,
)
from builder import (
    INDEX,
    Buffer,
    Builder,
    Statement,
    Type,
    Value,
    format_operands,
    iterate_indices,
    join,
    linearize_index,
)
from calls import emit_outlined
from control import MAX_DEPTH, emit_counted_loop, emit_trip_count
from scalars import emit_number, emit_print
from slices import is_sliceable, sample_slice, sample_slice_of_type


def emit_erasing_cast(b: Builder, buffer: Value) -> Value:
    """May cast `buffer` to a type without its rank, or without its sizes and strides."""
    type_ = buffer.type
    dynamic = replace(type_.with_shape(type_.shape, range(type_.rank)), strided=True)
    return emit_memref_cast(
        b, buffer, b.rng.choice((type_, dynamic, replace(type_, is_unranked=True)))
    )


def emit_any_copy(b: Builder, source: Value, target: Value) -> None:
    """A memref.copy, a linalg.copy or an identity generic. The buffers must not overlap."""
    style, element = b.rng.random(), source.type.element
    if style < 0.15:
        source, target = emit_erasing_cast(b, source), emit_erasing_cast(b, target)
    if style < 0.7:
        emit_copy(b, source, target)
        return
    text = f"linalg.copy ins({format_operands(source)}) outs({format_operands(target)})"
    if style < 0.8 or element.is_vector:
        header = format_elementwise_generic([source], target)
        text = f"{header}\n^bb0(%x: {element}, %y: {element}):\nlinalg.yield %x : {element}\n}}"
    b.emit_effect(text, lambda old, new: new.write(old.read()), source, target)


def emit_static_subview(b: Builder, source: Value) -> Value:
    """A subview of a static buffer with the identity layout, whose type has the exact strides."""
    shape = source.type.shape
    part = source.type.with_shape(b.rng.choice((n, b.rng.randint(1, n))) for n in shape)
    where = sample_slice_of_type(b, part, source.type)
    extents = [source.type.with_shape(shape[d + 1 :]).count for d in range(len(shape))]
    strides = tuple(extent * stride for extent, stride in zip(extents, where.strides))
    offset = "?" if where.operands else str(where.positions([])[0])
    part = replace(part, layout=f"strided<{list(strides)}, offset: {offset}>")

    def evaluate(m: Buffer, *at: int) -> Buffer:
        return Buffer(m.storage, [m.positions[position] for position in where.positions(at)])

    text = f"memref.subview {source}{where} : {source.type} to {part}"
    return b.emit_op(text, part, evaluate, source, *where.operands)


def emit_transposed_view(b: Builder, source: Value) -> Value:
    """A memref.transpose that reverses the dimensions of a static buffer."""
    shape, dims = source.type.shape, [f"d{d}" for d in range(source.type.rank)]
    strides = [source.type.with_shape(shape[d + 1 :]).count for d in range(len(shape))]
    type_ = replace(source.type, shape=shape[::-1], layout=f"strided<{strides[::-1]}>")
    order = [linearize_index(shape, point[::-1]) for point in iterate_indices(type_.shape)]
    text = f"memref.transpose {source} ({join(dims)}) -> ({join(dims[::-1])})"
    return b.emit_op(
        f"{text} : {source.type} to {type_}",
        type_,
        lambda m: Buffer(m.storage, [m.positions[position] for position in order]),
        source,
    )


def emit_reshaped_view(b: Builder, source: Value) -> Value:
    """Collapses a static buffer to one dimension, or expands one dimension to two."""
    count, groups = source.type.count, [list(range(max(source.type.rank, 2)))]
    type_ = source.type.with_shape([count])
    text = f"memref.collapse_shape {source} {groups}"
    if source.type.rank == 1:
        rows = b.rng.choice([n for n in (1, 2, count) if count % n == 0])
        type_ = source.type.with_shape([rows, count // rows])
        text = f"memref.expand_shape {source} {groups} output_shape {list(type_.shape)}"
    return b.emit_op(f"{text} : {source.type} into {type_}", type_, lambda m: m, source)


def sample_view(b: Builder, buffer: Value) -> Value:
    """`buffer` or a view of it. The view has a rare type, so it must not enter the scope."""
    type_, style = buffer.type, b.rng.random()
    if style < 0.5 or not is_sliceable(type_) or type_.layout:
        return buffer
    if type_.strided or type_.dynamic_dims:
        part = sample_slice(b, type_).part
        return emit_subview_of(b, buffer, replace(part, strided=True)) if part.count else buffer
    if style < 0.6 and type_.rank > 1:
        return emit_transposed_view(b, buffer)
    if style > 0.85:
        return sample_view(b, emit_reshaped_view(b, buffer))
    return emit_static_subview(b, buffer)


def emit_temporary_for(b: Builder, buffer: Value) -> Value:
    type_ = replace(buffer.type, strided=False, layout="")
    return emit_uninitialized(b, type_, "alloca" if b.sample_bernoulli(0.15) else "alloc")


def emit_element_print(b: Builder, buffer: Value) -> None:
    """Unlike a print of the whole buffer, this passes it to no call."""
    view = sample_view(b, buffer)
    emit_print(b, emit_load(b, view, b.emit_indices(view.type)))


def emit_overwrite(b: Builder, buffer: Value) -> None:
    view = sample_view(b, buffer)
    if b.sample_bernoulli(0.3):
        emit_buffer_fill(b, view)
    else:
        emit_store(b, emit_number(b, view.type.scalar), view, b.emit_indices(view.type))


def emit_interference(b: Builder, buffer: Value) -> None:
    """May read or write `buffer`, or another buffer that may alias it."""
    if b.sample_bernoulli(0.5):
        other = buffer if b.sample_bernoulli(0.5) else b.pick_any("memref", has_elements)
        b.rng.choice((emit_overwrite, emit_element_print))(b, other)


def emit_once_or_in_loop(b: Builder, statement: Statement) -> None:
    def build(iv: Value, arguments: list[Value]) -> list[Value]:
        statement(b)
        return []

    if b.depth < MAX_DEPTH and b.sample_bernoulli(0.3):
        emit_counted_loop(b, emit_trip_count(b), [], build)
    else:
        statement(b)


def emit_staged_read(b: Builder, buffer: Value | None = None) -> None:
    """Copies a view into a temporary, and reads that later."""
    whole = buffer or b.pick_any("memref", has_elements)
    source = sample_view(b, whole)
    temporary = emit_temporary_for(b, source)

    def emit_read(b: Builder) -> None:
        emit_interference(b, whole)
        if b.sample_bernoulli(0.6):
            b.rng.choice((emit_element_print, emit_element_print, emit_print))(b, temporary)
        else:
            result = emit_temporary_for(b, temporary)
            emit_any_copy(b, temporary, result)
            emit_print(b, result)

    def emit_copy_and_reads(b: Builder) -> None:
        emit_any_copy(b, source, temporary)
        b.interleave_statements(*[emit_read] * b.rng.randint(1, 2))

    emit_once_or_in_loop(b, emit_copy_and_reads)


def emit_staged_write(b: Builder, buffer: Value | None = None) -> None:
    """Computes a temporary, possibly from its destination, and copies it there."""
    whole = buffer or b.pick_any("memref", has_elements)
    dest = sample_view(b, whole)
    temporary = emit_temporary_for(b, dest)

    def emit_initialization(b: Builder) -> None:
        if b.sample_bernoulli(0.4):
            emit_any_copy(b, dest, temporary)
        else:
            emit_buffer_fill(b, temporary)

    def emit_update(b: Builder) -> None:
        emit_interference(b, whole)
        emit_overwrite(b, temporary)

    def emit_update_and_copy(b: Builder) -> None:
        if not is_initialized:
            emit_initialization(b)
        b.interleave_statements(emit_update)
        emit_any_copy(b, temporary, dest)
        emit_interference(b, whole)
        if b.sample_bernoulli(0.15):
            b.emit_statement(emit_update)
            emit_element_print(b, temporary)

    # If initialized before a loop, the temporary carries its contents between iterations.
    if is_initialized := b.sample_bernoulli(0.4):
        emit_initialization(b)
    emit_once_or_in_loop(b, emit_update_and_copy)
    emit_print(b, whole)


def emit_store_and_load(b: Builder, buffer: Value | None = None) -> None:
    """Stores an element. Later statements load it and store it again."""
    whole = buffer or b.pick_any("memref", has_elements)
    view = sample_view(b, whole)
    at = b.emit_indices(view.type)

    def emit_write(b: Builder) -> None:
        emit_store(b, emit_number(b, view.type.scalar), view, at)
        emit_interference(b, whole)

    emit_write(b)
    uses = [emit_write] * b.rng.randint(0, 1)
    b.interleave_statements(*uses, lambda b: emit_print(b, emit_load(b, view, at)))


def emit_affine_store_and_load(b: Builder) -> None:
    """Stores and loads one element with affine ops, at constant indices."""
    buffer = b.pick_any("memref", has_elements)
    type_ = buffer.type
    point = [b.rng.randrange(size) for size in type_.shape]
    address, position = f"{buffer}[{join(point)}] : {type_}", linearize_index(type_.shape, point)

    def emit_write(b: Builder) -> None:
        number = emit_number(b, type_.scalar)
        text = f"affine.store {number}, {address}"
        b.emit_effect(text, lambda m, n: m.store(position, n), buffer, number)
        emit_interference(b, buffer)

    def emit_read(b: Builder) -> None:
        text = f"affine.load {address}"
        emit_print(b, b.emit_op(text, type_.scalar, lambda m: m.load(position), buffer))

    emit_write(b)
    b.interleave_statements(*[emit_write] * b.rng.randint(0, 1), emit_read)


def emit_vector_store_and_load(b: Builder) -> None:
    """Stores a vector and loads one, usually at the same indices. Transfers may be masked."""
    buffer = b.pick_any("memref", lambda t: is_sliceable(t) and t.element.is_vectorizable)
    type_, shape = buffer.type, buffer.type.shape
    lanes = b.rng.randint(1, shape[-1])
    vector = Type("vector", (lanes,), element=type_.element)
    # The dimensions along which the vector fits.
    dims = [d for d, size in enumerate(shape) if size >= lanes]

    def sample_indices(b: Builder, dim: int) -> list[Value]:
        return [b.emit_index(n - (lanes if d == dim else 1)) for d, n in enumerate(shape)]

    common_dim = b.rng.choice([*dims, dims[-1]])
    common_indices = sample_indices(b, common_dim)

    def emit_access(b: Builder, is_store: bool) -> None:
        dim, at = common_dim, common_indices
        if b.sample_bernoulli(0.25):
            dim = b.rng.choice(dims)
            at = sample_indices(b, dim)
        is_transfer = type_.strided or dim < type_.rank - 1 or b.sample_bernoulli(0.5)
        active, mask = b.get_constant(lanes), ""
        if is_transfer and b.sample_bernoulli(0.2):
            active, mask = b.emit_index(lanes), f", {b.create_value(INDEX)}"
            b.emit_line(f"{mask[2:]} = vector.create_mask {active} : vector<{lanes}xi1>")
        map_ = f"affine_map<({join(f'd{d}' for d in range(type_.rank))}) -> (d{dim})>"
        options = f"{mask} {{in_bounds = [true], permutation_map = {map_}}}"
        address, stride = f"{buffer}[{join(at)}]", type_.with_shape(shape[dim + 1 :]).count

        def get_positions(count: int, *point: int) -> list[int]:
            return [linearize_index(shape, point) + lane * stride for lane in range(count)]

        if is_store:
            numbers = [emit_number(b, type_.scalar) for _ in range(lanes)]
            text = f"vector.from_elements {join(numbers)} : {vector}"
            value = b.emit_op(text, vector, lambda *elements: elements, *numbers)
            text = f"vector.store {value}, {address} : {type_}, {vector}"
            if is_transfer:
                text = f"vector.transfer_write {value}, {address}{options} : {vector}, {type_}"

            def store(m: Buffer, elements: tuple[int, ...], *operands: int) -> None:
                for position, element in zip(get_positions(*operands), elements):
                    m.store(position, element)

            b.emit_effect(text, store, buffer, value, active, *at)
            emit_interference(b, buffer)
            return
        padding = emit_number(b, type_.scalar)
        text = f"vector.load {address}"
        if is_transfer:
            text = f"vector.transfer_read {address}, {padding}{options}"

        def load(m: Buffer, pad: int, *operands: int) -> list[int]:
            return [*map(m.load, get_positions(*operands)), *[pad] * lanes][:lanes]

        value = b.emit_op(f"{text} : {type_}, {vector}", vector, load, buffer, padding, active, *at)
        lane = b.rng.randrange(lanes)
        text = f"vector.extract {value}[{lane}] : {type_.element} from {vector}"
        emit_print(b, b.emit_op(text, type_.scalar, lambda elements: elements[lane], value))

    emit_access(b, is_store=True)
    stores = [lambda b: emit_access(b, is_store=True)] * b.rng.randint(0, 1)
    b.interleave_statements(*stores, lambda b: emit_access(b, is_store=False))


def emit_aliasing_call(b: Builder) -> None:
    """Calls a function that writes two memref arguments, which may be one buffer."""

    def emit_body(inner: Builder, lhs: Value, rhs: Value) -> Value:
        inner.add_to_scope(lhs, rhs)
        at = inner.emit_indices(lhs.type)
        emit_store(inner, emit_number(inner, lhs.type.scalar), lhs, at)
        style = inner.rng.random()
        if style < 0.3:
            emit_call_with_aliases(inner, rhs)
        elif style < 0.6:
            inner.rng.choice((emit_staged_read, emit_staged_write, emit_store_and_load))(inner, rhs)
        emit_overwrite(inner, rhs)
        return emit_load(inner, lhs, at)

    def emit_call_with_aliases(b: Builder, lhs: Value) -> None:
        rhs = emit_buffer(b, lhs.type) if b.sample_bernoulli(0.4) else b.pick_value(lhs.type)
        operands = b.rng.sample([lhs, rhs], 2)
        visibility = b.rng.choice(("", "private", "private"))
        emit_print(b, emit_outlined(b, emit_body, *operands, visibility=visibility))

    emit_call_with_aliases(b, b.pick_any("memref", has_elements))


def emit_parallel_temporary(b: Builder) -> None:
    """A parallel loop whose temporaries overflow a stack of 8 MiB unless each is freed."""
    count, scratch = 256, Type("memref", (6144,), element=INDEX.element)
    results = emit_uninitialized(b, scratch.with_shape([count]))
    header = f"scf.forall (%i) in ({b.emit_size(count)})"
    if b.sample_bernoulli(0.5):
        bounds = f"({b.get_constant(0)}) to ({b.emit_size(count)}) step ({b.get_constant(1)})"
        header = f"scf.parallel (%i) = {bounds}"
    text = (
        f"{header} {{\n%scratch = memref.alloc() : {scratch}\n"
        f"memref.store %i, %scratch[%i] : {scratch}\n"
        f"%position = arith.muli %i, {b.one} : index\n"
        f"%element = memref.load %scratch[%position] : {scratch}\n"
        f"memref.store %element, {results}[%i] : {results.type}\n}}"
    )
    b.emit_effect(text, lambda m: m.write(range(count)), results)
    emit_print(b, emit_load(b, results, b.emit_indices(results.type)))
