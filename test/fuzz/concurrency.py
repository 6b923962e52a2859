"""Asynchronous ops and barriers: their statements, a sequential lowering, and a structural check.

The lowering runs each asynchronous op at its wait, the latest point allowed. A buffer that is
deallocated or reused before then gives a wrong result in every run.
"""

from __future__ import annotations

import re
from collections import defaultdict

from buffers import emit_allocation, emit_store, emit_uninitialized, has_elements
from builder import I32, INDEX, Builder, Type, format_arguments
from control import format_types
from scalars import emit_print
from tensors import emit_computation, emit_empty, emit_extract_element, emit_producer, pick_tensor

WORKGROUP = "#gpu.address_space<workgroup>"


def emit_async_buffer_copy(b: Builder) -> None:
    """Copies between two buffers that nothing else accesses until the wait."""
    type_, style = b.pick_type("memref"), b.rng.choice(("execute", "call", "dma"))
    if style == "dma":
        type_ = type_.with_shape([type_.count or 1])
    source, target, token = b.emit_value(type_), b.emit_value(type_), b.create_value(I32)
    wait = f"async.await {token} : !async.token"
    if style == "execute":
        copy = f"memref.copy {source}, {target} : {type_} to {type_}"
        b.emit_line(f"{token} = async.execute {{\n{copy}\nasync.yield\n}}")
    elif style == "call":
        callee, arguments = b.create_symbol("copy"), format_arguments([source, target])
        b.add_declaration(
            f"async.func private {callee}({arguments}) -> !async.token {{\n"
            f"memref.copy {source}, {target} : {type_} to {type_}\nasync.return\n}}"
        )
        signature = f"{format_types([source, target])} -> !async.token"
        b.emit_line(f"{token} = async.call {callee}({source}, {target}) : {signature}")
    else:
        tag = emit_uninitialized(b, Type("memref", (1,)))
        zero, count = b.get_constant(0), b.get_constant(type_.count)
        operands = f"{source}[{zero}], {target}[{zero}], {count}, {tag}[{zero}]"
        b.emit_line(f"memref.dma_start {operands} : {type_}, {type_}, {tag.type}")
        wait = f"memref.dma_wait {tag}[{zero}], {count} : {tag.type}"
    with b.keep_single_block():
        b.interleave_statements()
    b.emit_effect(wait, lambda old, new: new.write(old.read()), source, target)
    b.add_to_scope(target)
    emit_print(b, target)


def emit_async_tensor_read(b: Builder) -> None:
    """An async.execute reads a tensor, from which other ops compute before the wait."""
    type_ = pick_tensor(b, has_elements).type
    source, at = emit_producer(b, type_), b.emit_indices(type_)
    target, token = emit_allocation(b, Type("memref", element=type_.element)), b.create_value(I32)
    b.emit_line(f"{token} = async.execute {{")
    emit_store(b, emit_extract_element(b, source, at), target, [])
    b.emit_line("async.yield\n}")
    result = emit_computation(
        b, source if b.sample_bernoulli(0.5) else emit_empty(b, type_), source
    )
    b.add_to_scope(result)
    with b.keep_single_block():
        b.interleave_statements()
    b.emit_line(f"async.await {token} : !async.token")
    emit_print(b, target)
    emit_print(b, result)


