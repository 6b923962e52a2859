"""Statements that connect tensors with memory: globals, to_tensor, to_buffer, dealloc_tensor."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from buffers import emit_allocation, emit_buffer_fill, emit_store, emit_uninitialized, has_elements
from builder import Buffer, Builder, Type, Value, format_operands
from calls import emit_inline_or_outlined
from escapes import emit_pointer, is_addressable
from scalars import emit_number, emit_print
from slices import is_sliceable, sample_slice
from subsets import emit_insert_slice
from tensors import (
    Tensor,
    emit_computation,
    emit_empty,
    emit_generic,
    emit_producer,
    format_dense,
    is_static,
    pick_destination,
    pick_tensor,
)


@dataclass
class TensorGlobal:
    name: str
    type: Type
    contents: Tensor

    def emit_load(self, b: Builder) -> Value:
        text = f"ml_program.global_load {self.name} : {self.type}"
        return b.emit_op(text, self.type, lambda: self.contents)

    def emit_store(self, b: Builder, value: Value) -> None:
        text = f"ml_program.global_store {self.name} = {format_operands(value)}"
        b.emit_effect(text, partial(setattr, self, "contents"), value)


def pick_tensor_global(b: Builder) -> TensorGlobal:
    known = b.program.tensor_globals
    if b.sample_bernoulli(0.25) or not known:
        type_ = b.pick_matching_type("tensor", is_static)
        contents = tuple(type_.element.wrap_value(i + 1) for i in range(type_.count))
        known.append(TensorGlobal(b.create_symbol("state"), type_, contents))
        initializer = f"{known[-1].name}({format_dense(type_, contents)})"
        b.add_declaration(f"ml_program.global private mutable {initializer} : {type_}")
    return b.rng.choice(known)


def emit_global_access(b: Builder) -> None:
    """Loads a global, stores a tensor that may still be live, or updates a part of it."""
    state, style = pick_tensor_global(b), b.rng.random()
    if style < 0.25:
        b.add_to_scope(state.emit_load(b))
        return
    if style < 0.6 and is_sliceable(state.type):
        old, where = state.emit_load(b), sample_slice(b, state.type)
        value = emit_insert_slice(b, emit_producer(b, where.part), old, where)
    else:
        source = state.emit_load(b) if b.sample_bernoulli(0.5) else None
        value = emit_computation(b, pick_destination(b, state.type), source)
    state.emit_store(b, value)
    if b.sample_bernoulli(0.5):
        b.add_to_scope(value)
    b.interleave_statements(lambda b: emit_print(b, state.emit_load(b)))
    if b.sample_bernoulli(0.3):
        emit_print(b, value)


def emit_to_buffer(b: Builder, source: Value, attributes: str = "read_only") -> Value:
    type_ = replace(source.type, kind="memref")
    text = f"bufferization.to_buffer {source} {attributes} : {source.type} to {type_}"
    return b.emit_op(text, type_, Buffer.from_values, source)


def emit_tensor_view(b: Builder) -> None:
    """A memref of a tensor keeps its contents while later ops compute from the tensor."""
    source = emit_producer(b, pick_tensor(b).type)
    is_writable = b.sample_bernoulli(0.2)
    if is_writable:
        view = emit_to_buffer(b, source, "")
    else:
        view = emit_inline_or_outlined(b, emit_to_buffer, source)
    uses = [partial(emit_buffer_fill, buffer=view)] * is_writable + [
        partial(emit_print, value=view)
    ]
    if is_addressable(view.type) and b.sample_bernoulli(0.5):
        uses[-1] = emit_pointer(b, view)[0]
    result = emit_computation(
        b, source if b.sample_bernoulli(0.5) else emit_empty(b, source.type), source
    )
    b.add_to_scope(result)
    b.interleave_statements(*uses)
    emit_print(b, result)


def emit_buffer_snapshot(b: Builder) -> None:
    """A tensor from to_tensor keeps its value when its memref is written."""
    type_ = pick_tensor(b, has_elements).type
    memref, style = replace(type_, kind="memref"), b.rng.random()
    buffer = b.pick_value(memref) if b.sample_bernoulli(0.5) else emit_allocation(b, memref)
    emit_write = partial(emit_buffer_fill, buffer=buffer)
    if style < 0.4 and is_addressable(memref):
        emit_write = emit_pointer(b, buffer)[1]
    text = f"bufferization.to_tensor {format_operands(buffer)} to {type_}"
    snapshot = b.emit_op(text, type_, Buffer.read, buffer)
    if style > 0.7:
        # Every iteration stores the same value, so their order does not matter.
        number, at = emit_number(b, type_.scalar), b.emit_indices(type_)
        emit_side_effect = partial(emit_store, number=number, buffer=buffer, at=at)
        snapshot = emit_generic(b, [snapshot], emit_empty(b, type_), emit_side_effect)
    b.add_to_scope(snapshot)
    b.interleave_statements(emit_write)
    emit_print(b, snapshot)
    if b.sample_bernoulli(0.5):
        emit_print(b, buffer)


def emit_tensor_deallocation(b: Builder) -> None:
    """A tensor that the program allocates and deallocates, and a result computed from it."""
    type_ = pick_tensor(b).type
    text = f"bufferization.alloc_tensor({b.emit_dynamic_sizes(type_)}) : {type_}"
    dest = replace(b.emit_op(text, type_, lambda: (None,) * type_.count), is_defined=False)
    temporary = emit_computation(b, dest)
    result = emit_computation(b, emit_empty(b, type_), temporary)
    b.interleave_statements(*[partial(emit_print, value=temporary)] * b.rng.randint(0, 1))
    b.emit_line(f"bufferization.dealloc_tensor {format_operands(b.rng.choice((dest, temporary)))}")
    b.add_to_scope(result)
    emit_print(b, result)


def emit_materialization(b: Builder) -> None:
    """Writes a tensor into a buffer that is accessed before, between and after."""
    type_ = pick_tensor(b).type
    memref = replace(type_, kind="memref")
    buffer = emit_uninitialized(b, memref)
    emit_buffer_fill(b, buffer)
    source = emit_producer(b, type_)
    if b.sample_bernoulli(0.3):
        emit_print(b, buffer)
    if b.sample_bernoulli(0.2):
        emit_buffer_fill(b, buffer)
    marks = b.rng.choice(("restrict writable", "writable"))
    text = f"{source} in {marks} {buffer} : ({type_}, {memref}) -> ()"
    b.emit_effect(f"bufferization.materialize_in_destination {text}", Buffer.write, buffer, source)
    if b.sample_bernoulli(0.5):
        b.add_to_scope(source)
        b.emit_statement()
    emit_print(b, buffer)
    if b.sample_bernoulli(0.3):
        emit_buffer_fill(b, buffer)
