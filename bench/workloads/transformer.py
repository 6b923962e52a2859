#!/usr/bin/env python3
"""Prints a pre-norm transformer encoder on tensors, with dynamic batch and sequence sizes."""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Mapping
from dataclasses import dataclass

# The dimensions, by letter: batch, query and key positions, model, head, head element, hidden.
DYNAMIC_SIZES = {"b": "%batch_size", "s": "%length", "t": "%length"}
WEIGHT_DIMENSIONS = {
    "%query": "dhe",
    "%key": "dhe",
    "%value": "dhe",
    "%merge": "hed",
    "%up": "df",
    "%down": "fd",
}
MULTIPLY_ADD = "%p = arith.mulf %x0, %x1 : f32\n%y = arith.addf %p, %out : f32"


@dataclass(frozen=True)
class Tensor:
    name: str
    dimensions: str


class TransformerBuilder:
    def __init__(self, model_size: int, head_count: int) -> None:
        self.static_sizes: Mapping[str, int] = {
            "d": model_size,
            "h": head_count,
            "e": model_size // head_count,
            "f": 4 * model_size,
        }
        self.lines: list[str] = []
        self.numbers = itertools.count()

    def format_type(self, dimensions: str, kind: str = "tensor") -> str:
        sizes = [str(self.static_sizes.get(letter, "?")) for letter in dimensions]
        return f"{kind}<{'x'.join(sizes)}xf32>"

    def add_generic(self, body: str, dimensions: str, *inputs: Tensor) -> Tensor:
        """Computes %y from %x0, %x1 and so on. Reduces from zero over the other dimensions."""
        name, type_ = f"%v{next(self.numbers)}", self.format_type(dimensions)
        sizes = ", ".join(DYNAMIC_SIZES[d] for d in dimensions if d in DYNAMIC_SIZES)
        init = f"{name}_empty"
        self.lines.append(f"{init} = tensor.empty({sizes}) : {type_}")
        loops = list(dict.fromkeys(dimensions + "".join(t.dimensions for t in inputs)))
        if len(loops) > len(dimensions):
            fill = f"linalg.fill ins(%zero : f32) outs({init} : {type_}) -> {type_}"
            init = f"{name}_zeros"
            self.lines.append(f"{init} = {fill}")
        maps = ", ".join(
            f"affine_map<({', '.join(loops)}) -> ({', '.join(operand)})>"
            for operand in [*(t.dimensions for t in inputs), dimensions]
        )
        kinds = ", ".join('"parallel"' if d in dimensions else '"reduction"' for d in loops)
        names = ", ".join(t.name for t in inputs)
        types = ", ".join(self.format_type(t.dimensions) for t in inputs)
        arguments = "".join(f"%x{index}: f32, " for index in range(len(inputs)))
        self.lines.append(
            f"{name} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            f"ins({names} : {types}) outs({init} : {type_}) {{\n^bb0({arguments}%out: f32):\n"
            f"{body}\nlinalg.yield %y : f32\n}} -> {type_}"
        )
        return Tensor(name, dimensions)

    def add_projection(self, dimensions: str, source: Tensor, weight: str) -> Tensor:
        weights = Tensor(weight, WEIGHT_DIMENSIONS[weight])
        return self.add_generic(MULTIPLY_ADD, dimensions, source, weights)

    def add_binary(self, op: str, lhs: Tensor, rhs: Tensor) -> Tensor:
        return self.add_generic(f"%y = arith.{op} %x0, %x1 : f32", lhs.dimensions, lhs, rhs)

    def add_norm(self, source: Tensor) -> Tensor:
        squares = self.add_generic(MULTIPLY_ADD, "bs", source, source)
        body = "%r = math.rsqrt %x1 : f32\n%y = arith.mulf %x0, %r : f32"
        return self.add_generic(body, "bsd", source, squares)

    def add_layer(self, hidden: Tensor) -> Tensor:
        normed = self.add_norm(hidden)
        at_keys = Tensor(normed.name, "btd")
        query = self.add_projection("bhse", normed, "%query")
        key = self.add_projection("bhte", at_keys, "%key")
        value = self.add_projection("bhte", at_keys, "%value")
        scores = self.add_generic(MULTIPLY_ADD, "bhst", query, key)
        maxima = self.add_generic("%y = arith.maximumf %x0, %out : f32", "bhs", scores)
        body = "%d = arith.subf %x0, %x1 : f32\n%y = math.exp %d : f32"
        powers = self.add_generic(body, "bhst", scores, maxima)
        sums = self.add_generic("%y = arith.addf %x0, %out : f32", "bhs", powers)
        context = self.add_generic(
            MULTIPLY_ADD, "bshe", self.add_binary("divf", powers, sums), value
        )
        hidden = self.add_binary("addf", hidden, self.add_projection("bsd", context, "%merge"))
        wide = self.add_projection("bsf", self.add_norm(hidden), "%up")
        wide = self.add_generic("%y = arith.maximumf %x0, %zero : f32", "bsf", wide)
        return self.add_binary("addf", hidden, self.add_projection("bsd", wide, "%down"))


def generate_transformer(
    layer_count: int = 4, model_size: int = 256, head_count: int = 4, returns_output: bool = False
) -> str:
    """@encode takes its input, the weights that all layers share, and maybe an output buffer."""
    builder = TransformerBuilder(model_size, head_count)
    hidden = Tensor("%input", "bsd")
    for _ in range(layer_count):
        hidden = builder.add_layer(hidden)
    tensor, memref = builder.format_type("bsd"), builder.format_type("bsd", "memref")
    weights = ", ".join(f"{n}: {builder.format_type(d)}" for n, d in WEIGHT_DIMENSIONS.items())
    if returns_output:
        signature = f"(%input: {tensor}, {weights}) -> {tensor}"
        ending = f"return {hidden.name} : {tensor}"
    else:
        signature = f"(%input: {tensor}, {weights}, %output: {memref})"
        ending = (
            f"bufferization.materialize_in_destination {hidden.name} in restrict writable %output"
            f" : ({tensor}, {memref}) -> ()\nreturn"
        )
    return "\n".join(
        [
            f"func.func @encode{signature} {{",
            "%c0 = arith.constant 0 : index",
            "%c1 = arith.constant 1 : index",
            "%zero = arith.constant 0.0 : f32",
            f"%batch_size = tensor.dim %input, %c0 : {tensor}",
            f"%length = tensor.dim %input, %c1 : {tensor}",
            *builder.lines,
            ending,
            "}\n",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layer-count", type=int, default=4)
    parser.add_argument("--model-size", type=int, default=256)
    parser.add_argument("--head-count", type=int, default=4)
    arguments = parser.parse_args()
    print(generate_transformer(arguments.layer_count, arguments.model_size, arguments.head_count))


if __name__ == "__main__":
    main()
