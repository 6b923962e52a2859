"""Statements whose ops are valid only under a guard, and fail if they are speculated."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from buffers import emit_buffer_fill
from builder import I1, INDEX, Buffer, Builder, ProgramExit, Value, format_operands
from control import emit_counted_loop, emit_trip_count
from scalars import emit_binary, emit_print
from slices import is_sliceable, sample_slice_of_type
from subsets import emit_extract_slice, emit_insert_slice, get_row_slice
from tensors import (
    emit_computation,
    emit_empty,
    emit_extract_element,
    emit_insert_element,
    emit_producer,
    pick_tensor,
)

# The checking allocator rejects a size of this many bytes, and no such offset is mapped.
HUGE = 2**40
DIVISIONS: dict[str, Callable[[int, int], int]] = {
    **dict.fromkeys(("remui", "remsi"), lambda x, y: x % y),
    **dict.fromkeys(("divui", "divsi", "floordivsi"), lambda x, y: x // y),
    **dict.fromkeys(("ceildivui", "ceildivsi"), lambda x, y: -(-x // y)),
}


def emit_opaque_index(b: Builder, number: int) -> Value:
    """`number`, as a value that neither folds nor is a linear expression."""
    text = f"arith.xori {b.one}, {b.get_constant(number ^ 1)} : index"
    return b.emit_op(text, INDEX, lambda: number)


def emit_if_positive(
    b: Builder, count: Value, emit_body: Callable[[], object], is_negated: bool = False
) -> None:
    text = f"arith.cmpi {'sle' if is_negated else 'sgt'}, {count}, {b.get_constant(0)} : index"
    test = b.emit_op(text, I1, lambda n: (n > 0) != is_negated, count)
    b.emit_line(f"scf.if {test} {{")
    with b.enter_region() as body:
        emit_body()
    b.emit_line("}")
    b.add_evaluator([], lambda env: body.run(env) if env[test.name] else [])


def emit_exit_unless_positive(b: Builder, count: Value) -> None:
    def evaluate() -> None:
        raise ProgramExit

    b.add_declaration("func.func private @exit_program()")
    text = "func.call @exit_program() : () -> ()"
    emit_if_positive(b, count, lambda: b.emit_effect(text, evaluate), is_negated=True)


def emit_loop(b: Builder, count: Value, emit_body: Callable[[], object]) -> None:
    def build(iv: Value, arguments: list[Value]) -> list[Value]:
        # The induction variable has no known bound, unlike the indices in the scope.
        b.scope.pop()
        emit_body()
        return []

    emit_counted_loop(b, count, [], build)


def emit_guarded(b: Builder, count: Value, emit_body: Callable[[], object], in_loop: bool) -> None:
    """Runs the body only if `count` is positive. With `in_loop`, a loop surrounds the body."""
    style = b.rng.random()

    def emit_guard() -> None:
        if style < 0.7:
            emit_if_positive(b, count, emit_body)
        else:
            emit_exit_unless_positive(b, count)
            emit_body()

    if style < 0.4:
        emit_loop(b, count, emit_body)
    elif in_loop:
        emit_loop(b, emit_trip_count(b), emit_guard)
    else:
        emit_guard()


def emit_scratch(b: Builder, size: Value | None) -> None:
    """Allocates, fills and prints `size` elements, or HUGE ones in code that must not run."""
    kind = "tensor" if any(type_.kind == "tensor" for type_ in b.program.types) else "memref"
    type_ = b.pick_type(kind).with_shape(*([[1], [0]] if size else [[HUGE]]))
    sizes = [size] if size else []
    if kind == "memref":
        text = f"memref.alloc({size or ''}) : {type_}"
        scratch = b.emit_op(text, type_, lambda n: Buffer.from_values([0] * n), *sizes)
        emit_buffer_fill(b, scratch)
    else:
        dest, number = (
            b.emit_op(f"tensor.empty({size or ''}) : {type_}", type_, tuple),
            b.pick_value(type_.scalar),
        )
        text = (
            f"linalg.fill ins({format_operands(number)}) outs({format_operands(dest)}) -> {type_}"
        )
        scratch = b.emit_op(text, type_, lambda x, n: (x,) * n, number, *sizes)
    b.interleave_statements()
    emit_print(b, scratch)


def emit_guarded_division(b: Builder) -> None:
    """An allocation whose size is computed by a division, with a divisor that may be 0."""
    divisor, dividend = emit_opaque_index(b, b.rng.randint(0, 2)), b.emit_size(b.rng.randint(1, 5))
    name, divide = b.rng.choice(list(DIVISIONS.items()))

    def emit_body() -> None:
        text = f"arith.{name} {dividend}, {divisor} : index"
        size = b.emit_op(text, INDEX, divide, dividend, divisor)
        emit_scratch(b, emit_binary(b, "addi", size, b.get_constant(1)))

    emit_guarded(b, divisor, emit_body, in_loop=True)


def emit_guarded_allocation(b: Builder) -> None:
    """An allocation whose size is negative or huge where it does not run."""
    number = b.rng.choice((-1000, -1, 0, 1, 2))
    count = size = emit_opaque_index(b, number)
    if number <= 0 and b.sample_bernoulli(0.6):
        size = emit_opaque_index(b, HUGE) if b.sample_bernoulli(0.5) else None
    emit_guarded(b, count, lambda: emit_scratch(b, size), in_loop=True)


def emit_bounded_allocation(b: Builder) -> None:
    """A small allocation in a loop, whose constant upper bound may be huge."""
    bound = b.rng.choice((2, 64, HUGE, 2**53 - 1))

    def build(iv: Value, arguments: list[Value]) -> list[Value]:
        text = f"affine.min affine_map<(i) -> (i + 1, {bound})>({iv})"
        emit_scratch(b, b.emit_op(text, INDEX, lambda i: min(i + 1, bound), iv))
        return []

    emit_counted_loop(b, emit_trip_count(b), [], build)


def emit_checked_offset(b: Builder, maximum: int) -> tuple[Value, Value]:
    """An offset that may be huge, and a count that is positive if it is at most `maximum`."""
    offset = emit_opaque_index(b, HUGE if b.sample_bernoulli(0.4) else b.rng.randint(0, maximum))
    return offset, emit_binary(b, "subi", b.get_constant(maximum + 1), offset)


def emit_guarded_extract(b: Builder) -> None:
    """A read of a tensor after a write to it, at an index that a guard checks."""
    source = emit_producer(b, b.pick_matching_type("tensor", is_sliceable))
    (index, count), at = (
        emit_checked_offset(b, source.type.shape[0] - 1),
        b.emit_indices(source.type),
    )
    result = emit_insert_element(b, source, b.emit_indices(source.type))
    emit_guarded(
        b,
        count,
        lambda: emit_print(b, emit_extract_element(b, source, [index, *at[1:]])),
        in_loop=False,
    )
    b.add_to_scope(result)
    emit_print(b, result)


def emit_guarded_insertion(b: Builder) -> None:
    """An insertion of a computed tensor, at an offset that a guard checks in between."""
    dest = pick_tensor(b, is_sliceable)
    rows = b.rng.randint(1, dest.type.shape[0])
    offset, count = emit_checked_offset(b, dest.type.shape[0] - rows)
    where = get_row_slice(b, dest.type, offset, rows)
    part = emit_computation(b, emit_empty(b, where.part))
    emit_guarded(
        b, count, lambda: emit_print(b, emit_insert_slice(b, part, dest, where)), in_loop=False
    )


def emit_guarded_slice_size(b: Builder) -> None:
    """A value that is a slice size under a guard, and a negative displacement outside it."""
    type_ = b.pick_matching_type("tensor", lambda t: is_sliceable(t) and t.shape[0] > 1)
    source, number = emit_producer(b, type_), b.rng.choice((-1, -1, 1))
    delta, rest = emit_opaque_index(b, number), b.emit_indices(type_)[1:]

    def emit_body() -> None:
        part = type_.with_shape((1, *type_.shape[1:]), type_.dynamic_dims | {0})
        where = sample_slice_of_type(b, part, type_, [0] * type_.rank)
        emit_print(
            b, emit_extract_slice(b, source, replace(where, sizes=[delta, *where.sizes[1:]]))
        )

    emit_if_positive(b, delta, emit_body)
    if number + 1 >= type_.shape[0]:
        return
    index = emit_opaque_index(b, b.rng.randint(0, type_.shape[0] - number - 2))
    result = emit_insert_element(b, source, [index, *rest])
    shifted = emit_binary(b, "addi", emit_binary(b, "addi", index, b.get_constant(1)), delta)
    for tensor in (source, result):
        emit_print(b, emit_extract_element(b, tensor, [shifted, *rest]))
    b.add_to_scope(result)
