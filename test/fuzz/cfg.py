"""Statements made of blocks and cf branches."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from builder import I1, I32, INDEX, Builder, Env, Value, format_arguments, format_operands, join
from control import (
    create_values_like,
    emit_increment,
    emit_iteration,
    emit_less_than,
    emit_region,
    emit_trip_count,
    lookup_values,
    run_while,
    sample_carried_types,
)


@contextmanager
def emit_from_seed(b: Builder, keys: Sequence[int]) -> Iterator[None]:
    """Builds from one of `keys`. What is built from the same key looks alike."""
    saved, variation = b.variation, random.Random(b.rng.getrandbits(32))
    key = b.rng.choice(keys)
    b.variation = saved or variation
    with b.use_seed(key):
        yield
    b.variation = saved


def generate_seeds(b: Builder) -> list[int]:
    return [b.rng.getrandbits(32) for _ in range(b.rng.choice((1, 1, 2, 4)))]


def format_successor(label: str, values: Sequence[Value]) -> str:
    return f"{label}({format_operands(*values)})" if values else label


def start_block(b: Builder, label: str, arguments: Sequence[Value] = ()) -> None:
    b.emit_line(f"{label}({format_arguments(arguments)}):" if arguments else f"{label}:")


def emit_branch(b: Builder, edges: Sequence[tuple[str, Sequence[Value]]], index: Value) -> None:
    successors = [format_successor(*edge) for edge in edges]
    has_default_operands = b.has_feature("switch-default")
    if len(edges) == 2 and not (has_default_operands and b.sample_bernoulli(0.5)):
        b.emit_line(f"cf.cond_br {emit_less_than(b, index, b.get_constant(1))}, {join(successors)}")
        return
    flag = b.emit_op(f"arith.index_cast {index} : index to i32", I32, int, index)
    cases = [f"{number}: {successor}" for number, successor in enumerate(successors)]
    # MLIR cannot parse what it prints for a default operand such as `%0#1`, so the input has
    # none: the operands are block arguments, or the default block is unique and takes none.
    block = b.create_label()
    if has_default_operands:
        label, operands = edges[-1]
        arguments = create_values_like(b, operands)
        b.emit_line(f"cf.br {format_successor(block, operands)}")
        start_block(b, block, arguments)
        default = format_successor(label, arguments)
        b.emit_line(f"cf.switch {flag} : i32, [default: {default}, {join(cases[:-1])}]")
        return
    b.emit_line(f"cf.switch {flag} : i32, [default: {block}, {join(cases)}]")
    b.emit_line(f'{block}:\ncf.assert {b.get_constant(0, I1)}, "{block}"\ncf.br {successors[0]}')


def emit_cf_conditional(b: Builder) -> None:
    labels, exit_ = [b.create_label() for _ in range(b.rng.choice((2, 2, 3)))], b.create_label()
    types, passed_types, keys = (
        sample_carried_types(b, 0),
        sample_carried_types(b, 0)[:1],
        generate_seeds(b),
    )
    index = b.emit_index(len(labels) - 1)
    passed = [[b.pick_value(type_) for type_ in passed_types] for _ in labels]
    emit_branch(b, list(zip(labels, passed)), index)
    arms = []
    for label, values in zip(labels, passed):
        with (
            emit_from_seed(b, keys),
            b.enter_region(create_values_like(b, values), may_branch=True) as body,
        ):
            start_block(b, label, body.arguments)
            b.emit_statements()
            body.results = [b.pick_value(type_) for type_ in types]
            b.emit_line(f"cf.br {format_successor(exit_, body.results)}")
        arms.append(body)
    results = [b.create_value(type_) for type_ in types]
    start_block(b, exit_, results)
    b.add_evaluator(
        results,
        lambda env: arms[env[index.name]].run(env, lookup_values(env, passed[env[index.name]])),
    )
    b.add_to_scope(*results)


def emit_cf_triangle(b: Builder) -> None:
    """A conditional branch with a critical edge, which bypasses one block."""
    label, exit_, types, index = (
        b.create_label(),
        b.create_label(),
        sample_carried_types(b, 0),
        b.emit_index(1),
    )
    bypassed, results = (
        [b.pick_value(type_) for type_ in types],
        [b.create_value(type_) for type_ in types],
    )
    emit_branch(b, [(label, []), (exit_, bypassed)], index)
    start_block(b, label)
    body = emit_region(b, types, f"cf.br {exit_}({{}})", may_branch=True)
    start_block(b, exit_, results)
    b.add_evaluator(
        results, lambda env: lookup_values(env, bypassed) if env[index.name] else body.run(env)
    )
    b.add_to_scope(*results)


def emit_cf_loop(b: Builder) -> None:
    trip_count, (header, inside, exit_) = emit_trip_count(b), (b.create_label() for _ in range(3))
    inits = [b.get_constant(0), *[b.pick_value(type_) for type_ in sample_carried_types(b)]]
    arguments = [b.create_value(INDEX, trip_count.limit), *create_values_like(b, inits[1:])]
    b.emit_line(f"cf.br {format_successor(header, inits)}")
    start_block(b, header, arguments)
    with b.enter_region(arguments, may_branch=True) as test:
        if b.sample_bernoulli(0.5):
            b.emit_statements()
        test.results = [emit_less_than(b, arguments[0], trip_count)]
        b.emit_line(f"cf.cond_br {test.results[0]}, {inside}, {exit_}")
        visible = b.scope
    # The header dominates both the body and the exit.
    b.scope = visible
    start_block(b, inside)
    with b.enter_region(may_branch=True) as step:
        step.results = [emit_increment(b, arguments[0]), *emit_iteration(b, arguments[1:])]
        b.emit_line(f"cf.br {format_successor(header, step.results)}")
    start_block(b, exit_)
    b.add_evaluator([], lambda env: run_while(env, inits, test, step))


def emit_irreducible_cfg(b: Builder) -> None:
    """Blocks that jump among each other, often irreducibly, until a counter runs out."""
    labels, exit_ = [b.create_label() for _ in range(b.rng.randint(2, 4))], b.create_label()
    inits = [b.get_constant(0), *[b.pick_value(type_) for type_ in sample_carried_types(b)]]
    steps, keys, first = b.emit_size(b.rng.randint(0, 4)), generate_seeds(b), b.emit_index(1)
    emit_branch(b, [(label, inits) for label in labels[:2]], first)
    following, states = [b.rng.randrange(len(labels)) for _ in labels], []
    for label, target in zip(labels, following):
        with emit_from_seed(b, keys):
            arguments = [b.create_value(INDEX, steps.limit), *create_values_like(b, inits[1:])]
            start_block(b, label, arguments)
            with b.enter_region(arguments, may_branch=True) as body:
                passed = [emit_increment(b, arguments[0]), *emit_iteration(b, arguments[1:])]
                body.results = [emit_less_than(b, arguments[0], steps), *passed]
                edges = [
                    format_successor(labels[target], passed),
                    format_successor(exit_, passed[1:]),
                ]
                b.emit_line(f"cf.cond_br {body.results[0]}, {join(edges)}")
        states.append(body)
    results = create_values_like(b, inits[1:])
    start_block(b, exit_, results)

    def evaluate(env: Env) -> list[Any]:
        going, at, state = True, env[first.name], lookup_values(env, inits)
        while going:
            going, *state = states[at].run(env, state)
            at = following[at]
        return state[1:]

    b.add_evaluator(results, evaluate)
    b.add_to_scope(*results)