def emit_workgroup_exchange(b: Builder) -> None:
    """In each phase, a thread stores an element, and loads another thread's after a barrier.

    The attribute fuzz.phase = [exchange, N] says that N barriers of the exchange precede its op.
    """
    scalar, exchange = b.pick_type().scalar, next(b.program.names)
    tile_type = f"memref<64x{scalar}, {WORKGROUP}>"
    thread, size, last, other = (b.create_value(INDEX) for _ in range(4))
    b.emit_line(f"{thread} = gpu.thread_id x\n{size} = gpu.block_dim x")
    b.emit_line(f"{last} = arith.subi {size}, {b.get_constant(1)} : index")
    b.emit_line(f"{other} = arith.subi {last}, {thread} : index")
    phase_count = b.rng.randint(1, 3)

    def format_phase(phase: int) -> str:
        return f"{{fuzz.phase = [{exchange}, {phase}]}}"

    for phase in range(phase_count):
        tile, number = b.create_value(I32), b.pick_value(scalar)
        b.emit_line(f"{tile} = memref.alloc() : {tile_type}")
        b.emit_line(f"memref.store {number}, {tile}[{thread}] {format_phase(phase)} : {tile_type}")
        b.emit_line(f"gpu.barrier {format_phase(phase)}")
        if b.sample_bernoulli(0.3):
            with b.keep_single_block():
                b.interleave_statements()
        # The lowering has one thread, which is its own neighbour.
        text = f"memref.load {tile}[{other}] {format_phase(phase + 1)} : {tile_type}"
        b.add_to_scope(b.emit_op(text, scalar, int, number))
        emit_print(b, b.scope[-1])
    b.emit_line(f"gpu.barrier {format_phase(phase_count)}")


def find_barrier_violation(text: str) -> str | None:
    """Describes an access that crossed a barrier, or two tiles that overlap within one phase."""
    barrier_counts: dict[str, int] = defaultdict(int)
    view_addresses: dict[str, tuple[str, ...]] = {}
    accessed: set[tuple[object, ...]] = set()
    for line in text.splitlines() if "fuzz.phase" in text else ():
        if view := re.match(r" *(%\S+) = memref\.view (%\w+)\[%c(\d+)", line):
            view_addresses[view[1]] = view.groups()[1:]
        elif definition := re.match(r" *(%\S+) = ", line):
            view_addresses.pop(definition[1], None)
        if not (found := re.search(r"fuzz\.phase = \[(\d+), (\d+)\]", line)):
            continue
        exchange, phase = found[1], int(found[2])
        if phase != barrier_counts[exchange]:
            return "an access crossed a barrier"
        if "gpu.barrier" in line:
            barrier_counts[exchange] += 1
        elif address := view_addresses.get(re.findall(r"(%[\w#]+)\[", line)[0]):
            if (exchange, phase, address) in accessed:
                return "workgroup memory is reused without a barrier"
            accessed.add((exchange, phase, address))
    return None


def lower_to_single_thread(text: str) -> str:
    """Replaces the ops of this file, in text that mlir-opt printed, with sequential ones."""
    text = re.sub(r"gpu\.barrier.*", "", text.replace(WORKGROUP, "3"))
    text = re.sub(r"gpu\.thread_id +x", "arith.constant 0 : index", text)
    text = re.sub(r"gpu\.block_dim +x", "arith.constant 1 : index", text)
    text = re.sub(r"async\.func (.*) -> !async\.token", r"func.func \1", text)
    text = re.sub(r"(?m)^( *)async\.return\b", r"\1return", text)
    lines, result, pending = iter(text.splitlines()), [], {}
    for line in lines:
        if found := re.match(r"( *)(%\S+) = async\.execute \{", line):
            body = "\n".join(iter(lines.__next__, f"{found[1]}}}"))
            body = body.replace("async.yield", "")
            pending[found[2]] = f"scf.execute_region {{\n{body}\nscf.yield\n}}"
        elif found := re.match(r" *(%\S+) = async\.call (.*) -> !async\.token", line):
            pending[found[1]] = f"func.call {found[2]} -> ()"
        elif "memref.dma_start" in line:
            source, target, tag = re.findall(r"(%[\w#]+)\[", line)
            types = re.split(r", (?=memref<)", line.partition(" : ")[2])
            pending[tag] = f"memref.copy {source}, {target} : {types[0]} to {types[1]}"
        elif found := re.match(r" *(?:async\.await|memref\.dma_wait) (%[\w#]+)", line):
            result.append(pending.pop(found[1], line))
        else:
            result.append(line)
    return "\n".join(result)
