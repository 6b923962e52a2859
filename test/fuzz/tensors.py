"""Statements that create tensors, compute from them and access their elements."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce

from buffers import has_elements
from builder import (
    INDEX,
    Builder,
    Env,
    Shape,
    Statement,
    Type,
    Value,
    format_arguments,
    format_operands,
    iterate_indices,
    join,
    linearize_index,
)
from control import format_results, format_types, lookup_values
from scalars import emit_conversion, emit_integer_op, emit_number, emit_print
from slices import is_sliceable

Tensor = tuple[int, ...]


def copy_with_updates(tensor: Tensor, positions: Iterable[int], elements: Iterable[int]) -> Tensor:
    result = list(tensor)
    for position, element in zip(positions, elements):
        result[position] = element
    return tuple(result)


def is_static(type_: Type) -> bool:
    return not type_.dynamic_dims


def pick_tensor(b: Builder, accepts: Callable[[Type], object] = lambda _: True) -> Value:
    if b.sample_bernoulli(0.6):
        return b.pick_value(b.pick_matching_type("tensor", accepts))
    return b.pick_any("tensor", accepts)


def emit_empty(b: Builder, type_: Type) -> Value:
    shared = b.find_value(lambda v: v.type == type_ and not v.is_defined)
    if shared and b.sample_bernoulli(0.6):
        return shared
    text = f"tensor.empty({b.emit_dynamic_sizes(type_)})"
    if b.has_feature("memory-spaces") and b.sample_bernoulli(0.3):
        text = text.replace("tensor.empty", "bufferization.alloc_tensor") + " {memory_space = 3}"
    value = b.emit_op(f"{text} : {type_}", type_, lambda: (None,) * type_.count)
    b.add_to_scope(replace(value, is_defined=False))
    return b.scope[-1]


def pick_destination(b: Builder, type_: Type) -> Value:
    return emit_empty(b, type_) if b.sample_bernoulli(0.45) else b.pick_value(type_)


def emit_tensor_fill(b: Builder, dest: Value) -> Value:
    type_ = dest.type
    number = b.pick_value(type_.scalar) if b.sample_bernoulli(0.5) else emit_number(b, type_.scalar)
    text = f"linalg.fill ins({format_operands(number)}) outs({format_operands(dest)}) -> {type_}"
    return b.emit_op(text, type_, lambda n: (n,) * type_.count, number)


def emit_tensor_cast(b: Builder, value: Value, type_: Type) -> Value:
    if value.type == type_:
        return value
    return b.emit_op(f"tensor.cast {format_operands(value)} to {type_}", type_, tuple, value)


def format_dense(type_: Type, elements: Tensor) -> str:
    rows = [type_.element.format_literal(element) for element in elements]
    for size in reversed(type_.shape if elements else ()):
        rows = [f"[{join(rows[i : i + size])}]" for i in range(0, len(rows), size)]
    return f"dense<{''.join(rows)}> : {type_}"


def emit_tensor(b: Builder, type_: Type) -> Value:
    style, static, start = b.rng.random(), type_.with_shape(type_.shape), b.rng.randint(1, 900)
    if style < 0.25:
        return emit_tensor_fill(b, emit_empty(b, type_))
    if style < 0.5:
        return emit_generic(b, [], emit_empty(b, type_))
    if style < 0.6:
        number = b.pick_value(type_.scalar)
        sizes = f"[{b.emit_dynamic_sizes(type_)}]" if type_.dynamic_dims else ""
        text = f"tensor.splat {number}{sizes} : {type_}"
        return b.emit_op(text, type_, lambda n: (n,) * type_.count, number)
    if style < 0.7 and 0 < type_.count <= 4:
        numbers = [b.pick_value(type_.scalar) for _ in range(type_.count)]
        text = f"tensor.from_elements {join(numbers)} : {static}"
        return emit_tensor_cast(
            b, b.emit_op(text, static, lambda *elements: elements, *numbers), type_
        )
    numbers = (start + (style < 0.92) * i for i in range(type_.count))
    elements = tuple(map(type_.element.wrap_value, numbers))
    text = f"arith.constant {format_dense(static, elements)}"
    return emit_tensor_cast(b, b.emit_op(text, static, lambda: elements), type_)


def emit_generic(
    b: Builder, inputs: Sequence[Value], dest: Value, emit_side_effect: Statement | None = None
) -> Value:
    """A linalg.generic that may read `dest`, and its inputs backwards or transposed."""
    type_, dims = dest.type, [f"d{d}" for d in range(dest.type.rank)]
    is_square = len(set(type_.shape)) == 1
    accesses: list[tuple[list[str], Callable[[Shape], Shape]]] = [(dims, lambda p: p)] * 6
    if is_square:
        accesses.append((dims[::-1], lambda p: p[::-1]))
    if is_static(type_) and is_sliceable(type_):
        last = type_.shape[0] - 1
        accesses.append(([f"{last} - d0", *dims[1:]], lambda p: (last - p[0], *p[1:])))
    chosen = [*[b.rng.choice(accesses) for _ in inputs], accesses[0]]
    maps = join(f"affine_map<({join(dims)}) -> ({join(results)})>" for results, _ in chosen)
    kinds = join(['"parallel"'] * type_.rank)
    result, operands, total = b.create_value(type_), [*inputs, dest], emit_number(b, type_.scalar)
    arguments = [b.create_value(type_.scalar) for _ in operands]
    b.emit_line(
        f"{result} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
        f"{f'ins({format_operands(*inputs)})' if inputs else ''} outs({format_operands(dest)}) {{"
        f"\n^bb0({format_arguments(arguments)}):"
    )
    d, index = b.rng.randrange(type_.rank or 1), b.create_value(INDEX)
    read = arguments if dest.is_defined and b.sample_bernoulli(0.6) else arguments[:-1]
    captured = b.find_value(lambda v: v.type == type_ and v.is_defined)
    with b.enter_region([index, *arguments]) as body:
        if emit_side_effect:
            emit_side_effect(b)
        if type_.rank and (b.sample_bernoulli(0.2) or not read):
            b.emit_line(f"{index} = linalg.index {d} : index")
            total = emit_integer_op(b, total, emit_conversion(b, index, type_.scalar))
        if b.sample_bernoulli(0.08) and captured and type_.count:
            total = emit_integer_op(
                b, total, emit_extract_element(b, captured, [b.get_constant(0)] * type_.rank)
            )
        for argument in read:
            total = emit_integer_op(b, total, argument)
        body.results = [total]
        b.emit_line(f"linalg.yield {format_operands(total)}\n}} -> {type_}")

    def evaluate(env: Env) -> list[Tensor]:
        def compute(point: Shape) -> int:
            at = (linearize_index(type_.shape, access(point)) for _, access in chosen)
            elements = (tensor[i] for tensor, i in zip(lookup_values(env, operands), at))
            return int(body.run(env, [(*point, 0)[d], *elements])[0])

        return [tuple(map(compute, iterate_indices(type_.shape)))]

    b.add_evaluator([result], evaluate)
    return result


def emit_map(b: Builder, source: Value, dest: Value) -> Value:
    """A linalg.map whose body also reads the element of `dest`."""
    result, arguments = (
        b.create_value(dest.type),
        [b.create_value(dest.type.scalar) for _ in range(2)],
    )
    b.emit_line(
        f"{result} = linalg.map ins({format_operands(source)}) outs({format_operands(dest)})"
    )
    b.emit_line(f"({format_arguments(arguments)}) {{")
    with b.enter_region(arguments) as body:
        # With a single op, the body would be printed in a short form that omits `dest`.
        body.results = [emit_integer_op(b, emit_integer_op(b, *arguments), arguments[0], "addi")]
        b.emit_line(f"linalg.yield {format_operands(*body.results)}\n}}")

    def evaluate(env: Env) -> list[Tensor]:
        return [tuple(body.run(env, pair)[0] for pair in zip(*lookup_values(env, [source, dest])))]

    b.add_evaluator([result], evaluate)
    return result


def emit_computation(b: Builder, dest: Value, source: Value | None = None) -> Value:
    """Some op that overwrites all of `dest`."""
    type_, style = dest.type, b.rng.random()
    if style < 0.12 and not source:
        return emit_tensor_fill(b, dest)
    lhs, tail = source or b.pick_value(type_), f"outs({format_operands(dest)}) -> {type_}"
    if style < 0.22:
        return b.emit_op(f"linalg.copy ins({format_operands(lhs)}) {tail}", type_, tuple, lhs)
    if b.has_feature("map") and style > 0.5 and dest.is_defined:
        return emit_map(b, lhs, dest)
    if style < 0.45 and (ops := type_.element.get_linalg_ops()):
        (name, apply), rhs = b.rng.choice(list(ops.items())), b.pick_value(type_)
        text = f"linalg.{name} ins({format_operands(lhs, rhs)}) {tail}"
        return b.emit_op(text, type_, lambda x, y: tuple(map(apply, x, y)), lhs, rhs)
    return emit_generic(b, [lhs, b.pick_value(type_)][: b.rng.randint(bool(source), 2)], dest)


def emit_random_computation(b: Builder) -> None:
    b.add_to_scope(emit_computation(b, pick_destination(b, pick_tensor(b).type)))


def emit_random_tensor(b: Builder) -> None:
    b.add_to_scope(emit_tensor(b, b.pick_type("tensor")))


def emit_two_outputs(b: Builder) -> None:
    lhs = pick_tensor(b, lambda t: t.element.get_arith_ops())
    element = lhs.type.element
    name, apply = next(iter(element.get_arith_ops().items()))
    type_, rhs = lhs.type, b.pick_value(lhs.type)
    results, dims = (
        [b.create_value(type_), b.create_value(type_)],
        join(f"d{d}" for d in range(type_.rank)),
    )
    maps = join([f"affine_map<({dims}) -> ({dims})>"] * 2)
    kinds = join(['"parallel"'] * type_.rank)
    b.emit_line(
        f"{format_results(results)}linalg.generic "
        f"{{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        f" outs({format_operands(lhs, rhs)}) {{\n^bb0(%x: {element}, %y: {element}):\n"
        f"%z = arith.{name} %x, %y : {element}\n"
        f"linalg.yield %z, %x : {element}, {element}\n}} -> {format_types(results)}"
    )
    b.define_value(results[0], lambda x, y: tuple(map(apply, x, y)), lhs, rhs)
    b.add_to_scope(results[0], b.define_value(results[1], tuple, lhs))


def emit_transpose(b: Builder, source: Value) -> Value:
    shape, rank = source.type.shape, source.type.rank
    type_ = source.type.with_shape(shape[::-1], (rank - 1 - d for d in source.type.dynamic_dims))
    operands = f"ins({format_operands(source)}) outs({format_operands(emit_empty(b, type_))})"
    text = f"linalg.transpose {operands} permutation = {list(range(rank))[::-1]}"
    positions = [linearize_index(shape, point[::-1]) for point in iterate_indices(type_.shape)]
    return b.emit_op(text, type_, lambda t: tuple(t[position] for position in positions), source)


def is_matmul_operand(type_: Type) -> bool:
    return type_.rank in (2, 3) and type_.element.has_linalg_arithmetic


def emit_matmul(b: Builder) -> None:
    lhs = b.pick_any("tensor", is_matmul_operand)
    type_, n = lhs.type, lhs.type.shape[-1]
    rhs = b.pick_value(type_ if type_.shape == (n, n) else type_.with_shape((n, n)))
    emit_product(b, lhs, emit_transpose(b, rhs) if b.sample_bernoulli(0.4) else rhs)


def emit_product(b: Builder, lhs: Value, rhs: Value) -> None:
    """A matmul or a batch_matmul of square `rhs`, which all batches share if its rank is 2."""
    type_, n, dest = lhs.type, lhs.type.shape[-1], b.pick_value(lhs.type)
    batch_size = type_.shape[-2] * n
    rhs_stride = n * n if rhs.type.rank == 3 else 0

    def evaluate(x: Tensor, y: Tensor, z: Tensor) -> Tensor:
        sums = (
            old
            + sum(
                x[i - i % n + k] * y[i // batch_size * rhs_stride + k * n + i % n] for k in range(n)
            )
            for i, old in enumerate(z)
        )
        return tuple(map(type_.element.wrap_value, sums))

    maps = join(f"affine_map<(b, m, n, k) -> ({dims})>" for dims in ("b, m, k", "k, n", "b, m, n"))
    name = "matmul" if type_.rank == 2 else "batch_matmul"
    name += f" indexing_maps = [{maps}]" if rhs.type.rank < type_.rank else ""
    text = (
        f"linalg.{name} ins({format_operands(lhs, rhs)}) outs({format_operands(dest)}) -> {type_}"
    )
    b.add_to_scope(b.emit_op(text, type_, evaluate, lhs, rhs, dest))


def is_reducible(type_: Type) -> bool:
    return type_.rank > 0 and bool(type_.element.get_arith_ops())


def emit_reduction(b: Builder, source: Value | None = None) -> None:
    source = source or b.pick_any("tensor", is_reducible)
    type_ = source.type.with_shape(
        source.type.shape[1:], (d - 1 for d in source.type.dynamic_dims if d)
    )
    dest, (name, apply) = b.pick_value(type_), next(iter(type_.element.get_arith_ops().items()))
    operands = f"ins({format_operands(source)}) outs({format_operands(dest)})"

    def evaluate(x: Tensor, y: Tensor) -> Tensor:
        return tuple(reduce(apply, x[j :: len(y)], old) for j, old in enumerate(y))

    text = f"linalg.reduce {{ arith.{name} }} {operands} dimensions = [0]"
    b.add_to_scope(b.emit_op(text, type_, evaluate, source, dest))


def emit_extract_element(b: Builder, source: Value, at: Sequence[Value]) -> Value:
    text = f"tensor.extract {source}[{join(at)}] : {source.type}"
    type_ = source.type
    return b.emit_op(
        text, type_.scalar, lambda t, *p: t[linearize_index(type_.shape, p)], source, *at
    )


def emit_element_read(b: Builder) -> None:
    source = pick_tensor(b, has_elements)
    b.add_to_scope(emit_extract_element(b, source, b.emit_indices(source.type)))
    if b.sample_bernoulli(0.5):
        emit_print(b, b.scope[-1])


def emit_insert_element(b: Builder, dest: Value, at: Sequence[Value]) -> Value:
    shape, number = dest.type.shape, b.pick_value(dest.type.scalar)

    def evaluate(tensor: Tensor, element: int, *point: int) -> Tensor:
        return copy_with_updates(tensor, [linearize_index(shape, point)], [element])

    text = f"tensor.insert {number} into {dest}[{join(at)}] : {dest.type}"
    return b.emit_op(text, dest.type, evaluate, dest, number, *at)


def emit_element_write(b: Builder) -> None:
    dest = pick_tensor(b, has_elements)
    b.add_to_scope(emit_insert_element(b, dest, b.emit_indices(dest.type)))


def emit_producer(b: Builder, type_: Type) -> Value:
    return (
        emit_computation(b, emit_empty(b, type_))
        if b.sample_bernoulli(0.5)
        else b.pick_value(type_)
    )


def emit_elementwise(b: Builder) -> None:
    lhs = pick_tensor(b, lambda t: t.element.get_arith_ops())
    rhs, (name, apply) = (
        b.pick_value(lhs.type),
        b.rng.choice([*lhs.type.element.get_arith_ops().items()]),
    )
    text = f"arith.{name} {lhs}, {rhs} : {lhs.type}"
    b.add_to_scope(b.emit_op(text, lhs.type, lambda x, y: tuple(map(apply, x, y)), lhs, rhs))
