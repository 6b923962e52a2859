"""Statements on scalars, and those that print."""

from __future__ import annotations

import operator
from dataclasses import replace

from builder import I1, I32, INDEX, Buffer, Builder, Type, Value, format_operands, get_scalar_type
from elements import FLOAT_MODULUS


def emit_number(b: Builder, type_: Type = I32) -> Value:
    return emit_comparison(b) if type_ == I1 else b.get_constant(b.rng.randint(1, 99), type_)


def emit_comparison(b: Builder) -> Value:
    if b.sample_bernoulli(0.08):
        return b.get_constant(b.rng.randint(0, 1), I1)
    lhs, rhs = b.emit_index(b.rng.randint(1, 2)), b.get_constant(b.rng.randint(0, 1))
    name, compare = b.rng.choice([("eq", operator.eq), ("ne", operator.ne), ("ugt", operator.gt)])
    return b.emit_op(f"arith.cmpi {name}, {lhs}, {rhs} : index", I1, compare, lhs, rhs)


def emit_condition(b: Builder) -> Value:
    result = b.pick_value(I1) if b.sample_bernoulli(0.3) else emit_comparison(b)
    b.add_to_scope(result)
    return result


def emit_conversion(b: Builder, value: Value, type_: Type) -> Value:
    """Converts a scalar to `type_`, through i32."""
    source, target = value.type.element, type_.element
    if source == target:
        return value

    def emit_cast(name: str, operand: Value) -> Value:
        return b.emit_op(
            f"{name} {format_operands(operand)} to {type_}", type_, target.wrap_value, operand
        )

    if source.is_vector or source.is_complex:
        lane = get_scalar_type(source.lane_name)
        position = source.lane_count - 1 if source.lane_count > 1 else ""
        text = f"vector.extract {value}[{position}] : {lane} from {source}"
        text = f"complex.im {format_operands(value)}" if source.is_complex else text
        return emit_conversion(b, b.emit_op(text, lane, int, value), type_)
    if I32 not in (value.type, type_):
        return emit_conversion(b, emit_conversion(b, value, I32), type_)
    if target.is_vector or target.is_complex:
        part = emit_conversion(b, value, get_scalar_type(target.lane_name))
        if target.is_vector:
            return emit_cast("vector.broadcast", part)
        return b.emit_op(f"complex.create {part}, {part} : {type_}", type_, int, part)
    if target.is_float:
        text = f"arith.remui {value}, {b.get_constant(FLOAT_MODULUS, I32)} : i32"
        return emit_cast("arith.sitofp", b.emit_op(text, I32, target.wrap_value, value))
    if source.is_float:
        return emit_cast("arith.fptosi", value)
    if INDEX in (value.type, type_):
        return emit_cast("arith.index_cast", value)
    if source.lane_bits > target.lane_bits:
        return emit_cast("arith.trunci", value)
    return emit_cast("arith.extui" if value.type == I1 else "arith.extsi", value)


def emit_binary(b: Builder, name: str, lhs: Value, rhs: Value) -> Value:
    apply = lhs.type.element.get_arith_ops()[name]
    return b.emit_op(f"arith.{name} {lhs}, {rhs} : {lhs.type}", lhs.type, apply, lhs, rhs)


def emit_integer_op(b: Builder, lhs: Value, rhs: Value, name: str | None = None) -> Value:
    """Applies the integer op `name`, or a random one. Floats are converted, to remain exact."""
    name = name or b.rng.choice(list(I32.element.get_arith_ops()))
    type_ = I32 if lhs.type.element.is_float else lhs.type
    operands = [emit_conversion(b, operand, type_) for operand in (lhs, rhs)]
    return emit_conversion(b, emit_binary(b, name, *operands), lhs.type)


def emit_arithmetic(b: Builder) -> None:
    type_ = b.pick_type().scalar
    rhs = b.pick_value(b.pick_type().scalar) if b.sample_bernoulli(0.5) else emit_number(b, type_)
    b.add_to_scope(emit_integer_op(b, b.pick_value(type_), rhs))


def emit_index_conversion(b: Builder) -> None:
    b.add_to_scope(emit_conversion(b, b.emit_index(3), b.pick_type().scalar))


def emit_select(b: Builder, test: Value, lhs: Value, rhs: Value) -> Value:
    text = f"arith.select {test}, {lhs}, {rhs} : {lhs.type}"
    return b.emit_op(text, lhs.type, lambda c, x, y: x if c else y, test, lhs, rhs)


def emit_random_select(b: Builder) -> None:
    type_ = b.pick_type()
    b.add_to_scope(emit_select(b, emit_condition(b), b.pick_value(type_), b.pick_value(type_)))


def emit_unranked_cast(b: Builder, value: Value) -> Value:
    """Casts to the type that the functions of FuzzRuntime.cpp take."""
    type_ = replace(value.type, memory_space=0)
    if value.type.memory_space:
        text = f"memref.memory_space_cast {format_operands(value)} to {type_}"
        value = b.emit_op(text, type_, lambda m: m, value)
    type_ = replace(type_, is_unranked=True)
    return b.emit_op(
        f"{type_.kind}.cast {format_operands(value)} to {type_}", type_, lambda v: v, value
    )


def format_elements(type_: Type, contents: tuple[int, ...] | Buffer) -> str:
    elements = contents.read() if isinstance(contents, Buffer) else contents
    return " ".join(["[", *map(type_.element.format_bits, elements), "]"])


def emit_print(b: Builder, value: Value) -> None:
    output, type_ = b.program.output, value.type
    if type_.kind == "scalar":
        number = emit_conversion(b, value, I32)
        b.emit_effect(
            f"vector.print {format_operands(number)}", lambda n: output.append(str(int(n))), number
        )
        return
    cast, callee = emit_unranked_cast(b, value), f"@print_{type_.kind}_{type_.element.symbol}"
    # Without hone.nocapture, each print would extend the lifetime of its buffer.
    access = 'bufferization.access = "read", ' if type_.kind == "tensor" else ""
    b.add_declaration(f"func.func private {callee}({cast.type} {{{access}hone.nocapture}})")
    text = f"func.call {callee}({cast}) : ({cast.type}) -> ()"
    b.emit_effect(text, lambda contents: output.append(format_elements(type_, contents)), cast)


def emit_random_print(b: Builder) -> None:
    kind = b.pick_type().kind
    if value := b.find_value(lambda v: v.type.kind == kind and v.is_defined):
        emit_print(b, value)
