"""Structured loops and conditionals. They carry values of whatever types the program has."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from builder import (
    I1,
    I32,
    INDEX,
    Body,
    Builder,
    Env,
    Statement,
    Type,
    Value,
    format_arguments,
    format_operands,
    join,
)
from scalars import emit_condition

MAX_DEPTH = 3


def require_depth(build: Statement) -> Statement:
    return lambda b: b.depth < MAX_DEPTH and build(b)


def require_cfg(build: Statement) -> Statement:
    return require_depth(lambda b: b.may_branch and build(b))


def sample_carried_types(b: Builder, least: int = 1) -> list[Type]:
    common = b.pick_type()
    return [
        common if b.sample_bernoulli(0.6) else b.pick_type() for _ in range(b.rng.randint(least, 3))
    ]


def create_values_like(b: Builder, values: Sequence[Value]) -> list[Value]:
    return [b.create_value(value.type) for value in values]


def format_iter_args(arguments: Sequence[Value], inits: Sequence[Value]) -> str:
    return join(f"{argument} = {init}" for argument, init in zip(arguments, inits))


def format_results(results: Sequence[Value]) -> str:
    return f"{join(results)} = " if results else ""


def format_types(values: Sequence[Value]) -> str:
    return f"({join(value.type for value in values)})"


def lookup_values(env: Env, values: Sequence[Value]) -> list[Any]:
    return [env[value.name] for value in values]


def emit_iteration(b: Builder, arguments: Sequence[Value]) -> list[Value]:
    """Runs some statements, then keeps, swaps, repeats or replaces each carried value."""
    b.emit_statements(1)
    values = []
    for argument in arguments:
        peers = [other for other in arguments if other.type == argument.type]
        style = b.rng.random()
        if style < 0.25:
            values.append(peers[(peers.index(argument) + b.rng.randint(0, 1)) % len(peers)])
        else:
            values.append(
                b.emit_value(argument.type) if style < 0.35 else b.pick_value(argument.type)
            )
    return values


def emit_region(b: Builder, types: Sequence[Type], exit_: str, may_branch: bool = False) -> Body:
    """`exit_` is the terminator, with a hole for its operands."""
    with b.enter_region(may_branch=may_branch) as body:
        b.emit_statements()
        body.results = [b.pick_value(type_) for type_ in types]
        b.emit_line(exit_.format(format_operands(*body.results)).replace("()", ""))
    return body


def emit_trip_count(b: Builder) -> Value:
    return (
        b.emit_index(3)
        if b.sample_bernoulli(0.3)
        else b.emit_size(b.rng.choice((0, 1, 2, 2, 3, 3)))
    )


def emit_counted_loop(
    b: Builder,
    trip_count: Value,
    inits: Sequence[Value],
    build: Callable[[Value, list[Value]], Sequence[Value]],
    is_affine: bool = False,
) -> list[Value]:
    iv = b.create_value(INDEX, max(0, (trip_count.limit or 0) - 1))
    arguments = [b.create_value(init.type, is_defined=init.is_defined) for init in inits]
    results = create_values_like(b, inits)
    header = f"scf.for {iv} = {b.get_constant(0)} to {trip_count} step {b.get_constant(1)}"
    if is_affine:
        header = f"affine.for {iv} = 0 to {trip_count.limit}"
    carries = (
        f" iter_args({format_iter_args(arguments, inits)}) -> {format_types(inits)}"
        if inits
        else ""
    )
    b.emit_line(f"{format_results(results)}{header}{carries} {{")
    with b.enter_region([iv, *arguments]) as body:
        body.results = build(iv, arguments)
        b.emit_line(
            f"{'affine' if is_affine else 'scf'}.yield {format_operands(*body.results)}\n}}"
        )

    def evaluate(env: Env) -> list[Any]:
        state = lookup_values(env, inits)
        for iteration in range(env[trip_count.name]):
            state = body.run(env, [iteration, *state])
        return state

    b.add_evaluator(results, evaluate)
    return results


def emit_for_loop(b: Builder) -> None:
    is_affine = b.sample_bernoulli(0.15)
    trip_count = b.get_constant(b.rng.randint(0, 3)) if is_affine else emit_trip_count(b)
    inits = [b.pick_value(type_) for type_ in sample_carried_types(b, 0)]
    b.add_to_scope(
        *emit_counted_loop(b, trip_count, inits, lambda _, args: emit_iteration(b, args), is_affine)
    )


def emit_increment(b: Builder, counter: Value) -> Value:
    return b.emit_op(
        f"arith.addi {counter}, {b.get_constant(1)} : index", INDEX, lambda k: k + 1, counter
    )


def emit_less_than(b: Builder, lhs: Value, rhs: Value) -> Value:
    return b.emit_op(f"arith.cmpi ult, {lhs}, {rhs} : index", I1, lambda x, y: x < y, lhs, rhs)


def run_while(env: Env, inits: Sequence[Value], test: Body, step: Body) -> list[Any]:
    going, *state = test.run(env, lookup_values(env, inits))
    while going:
        going, *state = test.run(env, step.run(env, state))
    return state


def emit_while_loop(b: Builder) -> None:
    trip_count = emit_trip_count(b)
    inits = [b.get_constant(0), *[b.pick_value(type_) for type_ in sample_carried_types(b)]]
    before = [b.create_value(INDEX, trip_count.limit), *create_values_like(b, inits[1:])]
    types = (
        [value.type for value in inits[1:]] if b.sample_bernoulli(0.6) else sample_carried_types(b)
    )
    after = [b.create_value(INDEX, trip_count.limit), *[b.create_value(type_) for type_ in types]]
    results = create_values_like(b, after)
    signature = f"{format_types(inits)} -> {format_types(results)}"
    b.emit_line(
        f"{format_results(results)}scf.while ({format_iter_args(before, inits)}) : {signature} {{"
    )
    with b.enter_region(before) as test:
        if b.sample_bernoulli(0.4):
            b.emit_statements()
        passed = [before[0], *[b.pick_value(type_) for type_ in types]]
        if types == [value.type for value in before[1:]] and b.sample_bernoulli(0.6):
            passed = before
        test.results = [emit_less_than(b, before[0], trip_count), *passed]
        b.emit_line(f"scf.condition({test.results[0]}) {format_operands(*passed)}")
    b.emit_line(f"}} do {{\n^bb0({format_arguments(after)}):")
    with b.enter_region(after) as step:
        b.emit_statements(1)
        step.results = [
            emit_increment(b, after[0]),
            *[b.pick_value(value.type) for value in inits[1:]],
        ]
        b.emit_line(f"scf.yield {format_operands(*step.results)}\n}}")
    b.add_evaluator(results, lambda env: run_while(env, inits, test, step))
    b.add_to_scope(*results[1:])


def emit_while_without_inits(b: Builder) -> None:
    """An scf.while whose first region runs once, and forwards values."""
    types = sample_carried_types(b)
    results, arguments = ([b.create_value(type_) for type_ in types] for _ in range(2))
    false = (
        emit_less_than(b, b.one, b.get_constant(1))
        if b.sample_bernoulli(0.5)
        else b.get_constant(0, I1)
    )
    b.emit_line(f"{format_results(results)}scf.while : () -> {format_types(results)} {{")
    b.add_evaluator(results, emit_region(b, types, f"scf.condition({false}) {{}}").run)
    b.emit_line(f"}} do {{\n^bb0({format_arguments(arguments)}):\nscf.yield\n}}")
    b.add_to_scope(*results)


def emit_parallel_sums(b: Builder) -> None:
    trip_count, iv = emit_trip_count(b), b.create_value(INDEX, 2)
    inits = [b.pick_value(I32) for _ in range(b.rng.randint(1, 3))]
    results = create_values_like(b, inits)
    b.emit_line(
        f"{format_results(results)}scf.parallel ({iv}) = ({b.get_constant(0)}) to ({trip_count}) "
        f"step ({b.get_constant(1)}) init ({join(inits)}) -> {format_types(inits)} {{"
    )
    with b.enter_region([iv]) as body:
        b.add_to_scope(b.emit_op(f"arith.index_cast {iv} : index to i32", I32, int, iv))
        body.results = [b.pick_value(I32) for _ in inits]
        add = "{\n^bb0(%l: i32, %r: i32):\n%s = arith.addi %l, %r : i32\n"
        add += "scf.reduce.return %s : i32\n}"
        b.emit_line(f"scf.reduce({format_operands(*body.results)}) {join([add] * len(inits))}\n}}")

    def evaluate(env: Env) -> Iterator[int]:
        terms = [body.run(env, [iteration]) for iteration in range(env[trip_count.name])]
        return (
            I32.element.wrap_value(sum(column)) for column in zip(lookup_values(env, inits), *terms)
        )

    b.add_evaluator(results, evaluate)
    b.add_to_scope(*results)


def emit_conditional(b: Builder) -> None:
    test, types = emit_condition(b), sample_carried_types(b, 0)
    results = [b.create_value(type_) for type_ in types]
    b.emit_line(f"{format_results(results)}scf.if {test} -> {format_types(results)} {{")
    has_else = bool(types) or b.sample_bernoulli(0.5)
    then = emit_region(b, types, "scf.yield {}\n}}" + " else {{" * has_else)
    otherwise = emit_region(b, types, "scf.yield {}\n}}") if has_else else Body()
    b.add_evaluator(results, lambda env: (then if env[test.name] else otherwise).run(env))
    b.add_to_scope(*results)


def emit_index_switch(b: Builder) -> None:
    index, types = b.emit_index(2), sample_carried_types(b)
    results = [b.create_value(type_) for type_ in types]
    b.emit_line(f"{format_results(results)}scf.index_switch {index} -> {join(types)}")
    arms = []
    for header in ("case 0", "case 1", "default"):
        b.emit_line(f"{header} {{")
        arms.append(emit_region(b, types, "scf.yield {}\n}}"))
    b.add_evaluator(results, lambda env: arms[env[index.name]].run(env))
    b.add_to_scope(*results)


def emit_execute_region(b: Builder) -> None:
    types = sample_carried_types(b)
    results = [b.create_value(type_) for type_ in types]
    b.emit_line(f"{format_results(results)}scf.execute_region -> {format_types(results)} {{")
    b.add_evaluator(results, emit_region(b, types, "scf.yield {}\n}}", may_branch=True).run)
    b.add_to_scope(*results)
