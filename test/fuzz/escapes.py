"""Statements that reach a buffer other than through its SSA value."""

from __future__ import annotations

from dataclasses import replace

from buffers import (
    emit_allocation,
    emit_buffer_fill,
    emit_copy,
    emit_memref_cast,
    emit_uninitialized,
    has_elements,
)
from builder import I1, I32, Buffer, Builder, Statement, Type, Value, format_operands
from scalars import emit_condition, emit_number, emit_print, emit_unranked_cast, format_elements
from tensors import emit_producer, emit_tensor_cast


def is_addressable(type_: Type) -> bool:
    """Whether llvm.load can read an element at its linear index from the aligned pointer."""
    is_llvm_type = type_.element.name not in ("index", "complex<f32>", "vector<i32>")
    return is_llvm_type and type_.count > 0 and not type_.strided


def emit_pointer(b: Builder, buffer: Value) -> tuple[Statement, Statement]:
    """Takes the aligned pointer. Returns a statement that loads through it and one that stores."""
    type_, scalar = buffer.type, buffer.type.scalar
    address, integer, base = (b.create_value(I32) for _ in range(3))
    pointer_type = f"!llvm.ptr<{type_.memory_space}>"
    b.emit_line(
        f"{address} = memref.extract_aligned_pointer_as_index {format_operands(buffer)} -> index"
    )
    b.emit_line(f"{integer} = arith.index_cast {address} : index to i64")
    b.emit_line(f"{base} = llvm.inttoptr {integer} : i64 to {pointer_type}")

    def emit_address(b: Builder) -> tuple[Value, int]:
        if b.sample_bernoulli(0.4):
            return base, 0
        pointer, position = b.create_value(I32), b.rng.randrange(type_.count)
        signature = f"({pointer_type}) -> {pointer_type}, {scalar}"
        b.emit_line(f"{pointer} = llvm.getelementptr {base}[{position}] : {signature}")
        return pointer, position

    def emit_load(b: Builder) -> None:
        pointer, position = emit_address(b)
        text = f"llvm.load {pointer} : {pointer_type} -> {scalar}"
        emit_print(b, b.emit_op(text, scalar, lambda m: m.load(position), buffer))

    def emit_store(b: Builder) -> None:
        (pointer, position), number = emit_address(b), emit_number(b, scalar)
        text = f"llvm.store {number}, {pointer} : {scalar}, {pointer_type}"
        b.emit_effect(text, lambda m, n: m.store(position, n), buffer, number)

    return emit_load, emit_store


def emit_pointer_accesses(b: Builder) -> None:
    buffer = b.pick_any("memref", is_addressable)
    if b.sample_bernoulli(0.3):
        buffer = emit_allocation(b, buffer.type)
    accesses = emit_pointer(b, buffer) if b.sample_bernoulli(0.5) else None
    snapshot = emit_uninitialized(b, buffer.type) if b.sample_bernoulli(0.5) else None
    if snapshot:
        emit_copy(b, buffer, snapshot)
    accesses = accesses or emit_pointer(b, buffer)
    b.interleave_statements(*b.rng.sample(accesses, b.rng.randint(1, 2)))
    if snapshot:
        emit_print(b, snapshot)


def emit_address_comparison(b: Builder) -> None:
    """Two buffers that are not yet deallocated have different addresses."""
    type_, allocations, addresses = b.pick_matching_type("memref", has_elements), [], []
    for _ in range(2):
        allocations.append(emit_allocation(b, type_))
        addresses.append(b.create_value(I32))
        operand = format_operands(allocations[-1])
        b.emit_line(f"{addresses[-1]} = memref.extract_aligned_pointer_as_index {operand} -> index")
    emit_print(
        b, b.emit_op(f"arith.cmpi eq, {addresses[0]}, {addresses[1]} : index", I1, lambda: False)
    )
    for buffer in allocations:
        b.emit_line(f"memref.dealloc {format_operands(buffer)}")


