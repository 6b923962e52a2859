"""Statements on buffers, most of which nothing frees."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from builder import (
    I1,
    Buffer,
    Builder,
    Env,
    Type,
    Value,
    format_operands,
    join,
    linearize_index,
)
from control import emit_counted_loop, emit_trip_count, format_results, lookup_values
from scalars import emit_condition, emit_number, emit_print, emit_select
from slices import can_be_slice_of, sample_slice_of_type


def emit_memref_cast(b: Builder, value: Value, type_: Type) -> Value:
    if value.type == type_:
        return value
    return b.emit_op(f"memref.cast {format_operands(value)} to {type_}", type_, lambda m: m, value)


def format_elementwise_generic(inputs: Sequence[Value], output: Value) -> str:
    """The header of a linalg.generic with identity maps, up to the brace of its body."""
    dims = join(f"d{d}" for d in range(output.type.rank))
    maps = join([f"affine_map<({dims}) -> ({dims})>"] * (len(inputs) + 1))
    kinds = join(['"parallel"'] * output.type.rank)
    return (
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
        f"{f'ins({format_operands(*inputs)})' if inputs else ''} outs({format_operands(output)}) {{"
    )


def emit_buffer_fill(b: Builder, buffer: Value) -> None:
    scalar = buffer.type.scalar
    number = b.pick_value(scalar) if b.sample_bernoulli(0.5) else emit_number(b, scalar)
    text = f"linalg.fill ins({format_operands(number)}) outs({format_operands(buffer)})"
    # linalg.fill would take a vector for a shaped operand.
    if scalar.element.is_vector:
        header = format_elementwise_generic([], buffer)
        text = f"{header}\n^bb0(%old: {scalar}):\nlinalg.yield {format_operands(number)}\n}}"
    b.emit_effect(text, lambda m, n: m.write([n] * len(m.positions)), buffer, number)


def emit_copy(b: Builder, source: Value, target: Value) -> None:
    text = f"memref.copy {source}, {target} : {source.type} to {target.type}"
    b.emit_effect(text, lambda old, new: new.write(old.read()), source, target)


def emit_uninitialized(b: Builder, type_: Type, name: str = "alloc") -> Value:
    text = f"memref.{name}({b.emit_dynamic_sizes(type_)}) : {type_}"
    return b.emit_op(text, type_, lambda: Buffer.from_values([0] * type_.count))


def emit_allocation(b: Builder, type_: Type, name: str = "alloc") -> Value:
    buffer = emit_uninitialized(b, replace(type_, strided=False), name)
    source = b.find_value(
        lambda v: (
            v.type.kind == "memref"
            and (v.type.shape, v.type.element) == (type_.shape, type_.element)
        )
    )
    if b.sample_bernoulli(0.4) and source:
        emit_copy(b, source, buffer)
    else:
        emit_buffer_fill(b, buffer)
    return buffer


def declare_global(b: Builder, type_: Type) -> Callable[[Builder], Value]:
    """Declares a global of the static `type_`, and returns the function that emits its address."""
    name, number = b.create_symbol("global"), type_.element.wrap_value(7)
    contents, literal = (
        Buffer.from_values([number] * type_.count),
        type_.element.format_literal(number),
    )
    b.add_declaration(f'memref.global "private" {name} : {type_} = dense<{literal}>')
    return lambda user: user.emit_op(f"memref.get_global {name} : {type_}", type_, lambda: contents)


def has_elements(type_: Type) -> bool:
    return type_.count > 0


def emit_load(b: Builder, buffer: Value, at: Sequence[Value]) -> Value:
    type_, text = buffer.type, f"memref.load {buffer}[{join(at)}] : {buffer.type}"
    return b.emit_op(
        text, type_.scalar, lambda m, *p: m.load(linearize_index(type_.shape, p)), buffer, *at
    )


def emit_store(b: Builder, number: Value, buffer: Value, at: Sequence[Value]) -> None:
    shape, text = buffer.type.shape, f"memref.store {number}, {buffer}[{join(at)}] : {buffer.type}"
    b.emit_effect(text, lambda m, n, *p: m.store(linearize_index(shape, p), n), buffer, number, *at)


def emit_buffer(b: Builder, type_: Type) -> Value:
    return emit_memref_cast(b, emit_allocation(b, type_), type_)


def emit_random_buffer(b: Builder) -> None:
    type_, style = b.pick_type("memref"), b.rng.random()
    static = type_.with_shape(type_.shape)
    # The entry function returns only fresh buffers, so its stack cannot escape.
    if style < 0.15 and b.is_entry and b.depth == 0:
        b.add_to_scope(emit_memref_cast(b, emit_allocation(b, static, "alloca"), type_))
    elif style > 0.9 and not type_.element.is_vector:
        b.add_to_scope(emit_memref_cast(b, declare_global(b, static)(b), type_))
    else:
        b.add_to_scope(emit_buffer(b, type_))


def emit_random_fill(b: Builder) -> None:
    emit_buffer_fill(b, b.pick_any("memref"))


def emit_load_or_store(b: Builder) -> None:
    buffer = b.pick_any("memref", has_elements)
    if b.sample_bernoulli(0.6):
        emit_store(b, b.pick_value(buffer.type.scalar), buffer, b.emit_indices(buffer.type))
    else:
        b.add_to_scope(emit_load(b, buffer, b.emit_indices(buffer.type)))


def emit_subview(b: Builder) -> None:
    part = replace(b.pick_type("memref"), strided=True)
    found = b.find_value(lambda v: v.type.kind == "memref" and can_be_slice_of(part, v.type))
    if found:
        b.add_to_scope(emit_subview_of(b, found, part))


def emit_subview_of(b: Builder, source: Value, part: Type) -> Value:
    """A subview of type `part`, whose strides and offset must be dynamic."""
    whole = emit_memref_cast(b, source, replace(source.type, strided=True))
    where = sample_slice_of_type(b, part, whole.type)

    def evaluate(m: Buffer, *at: int) -> Buffer:
        return Buffer(m.storage, [m.positions[position] for position in where.positions(at)])

    text = f"memref.subview {whole}{where} : {whole.type} to {part}"
    return b.emit_op(text, part, evaluate, whole, *where.operands)


def emit_temporary(b: Builder) -> None:
    """A buffer that the program frees itself."""
    buffer = emit_allocation(b, b.pick_type("memref"))
    b.emit_statement()
    emit_print(b, buffer)
    b.emit_line(f"memref.dealloc {format_operands(buffer)}")


def emit_conditional_realloc(b: Builder, old: Value, test: Value) -> Value:
    type_, size = old.type, b.emit_size(4)
    text = (
        f"scf.if {test} -> {type_} {{\n"
        f"%grown = memref.realloc {old}({size}) : {type_} to {type_}\n"
        f"scf.yield %grown : {type_}\n}} else {{\nscf.yield {format_operands(old)}\n}}"
    )
    return b.emit_op(text, type_, lambda m: m, old)


def pick_reallocatable_type(b: Builder) -> Type:
    return b.pick_type("memref").with_shape([2], [0])


def emit_realloc_loop(b: Builder) -> None:
    """A loop that reallocates a buffer in some iterations."""

    def build(iv: Value, arguments: list[Value]) -> list[Value]:
        return [emit_conditional_realloc(b, b.scope.pop(), emit_condition(b))]

    (grown,) = emit_counted_loop(
        b, emit_trip_count(b), [emit_allocation(b, pick_reallocatable_type(b))], build
    )
    emit_print(b, emit_load(b, grown, [b.get_constant(1)]))


def emit_conditional_deallocs(b: Builder) -> None:
    """Two bufferization.dealloc ops that free some aliasing buffers between them."""
    # An empty buffer need not have an address of its own.
    type_ = b.pick_matching_type("memref", has_elements)
    type_ = type_.with_shape(type_.shape)
    owned = [(emit_allocation(b, type_), emit_condition(b)) for _ in range(b.rng.randint(1, 3))]
    entries = list(owned)
    for _ in range(b.rng.randint(0, 2)):
        test, lhs, rhs = emit_condition(b), b.rng.choice(entries), b.rng.choice(entries)
        entries.append((emit_select(b, test, lhs[0], rhs[0]), emit_select(b, test, lhs[1], rhs[1])))
    b.rng.shuffle(entries)
    kept = [b.rng.choice(entries)[0] for _ in range(b.rng.randint(0, 2))]
    retained = [*kept, b.pick_value(type_)]
    flags = [b.create_value(I1) for _ in retained]

    def dealloc(pairs: list[tuple[Value, Value]]) -> str:
        buffers, tests = zip(*pairs)
        return f"bufferization.dealloc ({format_operands(*buffers)}) if ({join(tests)})"

    def evaluate(env: Env) -> list[bool]:
        freed = [env[buffer.name].storage for buffer, test in entries if env[test.name]]
        return [
            any(m.storage is storage for storage in freed) for m in lookup_values(env, retained)
        ]

    b.emit_line(f"{format_results(flags)}{dealloc(entries)} retain ({format_operands(*retained)})")
    b.add_evaluator(flags, evaluate)
    for value in (*flags, *kept):
        emit_print(b, value)
    true = b.get_constant(1, I1)
    rest = [
        (buffer, b.emit_op(f"arith.xori {test}, {true} : i1", I1, lambda c: not c, test))
        for buffer, test in owned
    ]
    b.emit_line(dealloc([*[(buffer, true) for buffer in kept], *rest]))
