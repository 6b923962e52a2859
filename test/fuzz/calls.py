"""Random functions, and calls to them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from builder import I32, INDEX, Builder, Type, Value, format_arguments, format_operands, join
from control import (
    create_values_like,
    emit_less_than,
    emit_region,
    format_results,
    format_types,
    lookup_values,
    sample_carried_types,
)
from scalars import emit_print, emit_random_print


@dataclass
class Callee:
    name: str
    builder: Builder
    # They follow `%one`, and an index that bounds recursion.
    parameters: list[Type]
    results: list[Type]
    # The ABI may clone a returned buffer, so callers must not rely on what it aliases.
    returns_fresh: bool


def emit_call(b: Builder, callee: Callee, arguments: Sequence[Value]) -> list[Value]:
    results = [b.create_value(type_) for type_ in callee.results]
    operands = [b.one, *arguments]
    signature = f"{format_types(operands)} -> {format_types(results)}"
    b.emit_line(f"{format_results(results)}func.call {callee.name}({join(operands)}) : {signature}")
    b.add_evaluator(
        results, lambda env: callee.builder.evaluate_call(lookup_values(env, arguments))
    )
    return results


def emit_call_with_fuel(b: Builder, callee: Callee, fuel: Value) -> list[Value]:
    """Returns the results that later statements may use."""
    arguments = [fuel, *[b.pick_value(type_) for type_ in callee.parameters]]
    usable = []
    for result in emit_call(b, callee, arguments):
        if result.type.kind == "memref" and not callee.returns_fresh:
            emit_print(b, result)
        else:
            usable.append(result)
    return usable


def emit_recursion(b: Builder, callee: Callee) -> None:
    fuel = b.body.arguments[0]
    test, results = (
        emit_less_than(b, b.get_constant(0), fuel),
        [b.create_value(type_) for type_ in callee.results],
    )
    b.emit_line(f"{format_results(results)}scf.if {test} -> {format_types(results)} {{")
    with b.enter_region() as deeper:
        less = b.emit_op(
            f"arith.subi {fuel}, {b.get_constant(1)} : index", INDEX, lambda k: k - 1, fuel
        )
        b.add_to_scope(*emit_call_with_fuel(b, callee, less))
        deeper.results = [b.pick_value(type_) for type_ in callee.results]
        b.emit_line(f"scf.yield {format_operands(*deeper.results)}\n}} else {{")
    base = emit_region(b, callee.results, "scf.yield {}\n}}")
    b.add_evaluator(results, lambda env: (deeper if env[test.name] else base).run(env))
    b.add_to_scope(*results)


def define_function(caller: Builder, is_entry: bool = False) -> Callee:
    program = caller.program
    b = Builder(program, caller.rng.getrandbits(48), 0 if is_entry else caller.depth + 1)
    b.is_entry = is_entry
    types = [I32, *sample_carried_types(b), *(sample_carried_types(b) if is_entry else [])]
    b.body.arguments = [b.create_value(INDEX, 2), *[b.create_value(type_) for type_ in types]]
    b.add_to_scope(*b.body.arguments)
    name = "@f" if is_entry else f"@g{next(program.names)}"
    callee = Callee(name, b, types, sample_carried_types(b), b.sample_bernoulli(0.5) or is_entry)
    parameters = [format_arguments([b.one])]
    for argument in b.body.arguments:
        mark = b.rng.choice(("", "", "true", "false")) if argument.type.kind == "tensor" else ""
        parameters.append(
            format_arguments([argument]) + (mark and f" {{bufferization.writable = {mark}}}")
        )
    visibility = b.rng.choice(("", "private ", "private "))

    b.emit_statements(program.statement_limit // 2)
    if not is_entry and b.sample_bernoulli(0.25):
        b.emit_statement(lambda b: emit_recursion(b, callee))
        b.emit_statement()
    for _ in range(3 if is_entry else 0):
        b.emit_statement(emit_random_print)
    b.body.results = [
        b.emit_value(type_)
        if type_.kind == "memref" and callee.returns_fresh
        else b.pick_value(type_)
        for type_ in callee.results
    ]
    b.emit_line(f"return {format_operands(*b.body.results)}")
    header = f"{visibility}{name}({join(parameters)}) -> ({join(callee.results)})"
    # Inlined into @main, the entry function would be folded to constants at -O3.
    attributes = ['passthrough = ["noinline"]'] if is_entry else []
    if b.has_feature("c-interface") and b.sample_bernoulli(0.7):
        attributes.append("llvm.emit_c_interface")
    header += f" attributes {{{join(attributes)}}}" if attributes else ""
    program.declarations.append(b.format_function(header))
    program.callees.append(callee)
    return callee


def emit_outlined(
    b: Builder, emit_body: Callable[..., Value], *operands: Value, visibility: str = "private"
) -> Value:
    """Calls a new function that returns `emit_body(builder, *arguments)`."""
    inner, name = Builder(b.program, b.rng.getrandbits(48), b.depth + 1), b.create_symbol("g")
    inner.body.arguments = create_values_like(inner, operands)
    result = emit_body(inner, *inner.body.arguments)
    inner.body.results = [result]
    inner.emit_line(f"return {format_operands(result)}")
    parameters = format_arguments([inner.one, *inner.body.arguments])
    b.add_declaration(inner.format_function(f"{visibility} {name}({parameters}) -> {result.type}"))
    return emit_call(b, Callee(name, inner, [], [result.type], False), operands)[0]


def emit_inline_or_outlined(b: Builder, emit_body: Callable[..., Value], *operands: Value) -> Value:
    if b.sample_bernoulli(0.5):
        return emit_body(b, *operands)
    return emit_outlined(b, emit_body, *operands, visibility=b.rng.choice(("", *["private"] * 3)))


def emit_random_call(b: Builder) -> None:
    known = b.program.callees
    callee = known[-1] if b.sample_bernoulli(0.4) and known else define_function(b)
    b.add_to_scope(*emit_call_with_fuel(b, callee, b.emit_index(2)))
