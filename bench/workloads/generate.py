#!/usr/bin/env python3
"""Print synthetic MLIR shaped like kernel-generator and model-compiler output.

    generate.py FAMILY SIZE [--seed N]
    generate.py --list

Families are named CAPABILITY-SHAPE. SIZE is the approximate number of
operations. The seed varies shapes, operation mix and order; the same arguments
always give the same text.

The dealloc families are memref IR without deallocations. To get the input of a
dealloc simplifier, run them through

    mlir-opt -expand-realloc=emit-deallocs=false -ownership-based-buffer-deallocation
"""

from __future__ import annotations

import argparse
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

FLOAT_OPS = ("arith.addf", "arith.mulf", "arith.subf", "arith.maximumf")
INT_OPS = ("arith.addi", "arith.muli", "arith.xori", "arith.subi")
UNARY_OPS = ("linalg.exp", "linalg.tanh", "linalg.abs", "linalg.negf")
BINARY_OPS = ("linalg.add", "linalg.mul", "linalg.sub", "linalg.max")


class Builder:
    """Collects the body of one function and counts its operations."""

    def __init__(self, size: int, seed: int) -> None:
        self.size = size
        self.rng = random.Random(seed)
        self.ops = 0
        self._names = 0
        self._depth = 1
        self._arguments: list[str] = []
        self._constants: dict[str, str] = {}
        self._lines: list[str] = []

    def is_below_size_limit(self) -> bool:
        return self.ops < self.size

    def create_name(self, prefix: str = "%v") -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def argument(self, type_: str, attributes: str = "") -> str:
        name = self.create_name("%arg")
        self._arguments.append(f"{name}: {type_} {attributes}".rstrip())
        return name

    def constant(self, value: float, type_: str = "index") -> str:
        """Return a uniqued constant, defined at the top of the function."""
        literal = f"{value} : {type_}"
        if literal not in self._constants:
            self._constants[literal] = self.create_name("%c")
            self.ops += 1
        return self._constants[literal]

    def line(self, text: str) -> None:
        self._lines.append("  " * self._depth + text)

    def label(self, text: str) -> None:
        self._lines.append(f"{text}:")

    def emit(self, text: str, implicit_ops: int = 0) -> None:
        """Append an operation; `implicit_ops` counts those its syntax hides."""
        self.ops += 1 + implicit_ops
        self.line(text)

    def value(self, text: str, implicit_ops: int = 0) -> str:
        name = self.create_name()
        self.emit(f"{name} = {text}", implicit_ops)
        return name

    def values(self, count: int, text: str) -> list[str]:
        name = self.create_name()
        self.emit(f"{name}:{count} = {text}" if count else text)
        return [f"{name}#{i}" for i in range(count)]

    @contextmanager
    def region(self, closing: str = "}") -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1
        self.line(closing)

    def finish(
        self, results: Sequence[str] = (), types: Sequence[str] = (), symbol: str = "@main"
    ) -> str:
        """Append the final return and give back the text of the function."""
        self.emit(f"return {format_operands(results, types)}".rstrip())
        header = f"func.func {symbol}({join(self._arguments)}) -> ({join(types)}) {{"
        constants = [f"  {n} = arith.constant {c}" for c, n in self._constants.items()]
        return "\n".join([header, *constants, *self._lines, "}", ""])


Family = Callable[[Builder], str]
FAMILIES: dict[str, Family] = {}


def register_workload(function: Family) -> Family:
    FAMILIES[function.__name__.removeprefix("generate_").replace("_", "-", 1)] = function
    return function


# --- Shared fragments -------------------------------------------------------