def emit_table(b: Builder) -> None:
    """Buffers that are stored in a local memref of memrefs, and accessed after a load from it."""
    type_ = b.pick_type("memref")
    entries = [
        b.pick_value(type_) if b.sample_bernoulli(0.5) else b.emit_value(type_) for _ in range(2)
    ]
    table, table_type = b.create_value(I32), f"memref<2x{type_}>"
    b.emit_line(f"{table} = memref.{b.rng.choice(('alloc', 'alloca'))}() : {table_type}")
    if b.sample_bernoulli(0.5):
        entries[1] = entries[0]
        b.emit_line(
            "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], "
            f'iterator_types = ["parallel"]}} outs({table} : {table_type}) {{\n'
            f"^bb0(%old: {type_}):\nlinalg.yield {format_operands(entries[0])}\n}}"
        )
    else:
        for number, entry in enumerate(entries):
            b.emit_line(f"memref.store {entry}, {table}[{b.get_constant(number)}] : {table_type}")

    def emit_access(b: Builder) -> None:
        index = b.emit_index(1)
        text = f"memref.load {table}[{index}] : {table_type}"
        entry = b.emit_op(text, type_, lambda i, *stored: stored[i], index, *entries)
        (emit_buffer_fill if b.sample_bernoulli(0.25) else emit_print)(b, entry)

    b.interleave_statements(emit_access)


def emit_external_capture(b: Builder) -> None:
    """An external function keeps a pointer, which a later call in the same block reads."""
    type_, style = b.pick_type("memref"), b.rng.random()
    buffer = b.pick_value(type_) if style < 0.4 else emit_allocation(b, type_)
    cast, callee = emit_unranked_cast(b, buffer), f"@capture_memref_{type_.element.symbol}"
    b.add_declaration(f"func.func private {callee}({cast.type})")
    b.add_declaration("func.func private @print_captured_memref()")
    b.emit_line(f"func.call {callee}({cast}) : ({cast.type}) -> ()")
    with b.keep_single_block():
        b.interleave_statements()
    if b.sample_bernoulli(0.2):
        emit_buffer_fill(b, buffer)
    output, text = b.program.output, "func.call @print_captured_memref() : () -> ()"
    b.emit_effect(text, lambda m: output.append(format_elements(type_, m)), buffer)
    if style > 0.85:
        b.emit_line(f"memref.dealloc {format_operands(buffer)}")
    elif style > 0.7:
        b.emit_line(
            f"bufferization.dealloc ({format_operands(buffer)}) if ({b.get_constant(1, I1)})"
        )


def is_forwardable(type_: Type) -> bool:
    return type_.rank in (1, 2)


def emit_forwarding_call(b: Builder, value: Value, must_copy: Value) -> Value:
    """Calls an external function that returns `value`, or a new buffer with its contents."""
    type_ = replace(value.type, dynamic_dims=frozenset(range(value.type.rank)))
    cast = emit_tensor_cast if type_.kind == "tensor" else emit_memref_cast
    callee = f"@forward_{type_.kind}_{type_.element.symbol}_{type_.rank}d"
    signature = f"({type_}, i1) -> {type_}"
    b.add_declaration(f"func.func private {callee}{signature} attributes {{llvm.emit_c_interface}}")
    text = f"func.call {callee}({cast(b, value, type_)}, {must_copy}) : {signature}"
    evaluate = tuple if type_.kind == "tensor" else lambda m: Buffer.from_values(m.read())
    return cast(b, b.emit_op(text, type_, evaluate, value), value.type)


def emit_external_tensor_result(b: Builder) -> None:
    source = emit_producer(b, b.pick_any("tensor", is_forwardable).type)
    b.add_to_scope(emit_forwarding_call(b, source, emit_condition(b)))
    b.interleave_statements(lambda b, result=b.scope[-1]: emit_print(b, result))


def emit_external_memref_result(b: Builder) -> None:
    source = b.pick_any("memref", lambda t: is_forwardable(t) and not (t.strided or t.memory_space))
    b.add_to_scope(emit_forwarding_call(b, source, b.get_constant(1, I1)))
