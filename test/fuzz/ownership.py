"""Statements in which it is hard to tell who owns a buffer, or how long it lives."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from buffers import (
    declare_global,
    emit_allocation,
    emit_buffer_fill,
    emit_conditional_realloc,
    emit_load,
    emit_memref_cast,
    emit_uninitialized,
    format_elementwise_generic,
    has_elements,
    pick_reallocatable_type,
)
from builder import (
    I1,
    INDEX,
    Buffer,
    Builder,
    Env,
    Type,
    Value,
    format_arguments,
    format_operands,
    join,
)
from calls import emit_inline_or_outlined, emit_outlined
from control import emit_counted_loop, emit_trip_count
from elements import ELEMENTS
from scalars import emit_condition, emit_conversion, emit_integer_op, emit_print


def emit_conditional_clone(b: Builder) -> None:
    """Yields a buffer or its clone. A write to either after the clone would be undefined."""

    def emit_body(b: Builder, source: Value, lhs: Value, rhs: Value) -> Value:
        type_, name = source.type, b.rng.choice(("ori", "andi"))
        apply = max if name == "ori" else min
        test = b.emit_op(f"arith.{name} {lhs}, {rhs} : i1", I1, apply, lhs, rhs)
        regions = [
            f"scf.yield {format_operands(source)}",
            f"%clone = bufferization.clone {format_operands(source)} to {type_}\n"
            f"scf.yield %clone : {type_}",
        ][:: b.rng.choice((1, 1, -1))]
        text = f"scf.if {test} -> {type_} {{\n{regions[0]}\n}} else {{\n{regions[1]}\n}}"
        result = b.emit_op(text, type_, lambda m: m, source)
        return result if b.sample_bernoulli(0.3) else emit_load(b, result, b.emit_indices(type_))

    source = b.emit_value(b.pick_matching_type("memref", has_elements))
    result = emit_inline_or_outlined(b, emit_body, source, emit_condition(b), emit_condition(b))
    b.interleave_statements(partial(emit_print, value=result), partial(emit_print, value=source))


def emit_byte_views(b: Builder) -> None:
    """Disjoint memref.view ops of one allocation, which later statements use like any buffer."""
    type_ = b.pick_type("memref")
    view_type, byte_size = replace(type_, strided=False), type_.count * type_.element.byte_size
    count = b.rng.randint(2, 3)
    pool_type = replace(type_.with_shape([count * byte_size]), element=ELEMENTS["i8"])
    pool, views = b.emit_op(f"memref.alloc() : {pool_type}", pool_type, tuple), []
    for number in range(count):
        operands = f"{pool}[{b.emit_size(number * byte_size)}][{b.emit_dynamic_sizes(type_)}]"
        text = f"memref.view {operands} : {pool_type} to {view_type}"
        view = b.emit_op(text, view_type, lambda: Buffer.from_values([0] * type_.count))
        emit_buffer_fill(b, view)
        views.append(emit_memref_cast(b, view, type_))
    if b.sample_bernoulli(0.3):
        # Above 32 buffers that may alias, deallocation compares addresses at run time.
        inits = [b.rng.choice(views) for _ in range(36 if b.sample_bernoulli(0.3) else 3)]
        views = emit_counted_loop(
            b, emit_trip_count(b), inits, lambda _, old: [*old[1:], b.emit_value(type_)]
        )
        emit_print(b, views[-1])
    b.add_to_scope(*views[:3])


def emit_global_or_allocation(b: Builder) -> None:
    """A private function returns a global or a new buffer, and the caller writes the result."""
    type_ = b.pick_matching_type("memref", lambda t: not t.element.is_vector)
    static = type_.with_shape(type_.shape)
    emit_global = declare_global(b, static)

    def emit_body(b: Builder, test: Value) -> Value:
        result, regions = b.create_value(static), []
        b.emit_line(f"{result} = scf.if {test} -> {static} {{")
        for emit_buffer, end in ((emit_global, "} else {"), (lambda b: b.emit_value(static), "}")):
            with b.enter_region() as region:
                region.results = [emit_buffer(b)]
                b.emit_line(f"scf.yield {format_operands(*region.results)}\n{end}")
            regions.append(region)
        b.add_evaluator([result], lambda env: regions[not env[test.name]].run(env))
        return result

    result = emit_memref_cast(b, emit_outlined(b, emit_body, emit_condition(b)), type_)
    b.add_to_scope(result)
    b.interleave_statements(
        partial(emit_buffer_fill, buffer=result), lambda b: emit_print(b, emit_global(b))
    )


def emit_callee_realloc(b: Builder) -> None:
    """A callee that reallocates its argument on one path."""

    def emit_body(b: Builder, old: Value, test: Value) -> Value:
        grown = emit_conditional_realloc(b, old, test)
        return grown if b.sample_bernoulli(0.3) else emit_load(b, grown, [b.emit_index(1)])

    buffer = emit_allocation(b, pick_reallocatable_type(b))
    b.interleave_statements(*[partial(emit_print, value=buffer)] * b.rng.randint(0, 1))
    result = emit_outlined(b, emit_body, buffer, emit_condition(b))
    emit_print(b, emit_load(b, result, [b.emit_index(1)]) if result.type.rank else result)


def emit_prefetch(b: Builder) -> None:
    buffer = b.pick_any("memref", has_elements)
    name, at = "memref", b.emit_indices(buffer.type)
    if b.sample_bernoulli(0.5):
        name, at = "affine", [0] * buffer.type.rank
    access = b.rng.choice(("read", "write"))
    b.emit_line(
        f"{name}.prefetch {buffer}[{join(at)}], {access}, locality<3>, data : {buffer.type}"
    )


def emit_buffer_reduction(b: Builder) -> None:
    """An scf.parallel that adds up the buffers that its iterations allocate."""
    type_ = replace(b.pick_type("memref"), strided=False)
    count, init = emit_trip_count(b), emit_allocation(b, type_)
    iv, result, lhs, rhs = b.create_value(INDEX, 2), *(b.create_value(type_) for _ in range(3))
    b.emit_line(
        f"{result} = scf.parallel ({iv}) = ({b.get_constant(0)}) to ({count}) "
        f"step ({b.get_constant(1)}) init ({init}) -> {type_} {{"
    )
    with b.enter_region([iv]) as body:
        b.add_to_scope(emit_conversion(b, iv, type_.scalar))
        body.results = [emit_allocation(b, type_)]
    b.emit_line(
        f"scf.reduce({format_operands(*body.results)}) {{\n^bb0({format_arguments([lhs, rhs])}):"
    )
    total = b.rng.choice((lhs, rhs, None))
    with b.enter_region():
        total = total or emit_uninitialized(b, type_)
    elements = [b.create_value(type_.scalar) for _ in range(3)]
    b.emit_line(
        f"{format_elementwise_generic([lhs, rhs], total)}\n^bb0({format_arguments(elements)}):"
    )
    with b.enter_region(elements[:2]) as addition:
        addition.results = [emit_integer_op(b, *elements[:2], "addi")]
    b.emit_line(
        f"linalg.yield {format_operands(*addition.results)}\n}}\n"
        f"scf.reduce.return {format_operands(total)}\n}}\n}}"
    )

    def evaluate(env: Env) -> list[Buffer]:
        sums = env[init.name].read()
        for index in range(env[count.name]):
            terms = body.run(env, [index])[0].read()
            sums = [addition.run(env, pair)[0] for pair in zip(sums, terms)]
        return [Buffer.from_values(sums)]

    b.add_evaluator([result], evaluate)
    b.add_to_scope(result)
    emit_print(b, result)


def emit_affine_stencil(b: Builder) -> None:
    """A loop that yields a new buffer, whose memref.dim bounds an affine.for."""
    type_ = b.pick_type("memref").with_shape([b.rng.randint(0, 4)], [0])
    size = b.emit_size(type_.count)

    def emit_sized_buffer() -> Value:
        text = f"memref.alloc({size}) : {type_}"
        return b.emit_op(text, type_, lambda: Buffer.from_values([0] * type_.count))

    def build(iv: Value, arguments: list[Value]) -> list[Value]:
        old, new, element = arguments[0], emit_sized_buffer(), b.create_value(type_.scalar)
        b.emit_line(f"%extent = memref.dim {new}, {b.get_constant(0)} : {type_}")
        b.emit_line(f"affine.for %i = 0 to %extent {{\n{element} = affine.load {old}[%i] : {type_}")
        with b.enter_region([element]) as body:
            body.results = [emit_integer_op(b, element, b.pick_value(type_.scalar))]
        b.emit_line(f"affine.store {body.results[0]}, {new}[%i] : {type_}\n}}")

        def evaluate(env: Env) -> list[Buffer]:
            return [Buffer.from_values(body.run(env, [x])[0] for x in env[old.name].read())]

        b.add_evaluator([new], evaluate)
        return [new]

    init = emit_sized_buffer()
    emit_buffer_fill(b, init)
    b.add_to_scope(*emit_counted_loop(b, emit_trip_count(b), [init], build))
    emit_print(b, b.scope[-1])


def emit_stack_buffer(b: Builder) -> None:
    """A memref.alloca at any depth. No memref that may alias it leaves the statement."""
    type_, scope = b.pick_type("memref"), list(b.scope)
    buffer = emit_memref_cast(b, emit_allocation(b, type_, "alloca"), type_)
    b.add_to_scope(buffer)
    b.interleave_statements(partial(emit_print, value=buffer))
    b.scope = scope


def emit_long_alloca_loop(b: Builder) -> None:
    """A loop that overflows a stack of 8 MiB unless its memref.alloca is hoisted."""
    count = 16384 if b.program.uses_pipeline else 2
    type_, start = Type("memref", (128,), element=INDEX.element), b.emit_index(3)
    text = (
        f"scf.for %i = {b.get_constant(0)} to {b.emit_size(count)} step {b.get_constant(1)} "
        f"iter_args(%sum = {start}) -> index {{\n%scratch = memref.alloca() : {type_}\n"
        f"%position = arith.remui %i, {b.get_constant(type_.count)} : index\n"
        f"memref.store %i, %scratch[%position] : {type_}\n"
        f"%element = memref.load %scratch[%position] : {type_}\n"
        "%next = arith.addi %sum, %element : index\nscf.yield %next : index\n}"
    )
    emit_print(b, b.emit_op(text, INDEX, lambda n: n + count * (count - 1) // 2, start))