def join(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def format_operands(values: Sequence[str], types: Sequence[str]) -> str:
    return f"{join(values)} : {join(types)}" if values else ""


def format_bindings(names: Sequence[str], values: Sequence[str]) -> str:
    return join(f"{name} = {value}" for name, value in zip(names, values))


def tensor(*shape: int) -> str:
    return f"tensor<{'x'.join(map(str, shape))}xf32>"


def emit_for_loop(
    b: Builder,
    bounds: tuple[str, str, str],
    inits: Sequence[str],
    types: Sequence[str],
    body: Callable[[str, list[str]], Sequence[str]],
) -> list[str]:
    """Emit scf.for; `body` maps (induction variable, iter_args) to the yields."""
    iv, args = b.create_name("%i"), [b.create_name("%a") for _ in inits]
    lower, upper, step = bounds
    results = b.values(
        len(inits),
        f"scf.for {iv} = {lower} to {upper} step {step} "
        f"iter_args({format_bindings(args, inits)}) -> ({join(types)}) {{",
    )
    with b.region():
        b.emit(f"scf.yield {format_operands(body(iv, args), types)}")
    return results


def emit_if_else(
    b: Builder,
    condition: str,
    types: Sequence[str],
    then: Callable[[], Sequence[str]],
    otherwise: Callable[[], Sequence[str]],
) -> list[str]:
    results = b.values(len(types), f"scf.if {condition} -> ({join(types)}) {{")
    with b.region("} else {"):
        b.emit(f"scf.yield {format_operands(then(), types)}")
    with b.region():
        b.emit(f"scf.yield {format_operands(otherwise(), types)}")
    return results


def emit_elementwise(b: Builder, inputs: Sequence[str], out: str, type_: str) -> str:
    name = b.rng.choice(UNARY_OPS if len(inputs) == 1 else BINARY_OPS)
    ins = format_operands(inputs, [type_] * len(inputs))
    return b.value(f"{name} ins({ins}) outs({out} : {type_}) -> {type_}", 2)


def emit_matmul(b: Builder, lhs: str, rhs: str, out: str, m: int, k: int, n: int) -> str:
    zero, result = b.constant(0.0, "f32"), tensor(m, n)
    acc = b.value(f"linalg.fill ins({zero} : f32) outs({out} : {result}) -> {result}", 1)
    ins = format_operands([lhs, rhs], [tensor(m, k), tensor(k, n)])
    return b.value(f"linalg.matmul ins({ins}) outs({acc} : {result}) -> {result}", 3)


def extract(b: Builder, source: str, type_: str, at: Sequence[object], shape: Sequence[int]) -> str:
    where = f"[{join(at)}] [{join(shape)}] [1, 1]"
    return b.value(f"tensor.extract_slice {source}{where} : {type_} to {tensor(*shape)}")


def insert(
    b: Builder, tile: str, dest: str, type_: str, at: Sequence[object], shape: Sequence[int]
) -> str:
    where = f"[{join(at)}] [{join(shape)}] [1, 1]"
    return b.value(f"tensor.insert_slice {tile} into {dest}{where} : {tensor(*shape)} into {type_}")


def emit_tiled_stages(b: Builder, through_empty: bool) -> str:
    """Tiled 2-D loop nests, each reading recent results and writing one tensor."""
    extent = b.rng.choice((128, 256, 512))
    full = tensor(extent, extent)
    live = [b.argument(full) for _ in range(3)]

    def stage(sources: Sequence[str], dest: str) -> str:
        shape = [b.rng.choice((8, 16, 32)) for _ in range(2)]
        tile = tensor(*shape)

        def nest(at: list[str], acc: str) -> str:
            if len(at) < 2:
                bounds = (b.constant(0), b.constant(extent), b.constant(shape[len(at)]))
                return emit_for_loop(
                    b, bounds, [acc], [full], lambda iv, args: [nest([*at, iv], args[0])]
                )[0]
            inputs = [extract(b, source, full, at, shape) for source in sources]
            if through_empty:
                out = b.value(f"tensor.empty() : {tile}")
            else:
                out = extract(b, acc, full, at, shape)
            return insert(b, emit_elementwise(b, inputs, out, tile), acc, full, at, shape)

        return nest([], dest)

    while b.is_below_size_limit():
        sources = [live[-1], *b.rng.sample(live[:-1], b.rng.randint(0, 1))]
        dest = live[0]
        if through_empty and b.rng.random() < 0.2:
            dest = b.value(f"tensor.empty() : {full}")
        live = [*live[1:], stage(sources, dest)]
    return b.finish(live, [full] * len(live))


def emit_transformer(b: Builder, cache_through_empty: bool) -> str:
    """Attention and MLP layers with residuals, a KV cache and one empty per shape."""
    seq, dim = b.rng.choice((16, 32)), b.rng.choice((64, 128))
    wide = dim * b.rng.choice((3, 4))
    hidden, cache_type = tensor(seq, dim), tensor(seq * 2 * (b.size // 50 + 1), dim)
    x = b.argument(hidden)
    cache = b.argument(cache_type, "{bufferization.writable = true}")
    shapes = ((seq, dim), (dim, seq), (seq, seq), (seq, wide))
    empty = {shape: b.value(f"tensor.empty() : {tensor(*shape)}") for shape in shapes}

    def project(source: str, k: int, n: int) -> str:
        weight = b.argument(tensor(k, n), "{bufferization.writable = false}")
        return emit_matmul(b, source, weight, empty[seq, n], seq, k, n)

    def pointwise(inputs: Sequence[str], n: int) -> str:
        return emit_elementwise(b, inputs, empty[seq, n], tensor(seq, n))

    row = 0
    while b.is_below_size_limit():
        normed = pointwise([x], dim)
        query, key, value = (project(normed, dim, dim) for _ in range(3))
        if cache_through_empty:
            for entry in (key, value):
                cache = insert(b, entry, cache, cache_type, (row, 0), (seq, dim))
                row += seq
        key = b.value(
            f"linalg.transpose ins({key} : {hidden}) "
            f"outs({empty[dim, seq]} : {tensor(dim, seq)}) permutation = [1, 0]",
            1,
        )
        scores = emit_matmul(b, query, key, empty[seq, seq], seq, dim, seq)
        for _ in range(b.rng.randint(1, 3)):
            scores = pointwise([scores], seq)
        context = emit_matmul(b, scores, value, empty[seq, dim], seq, seq, dim)
        x = pointwise([x, project(context, dim, dim)], dim)
        up = pointwise([project(x, dim, wide)], wide)
        if b.rng.random() < 0.5:
            up = pointwise([up, project(x, dim, wide)], wide)
        x = pointwise([x, project(up, wide, dim)], dim)
    return b.finish([x, cache], [hidden, cache_type])


# --- Empty tensor elimination -----------------------------------------------


@register_workload
def generate_empty_concat(b: Builder) -> str:
    """Long concat of produced slices whose offsets are computed after the producer."""
    width = b.rng.choice((32, 64, 128))
    full = tensor(2 * b.size + 64, width)
    source, result, offset = b.argument(full), b.argument(full), b.argument("index")
    while b.is_below_size_limit():
        shape = (b.rng.choice((1, 2, 4, 8)), width)
        tile = tensor(*shape)
        piece = extract(b, source, full, (b.rng.randrange(b.size), 0), shape)
        for _ in range(b.rng.randint(1, 2)):
            piece = emit_elementwise(b, [piece], b.value(f"tensor.empty() : {tile}"), tile)
        offset = b.value(f"arith.addi {offset}, {b.constant(8)} : index")
        result = insert(b, piece, result, full, (offset, 0), shape)
    return b.finish([result], [full])


@register_workload
def generate_empty_tiled(b: Builder) -> str:
    """Sequence of tiled loop nests that compute each tile into a fresh empty."""
    return emit_tiled_stages(b, through_empty=True)


@register_workload
def generate_empty_layers(b: Builder) -> str:
    """Transformer layers with CSE'd empties whose keys and values fill a cache."""
    return emit_transformer(b, cache_through_empty=True)


# --- Bufferization ----------------------------------------------------------


@register_workload
def generate_bufferize_slices(b: Builder) -> str:
    """Unrolled extract_slice / compute / insert_slice chain on one tensor."""
    shape = (b.rng.choice((4, 8)), b.rng.choice((16, 32)))
    full, tile = tensor(shape[0] * b.size, shape[1] * 4), tensor(*shape)
    source, result = b.argument(full), b.argument(full)
    while b.is_below_size_limit():
        at = (shape[0] * b.rng.randrange(b.size), shape[1] * b.rng.randrange(4))
        piece = extract(b, result, full, at, shape)
        operand = extract(b, source, full, at, shape)
        for _ in range(b.rng.randint(1, 2)):
            piece = emit_elementwise(b, [operand, piece], piece, tile)
        result = insert(b, piece, result, full, at, shape)
    return b.finish([result], [full])


@register_workload
def generate_bufferize_layers(b: Builder) -> str:
    """Transformer layers with residual connections and CSE'd empties."""
    return emit_transformer(b, cache_through_empty=False)


@register_workload
def generate_bufferize_tiled(b: Builder) -> str:
    """Sequence of tiled scf.for nests that thread a few tensors through iter_args."""
    return emit_tiled_stages(b, through_empty=False)


@register_workload
def generate_bufferize_transfers(b: Builder) -> str:
    """Unrolled vector.transfer_read / fma / transfer_write chain on one accumulator."""
    lanes, columns = b.rng.choice((8, 16)), 4
    rows = b.size // 40 + 1
    full, vector = tensor(rows, lanes * columns), f"vector<{lanes}xf32>"
    source, result, factor = b.argument(full), b.argument(full), b.argument(vector)
    zero, in_bounds = b.constant(0.0, "f32"), "{in_bounds = [true]}"

    def position() -> str:
        return join(map(b.constant, (b.rng.randrange(rows), lanes * b.rng.randrange(columns))))

    def read(from_: str, at: str) -> str:
        return b.value(f"vector.transfer_read {from_}[{at}], {zero} {in_bounds} : {full}, {vector}")

    while b.is_below_size_limit():
        # A register tile is loaded as a whole before any of it is stored.
        tile = [position() for _ in range(b.rng.choice((1, 2, 4)))]
        sums = [
            b.value(
                f"vector.fma {read(source, position())}, {factor}, {read(result, at)} : {vector}"
            )
            for at in tile
        ]
        for at, value in zip(tile, sums):
            result = b.value(
                f"vector.transfer_write {value}, {result}[{at}] {in_bounds} : {vector}, {full}"
            )
    return b.finish([result], [full])


@register_workload
def generate_bufferize_functions(b: Builder) -> str:
    """Many small functions that update a tile of their argument and call earlier ones."""
    shape = (b.rng.choice((4, 8)), 32)
    full, tile = tensor(64, 32), tensor(*shape)
    functions: list[str] = []

    def call(caller: Builder, index: int, source: str, dest: str) -> str:
        return caller.value(f"call @stage{index}({source}, {dest}) : ({full}, {full}) -> {full}")

    source, result = b.argument(full), b.argument(full)
    while b.is_below_size_limit():
        stage = Builder(0, b.rng.getrandbits(32))
        operand, dest = stage.argument(full), stage.argument(full)
        if functions and b.rng.random() < 0.5:
            dest = call(stage, b.rng.randrange(len(functions)), operand, dest)
        for _ in range(b.rng.randint(1, 3)):
            at = (shape[0] * b.rng.randrange(8), 0)
            piece = extract(stage, dest, full, at, shape)
            piece = emit_elementwise(stage, [extract(stage, operand, full, at, shape)], piece, tile)
            dest = insert(stage, piece, dest, full, at, shape)
        result = call(b, len(functions), source, result)
        functions.append(stage.finish([dest], [full], f"private @stage{len(functions)}"))
        b.ops += stage.ops + 1
    return "".join(functions) + b.finish([result], [full])


# --- Deallocation -----------------------------------------------------------


def consume(b: Builder, source: str, dest: str, type_: str) -> None:
    b.emit(f"{b.rng.choice(UNARY_OPS)} ins({source} : {type_}) outs({dest} : {type_})", 2)


@register_workload
def generate_dealloc_flat(b: Builder) -> str:
    """Many temporaries allocated in one block, a few of them returned."""
    type_ = f"memref<{b.rng.choice((16, 32))}x{b.rng.choice((64, 128))}xf32>"
    buffers = [b.argument(type_)]
    while b.is_below_size_limit():
        buffer = b.value(f"memref.alloc() : {type_}")
        consume(b, b.rng.choice(buffers[-4:]), buffer, type_)
        buffers.append(buffer)
    results = b.rng.sample(buffers[1:], min(4, len(buffers) - 1))
    return b.finish(results, [type_] * len(results))


@register_workload
def generate_dealloc_sparse(b: Builder) -> str:
    """Sparse-compiler loop nests that append to buffers with conditional realloc."""
    buffer_types = ["memref<?xindex>"] * b.rng.randint(1, 2) + ["memref<?xf32>"]
    types = [*buffer_types, "index"]
    extent, scalar = b.argument("index"), b.argument("f32")
    zero, one = b.constant(0), b.constant(1)

    def push_back(buffer: str, type_: str, count: str, item: str) -> str:
        capacity = b.value(f"memref.dim {buffer}, {zero} : {type_}")
        is_full = b.value(f"arith.cmpi uge, {count}, {capacity} : index")

        def grow() -> list[str]:
            doubled = b.value(f"arith.muli {capacity}, {b.constant(2)} : index")
            return [b.value(f"memref.realloc {buffer}({doubled}) : {type_} to {type_}")]

        (grown,) = emit_if_else(b, is_full, [type_], grow, lambda: [buffer])
        b.emit(f"memref.store {item}, {grown}[{count}] : {type_}")
        return grown

    def nest(depth: int, iv: str, state: Sequence[str]) -> list[str]:
        if depth:
            bounds = (zero, extent, one)
            return emit_for_loop(b, bounds, state, types, lambda i, a: nest(depth - 1, i, a))
        *buffers, count = state
        grown = [
            push_back(buffer, type_, count, scalar if "f32" in type_ else iv)
            for buffer, type_ in zip(buffers, buffer_types)
        ]
        return [*grown, b.value(f"arith.addi {count}, {one} : index")]

    state = [b.value(f"memref.alloc({b.constant(16)}) : {t}") for t in buffer_types]
    state.append(zero)
    while b.is_below_size_limit():
        state = nest(b.rng.randint(1, 3), zero, state)
    return b.finish(state, types)


def recompute(b: Builder, source: str, type_: str) -> str:
    buffer = b.value(f"memref.alloc() : {type_}")
    consume(b, source, buffer, type_)
    return buffer


def cf_diamond(b: Builder, condition: str, source: str, type_: str) -> str:
    """Emit branches that pass `source` on, or replace it if `condition` holds."""
    side, merge, forwarded, merged = (
        b.create_name("^bb"),
        b.create_name("^bb"),
        b.create_name(),
        b.create_name(),
    )
    operand = f"({source} : {type_})"
    b.emit(f"cf.cond_br {condition}, {side}{operand}, {merge}{operand}")
    b.label(f"{side}({forwarded}: {type_})")
    b.emit(f"cf.br {merge}({recompute(b, forwarded, type_)} : {type_})")
    b.label(f"{merge}({merged}: {type_})")
    return merged


@register_workload
def generate_dealloc_diamonds(b: Builder) -> str:
    """Chain of scf.if and cf diamonds that each pass a buffer on or replace it."""
    type_ = f"memref<{b.rng.choice((64, 128, 256))}xf32>"
    current, mode = b.argument(type_), b.argument("index")

    def diamond(source: str, unstructured: bool) -> str:
        condition = b.value(f"arith.cmpi ult, {mode}, {b.constant(b.ops)} : index")
        if unstructured:
            return cf_diamond(b, condition, source, type_)
        return emit_if_else(
            b, condition, [type_], lambda: [recompute(b, source, type_)], lambda: [source]
        )[0]

    # The stock ownership pass is exponential in the number of cf diamonds, and
    # crashes on scf.if results that reach another block other than as arguments.
    count = max(1, b.size // 9)
    unstructured_steps = set(b.rng.sample(range(count), min(6, count // 3)))
    for step in range(count):
        current = diamond(current, step in unstructured_steps)
    return b.finish([current], [type_])


@register_workload
def generate_dealloc_branches(b: Builder) -> str:
    """Thousands of cf diamonds and nested cf loops that replace a buffer; stock refuses it."""
    type_ = f"memref<{b.rng.choice((64, 128, 256))}xf32>"
    current, mode, extent = b.argument(type_), b.argument("index"), b.argument("index")

    def step(source: str, counter: str, depth: int) -> str:
        if depth == 0 or b.rng.random() < 0.6:
            limit = b.constant(b.rng.randrange(64))
            condition = b.value(f"arith.cmpi ult, {counter}, {limit} : index")
            return cf_diamond(b, condition, source, type_)
        header, body, exit_ = (b.create_name("^bb") for _ in range(3))
        iv, carried = b.create_name("%i"), b.create_name()
        b.emit(f"cf.br {header}({b.constant(0)}, {source} : index, {type_})")
        b.label(f"{header}({iv}: index, {carried}: {type_})")
        going = b.value(f"arith.cmpi ult, {iv}, {extent} : index")
        b.emit(f"cf.cond_br {going}, {body}, {exit_}")
        b.label(body)
        updated = recompute(b, carried, type_) if b.rng.random() < 0.5 else carried
        updated = step(updated, iv, depth - 1)
        following = b.value(f"arith.addi {iv}, {b.constant(1)} : index")
        b.emit(f"cf.br {header}({following}, {updated} : index, {type_})")
        b.label(exit_)
        return carried

    while b.is_below_size_limit():
        current = step(current, mode, 3)
    return b.finish([current], [type_])


# --- Dead loop cycles -------------------------------------------------------


def mix(b: Builder, lhs: str, rhs: str) -> str:
    return b.value(f"{b.rng.choice(FLOAT_OPS)} {lhs}, {rhs} : f32")


def total(b: Builder, values: Sequence[str]) -> str:
    result = values[0]
    for value in values[1:]:
        result = b.value(f"arith.addf {result}, {value} : f32")
    return result


@register_workload
def generate_cycles_wide(b: Builder) -> str:
    """One loop with many accumulators, half of them never read after the loop."""
    data, extent, init = b.argument("memref<?xf32>"), b.argument("index"), b.argument("f32")
    count = max(2, b.size // 2)

    def body(iv: str, args: list[str]) -> list[str]:
        item = b.value(f"memref.load {data}[{iv}] : memref<?xf32>")
        updated = [mix(b, arg, item) for arg in args]
        return [mix(b, v, item) if b.rng.random() < 0.5 else v for v in updated]

    bounds = (b.constant(0), extent, b.constant(1))
    results = emit_for_loop(b, bounds, [init] * count, ["f32"] * count, body)
    return b.finish([total(b, b.rng.sample(results, count // 2))], ["f32"])


@register_workload
def generate_cycles_nests(b: Builder) -> str:
    """Sequence of for / if / while nests threading the same state, half of it dead."""
    width = b.rng.choice((6, 8, 10))
    types = ["f32"] * width
    data, extent, limit = b.argument("memref<?xf32>"), b.argument("index"), b.argument("f32")
    live = b.rng.sample(range(width), width // 2)

    def while_loop(depth: int, iv: str, state: Sequence[str]) -> list[str]:
        before, after = ([b.create_name("%a") for _ in state] for _ in range(2))
        signature = f"({join(types)}) -> ({join(types)})"
        results = b.values(width, f"scf.while ({format_bindings(before, state)}) : {signature} {{")
        with b.region("} do {"):
            going = b.value(f"arith.cmpf olt, {before[live[0]]}, {limit} : f32")
            b.emit(f"scf.condition({going}) {format_operands(before, types)}")
        with b.region():
            b.line(f"^bb0({join(f'{arg}: f32' for arg in after)}):")
            b.emit(f"scf.yield {format_operands(nest(depth, iv, after), types)}")
        return results

    def nest(depth: int, iv: str, state: Sequence[str]) -> list[str]:
        if depth == 0:
            item = b.value(f"memref.load {data}[{iv}] : memref<?xf32>")
            return [mix(b, value, item) for value in state]
        kind = b.rng.choice(("for", "for", "if", "while"))
        if kind == "for":
            bounds = (b.constant(0), extent, b.constant(1))
            return emit_for_loop(b, bounds, state, types, lambda i, a: nest(depth - 1, i, a))
        if kind == "while":
            return while_loop(depth - 1, iv, state)
        inside = b.value(f"arith.cmpi ult, {iv}, {b.constant(b.rng.randint(1, 64))} : index")
        return emit_if_else(b, inside, types, lambda: nest(depth - 1, iv, state), lambda: state)

    state = [b.argument("f32") for _ in types]
    while b.is_below_size_limit():
        state = nest(b.rng.randint(2, 5), extent, state)
    return b.finish([total(b, [state[i] for i in live])], ["f32"])


@register_workload
def generate_cycles_shift(b: Builder) -> str:
    """Software-pipelined loop whose iter_args form long shift rings, half of them dead."""
    data, extent, init = b.argument("memref<?xf32>"), b.argument("index"), b.argument("f32")
    count, ring_count = max(8, b.size), b.rng.choice((2, 4))
    slots = b.rng.sample(range(count), count)
    rings = [slots[i::ring_count] for i in range(ring_count)]

    def body(iv: str, args: list[str]) -> list[str]:
        item = b.value(f"memref.load {data}[{iv}] : memref<?xf32>")
        shifted = list(args)
        for ring in rings:
            for source, target in zip(ring, [*ring[1:], ring[0]]):
                shifted[target] = mix(b, args[source], item)
        return shifted

    bounds = (b.constant(0), extent, b.constant(1))
    results = emit_for_loop(b, bounds, [init] * count, ["f32"] * count, body)
    return b.finish([total(b, [results[ring[-1]] for ring in rings[::2]])], ["f32"])


# --- Block merging ----------------------------------------------------------


def predicated_stores(
    b: Builder, entry: str, exit_: str, data: str, stores: Sequence[tuple[str, str, str]]
) -> None:
    """Emit one diamond per (mask, item, index), leading from `entry` to `exit_`."""
    tests = [entry, *(b.create_name("^test") for _ in stores[1:]), exit_]
    for test, following, (mask, item, index) in zip(tests, tests[1:], stores):
        store = b.create_name("^store")
        b.label(test)
        b.emit(f"cf.cond_br {mask}, {store}, {following}")
        b.label(store)
        b.emit(f"memref.store {item}, {data}[{index}] : memref<?xf32>")
        b.emit(f"cf.br {following}")


@register_workload
def generate_blocks_diamonds(b: Builder) -> str:
    """Tiles with a look-alike error exit and two layouts of predicated stores each."""
    data, status = b.argument("memref<?xf32>"), b.argument("memref<index>")
    extent, transposed, item = b.argument("index"), b.argument("i1"), b.argument("f32")
    masks = [b.argument("i1") for _ in range(8)]
    while b.is_below_size_limit():
        fail, dispatch, done, *layouts = (b.create_name("^bb") for _ in range(5))
        base = b.ops
        inside = b.value(f"arith.cmpi ult, {b.constant(base)}, {extent} : index")
        b.emit(f"cf.cond_br {inside}, {dispatch}, {fail}")
        b.label(fail)
        b.emit(f"memref.store {b.constant(base)}, {status}[] : memref<index>")
        b.emit("return")
        b.label(dispatch)
        b.emit(f"cf.cond_br {transposed}, {join(layouts)}")
        lanes = b.rng.choices(masks, k=b.rng.choice((4, 8, 8, 12)))
        for layout in layouts:
            stores = [(mask, item, b.constant(base + b.rng.randrange(4))) for mask in lanes]
            predicated_stores(b, layout, done, data, stores)
        b.label(done)
        b.emit(f"memref.store {extent}, {status}[] : memref<index>")
    return b.finish()


@register_workload
def generate_blocks_switch(b: Builder) -> str:
    """Interpreter-style switch whose many cases share a few bodies up to constants."""
    opcode, operand = b.argument("i32"), b.argument("i32")
    bodies = [b.rng.choices(INT_OPS, k=b.rng.randint(1, 4)) for _ in range(16)]
    cases = [b.create_name("^case") for _ in range(max(2, b.size * 2 // 7))]
    table = join(f"{number}: {case}" for number, case in enumerate(cases))
    b.emit(f"cf.switch {opcode} : i32, [default: ^exit({operand} : i32), {table}]")
    for case in cases:
        b.label(case)
        value = operand
        for name in b.rng.choice(bodies):
            value = b.value(f"{name} {value}, {b.constant(b.rng.randint(2, 65), 'i32')} : i32")
        b.emit(f"cf.br ^exit({value} : i32)")
    b.label("^exit(%result: i32)")
    return b.finish(["%result"], ["i32"])


@register_workload
def generate_blocks_chains(b: Builder) -> str:
    """Versioned copies of a predicated-store sequence that merge one level at a time."""
    data, version = b.argument("memref<?xf32>"), b.argument("i32")
    items = [b.argument("f32") for _ in range(4)]
    masks = [b.argument("i1") for _ in range(8)]
    copies = b.rng.randint(2, 3)
    steps = [
        (b.rng.choice(masks), b.rng.choice(items), b.constant(b.rng.randrange(64)))
        for _ in range(max(1, b.size // (3 * copies)))
    ]
    entries = [b.create_name("^version") for _ in range(copies)]
    table = join(f"{number}: {entry}" for number, entry in enumerate(entries[1:]))
    b.emit(f"cf.switch {version} : i32, [default: {entries[0]}, {table}]")
    for entry in entries:
        predicated_stores(b, entry, "^exit", data, steps)
    b.label("^exit")
    return b.finish()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("family", nargs="?", choices=FAMILIES, metavar="FAMILY")
    parser.add_argument("size", nargs="?", type=int, metavar="SIZE")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--list", action="store_true", help="describe the families")
    args = parser.parse_args()
    if args.list:
        for name, function in FAMILIES.items():
            print(f"{name:20} {function.__doc__}")
    elif args.family is None or args.size is None or args.size < 1:
        parser.error("expected FAMILY and a positive SIZE")
    else:
        sys.stdout.write(FAMILIES[args.family](Builder(args.size, args.seed)))


if __name__ == "__main__":
    main()
