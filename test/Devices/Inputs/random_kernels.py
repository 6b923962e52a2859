"""Compares seeded random kernels after @hone_gpu_pipeline with their sequential meaning."""

from __future__ import annotations

import argparse
import random
import sys
from collections.abc import Callable

from simulate_kernel import check_kernel
from toolchain import ToolError

WORKGROUP = "#gpu.address_space<workgroup>"
THREAD_MAPPINGS = [
    "[#gpu.thread<y>, #gpu.thread<x>]",
    "[#gpu.thread<x>, #gpu.thread<y>]",
    "[#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]",
]
INDEX_MAPS = ["y, x", "y, x", "x, y", "7 - y, x", "y, (x + 1) mod 8", "0, x", "y, 3"]
TILE = "tensor<8x8xf32>"
TILE_VIEW = "memref<8x8xf32, strided<[8, 1], offset: ?>>"
MAX_DEPTH = 2


class KernelGenerator:
    """What the generators of tensor and buffer kernels share. Each tile has 8x8 elements."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.value_count = 0
        self.indices = ["%block"]

    def create_name(self) -> str:
        self.value_count += 1
        return f"%v{self.value_count}"

    def emit_value(self, op: str) -> str:
        name = self.create_name()
        self.lines.append(f"{name} = {op}")
        return name

    def emit_indices(self, y: str, x: str) -> str:
        return ", ".join(
            self.emit_value(f"affine.apply affine_map<(y, x) -> ({expression})>({y}, {x})")
            for expression in self.random.choice(INDEX_MAPS).split(", ")
        )

    def emit_condition(self) -> str:
        return self.emit_value(f"arith.cmpi eq, {self.random.choice(self.indices)}, %c1 : index")

    def choose_upper_bound(self) -> str:
        return self.random.choice(["%c3", "%c3", "%c1", self.random.choice(self.indices)])

    def emit_constants(self) -> None:
        self.lines += [f"%c{value} = arith.constant {value} : index" for value in (0, 1, 3)]


class BufferKernelGenerator(KernelGenerator):
    """A buffer is a pair of a name and a type."""

    def emit_allocation(self, source: tuple[str, str]) -> tuple[str, str]:
        type_ = self.random.choice(["memref<8x8xf32>", f"memref<8x8xf32, {WORKGROUP}>"])
        name = self.emit_value(f"memref.alloc() : {type_}")
        self.lines.append(f"memref.copy {source[0]}, {name} : {source[1]} to {type_}")
        return name, type_

    def emit_rows(self, buffer: tuple[str, str], first: str, count: int) -> tuple[str, str]:
        space = f", {WORKGROUP}" if WORKGROUP in buffer[1] else ""
        type_ = f"memref<{count}x8xf32, strided<[8, 1], offset: ?>{space}>"
        slice_ = f"[{first}, 0] [{count}, 8] [1, 1]"
        return self.emit_value(
            f"memref.subview {buffer[0]}{slice_} : {buffer[1]} to {type_}"
        ), type_

    def emit_subtraction(self, source: tuple[str, str], target: tuple[str, str]) -> None:
        self.lines.append(
            f"linalg.sub ins({source[0]}, {target[0]} : {source[1]}, {target[1]}) "
            f"outs({target[0]} : {target[1]})"
        )

    def emit_update(
        self, source: tuple[str, str], read: str, target: tuple[str, str], written: str
    ) -> None:
        loaded = self.emit_value(f"memref.load {source[0]}[{read}] : {source[1]}")
        old = self.emit_value(f"memref.load {target[0]}[{written}] : {target[1]}")
        new = self.emit_value(f"arith.subf {loaded}, {old} : f32")
        self.lines.append(f"memref.store {new}, {target[0]}[{written}] : {target[1]}")

    def emit_statement(self, buffers: list[tuple[str, str]], depth: int) -> None:
        source, target = self.random.sample(buffers, 2)
        kinds = ["allocate", "linalg", "transpose", "threads", "threads", "rows", "scalar", "warps"]
        kind = self.random.choice(kinds + ["for", "for", "if", "swap"] * (depth < MAX_DEPTH))
        y, x = self.create_name(), self.create_name()
        if kind == "allocate":
            buffers.append(self.emit_allocation(source))
        elif kind == "linalg":
            self.emit_subtraction(source, target)
        elif kind == "transpose":
            self.lines.append(
                f"linalg.transpose ins({source[0]} : {source[1]}) outs({target[0]} : {target[1]}) "
                "permutation = [1, 0]"
            )
        elif kind == "threads":
            self.lines.append(f"scf.forall ({y}, {x}) in ({self.random.choice([8, 8, 5])}, 8) {{")
            self.emit_update(source, self.emit_indices(y, x), target, f"{y}, {x}")
            self.lines.append(f"}} {{mapping = {self.random.choice(THREAD_MAPPINGS)}}}")
        elif kind == "rows":
            count = self.random.choice([1, 2, 4])
            firsts = [self.random.choice(["%c0", "%c3", *self.indices]) for _ in range(2)]
            self.emit_subtraction(
                self.emit_rows(source, firsts[0], count), self.emit_rows(target, firsts[1], count)
            )
        elif kind == "scalar":
            self.emit_update(source, "%c1, %c3", target, f"{self.random.choice(self.indices)}, %c0")
        elif kind == "warps":
            self.emit_warp_loop(source, target, y)
        elif kind == "if":
            self.lines.append(f"scf.if {self.emit_condition()} {{")
            self.emit_block(buffers, depth + 1)
            self.lines.append("} else {")
            self.emit_block(buffers, depth + 1, min_count=0)
            self.lines.append("}")
        else:
            self.emit_loop(buffers, depth, (source, target) if kind == "swap" else None)

    def emit_warp_loop(self, source: tuple[str, str], target: tuple[str, str], warp: str) -> None:
        self.lines.append(f"scf.forall ({warp}) in (2) {{")
        first = self.emit_value(f"affine.apply affine_map<(i) -> (i * 4)>({warp})")
        source, target = self.emit_rows(source, first, 4), self.emit_rows(target, first, 4)
        if self.random.random() < 0.5:
            temporary = self.emit_value("memref.alloc() : memref<8x4xf32>")
            for operands in (
                f"ins({source[0]} : {source[1]}) outs({temporary} : memref<8x4xf32>)",
                f"ins({temporary} : memref<8x4xf32>) outs({target[0]} : {target[1]})",
            ):
                self.lines.append(f"linalg.transpose {operands} permutation = [1, 0]")
        if self.random.random() < 0.5:
            self.emit_subtraction(source, target)
        else:
            self.emit_update(source, "%c1, %c3", target, "%c0, %c1")
        self.lines.append("} {mapping = [#gpu.warp<linear_dim_0>]}")

    def emit_loop(
        self,
        buffers: list[tuple[str, str]],
        depth: int,
        swapped: tuple[tuple[str, str], tuple[str, str]] | None,
    ) -> None:
        index, first, second = (self.create_name() for _ in range(3))
        header = f"scf.for {index} = %c0 to {self.choose_upper_bound()} step %c1"
        footer = ""
        if swapped and swapped[0][1] == swapped[1][1]:
            types = f"{swapped[0][1]}, {swapped[0][1]}"
            header += (
                f" iter_args({first} = {swapped[0][0]}, {second} = {swapped[1][0]}) -> ({types})"
            )
            footer = f"scf.yield {second}, {first} : {types}"
            buffers = [buffer for buffer in buffers if buffer not in swapped]
            buffers += [(first, swapped[0][1]), (second, swapped[0][1])]
        self.lines.append(f"{header} {{")
        self.indices.append(index)
        self.emit_block(buffers, depth + 1)
        self.indices.pop()
        self.lines += [footer, "}"]

    def emit_block(self, buffers: list[tuple[str, str]], depth: int, min_count: int = 1) -> None:
        buffers = list(buffers)
        for _ in range(self.random.randint(min_count, 4) + (depth == 0)):
            self.emit_statement(buffers, depth)

    def generate_kernel(self) -> str:
        type_ = "memref<3x8x8xf32>"
        self.lines.append(f"func.func @kernel(%first: {type_}, %second: {type_}) {{")
        self.lines.append("scf.forall (%block) in (3) {")
        self.emit_constants()
        slice_ = f"[%block, 0, 0] [1, 8, 8] [1, 1, 1] : {type_} to {TILE_VIEW}"
        arguments = [
            (self.emit_value(f"memref.subview {name}{slice_}"), TILE_VIEW)
            for name in ("%first", "%second")
        ]
        temporaries = [self.emit_allocation(argument) for argument in arguments]
        self.emit_block(temporaries + arguments[: self.random.randint(0, 2)], 0)
        for temporary, argument in zip(temporaries, arguments, strict=True):
            self.emit_subtraction(temporary, argument)
        return "\n".join([*self.lines, "} {mapping = [#gpu.block<x>]}\nreturn\n}"])


class TensorKernelGenerator(KernelGenerator):
    def emit_destination(self) -> str:
        promoted = f"bufferization.alloc_tensor() {{memory_space = {WORKGROUP}}}"
        return self.emit_value(f"{self.random.choice(['tensor.empty()', promoted])} : {TILE}")

    def emit_thread_loop(self, source: str, other: str) -> str:
        result, y, x, shared = (self.create_name() for _ in range(4))
        init = self.random.choice([other, self.emit_destination()])
        self.lines.append(
            f"{result} = scf.forall ({y}, {x}) in (8, 8) "
            f"shared_outs({shared} = {init}) -> {TILE} {{"
        )
        loaded = self.emit_value(f"tensor.extract {source}[{self.emit_indices(y, x)}] : {TILE}")
        own = self.emit_value(f"tensor.extract {other}[{y}, {x}] : {TILE}")
        difference = self.emit_value(f"arith.subf {loaded}, {own} : f32")
        element = self.emit_value(f"tensor.from_elements {difference} : tensor<1x1xf32>")
        self.lines.append(
            f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {element} into "
            f"{shared}[{y}, {x}] [1, 1] [1, 1] : tensor<1x1xf32> into {TILE} }}\n"
            f"}} {{mapping = {self.random.choice(THREAD_MAPPINGS)}}}"
        )
        return result

    def emit_tile(self, tiles: list[str], depth: int) -> str:
        source, other = tiles[-1], self.random.choice(tiles)
        kinds = ["promote", "linalg", "transpose", "threads", "threads"]
        kind = self.random.choice(kinds + ["for", "if"] * (depth < MAX_DEPTH))
        if kind == "threads":
            return self.emit_thread_loop(source, other)
        if kind in ("for", "if"):
            result, index, carried = (self.create_name() for _ in range(3))
            if kind == "if":
                self.lines.append(f"{result} = scf.if {self.emit_condition()} -> {TILE} {{")
                self.lines.append(f"scf.yield {self.emit_block(tiles, depth + 1)} : {TILE}")
                self.lines.append(f"}} else {{\nscf.yield {other} : {TILE}\n}}")
                return result
            self.lines.append(
                f"{result} = scf.for {index} = %c0 to {self.choose_upper_bound()} step %c1 "
                f"iter_args({carried} = {source}) -> {TILE} {{"
            )
            self.lines.append(
                f"scf.yield {self.emit_block([*tiles, carried], depth + 1)} : {TILE}\n}}"
            )
            return result
        outs = f"outs({self.emit_destination()} : {TILE})"
        ops = {
            "promote": f"linalg.copy ins({source} : {TILE}) {outs} -> {TILE}",
            "linalg": f"linalg.sub ins({source}, {other} : {TILE}, {TILE}) {outs} -> {TILE}",
            "transpose": f"linalg.transpose ins({source} : {TILE}) {outs} permutation = [1, 0]",
        }
        return self.emit_value(ops[kind])

    def emit_block(self, tiles: list[str], depth: int) -> str:
        tiles = list(tiles)
        for _ in range(self.random.randint(1, 3) + 2 * (depth == 0)):
            tiles.append(self.emit_tile(tiles, depth))
        return tiles[-1]

    def generate_kernel(self) -> str:
        type_, buffer = "tensor<3x8x8xf32>", "memref<3x8x8xf32>"
        slice_ = "[%block, 0, 0] [1, 8, 8] [1, 1, 1]"
        self.lines += [
            f"func.func @kernel(%input: {type_}, %output: {buffer}) {{",
            f"%init = bufferization.to_tensor %output restrict writable : {buffer} to {type_}",
            f"%result = scf.forall (%block) in (3) shared_outs(%shared = %init) -> {type_} {{",
        ]
        self.emit_constants()
        tiles = [
            self.emit_value(f"tensor.extract_slice {name}{slice_} : {type_} to {TILE}")
            for name in ("%input", "%shared")
        ]
        tiles.append(self.emit_thread_loop(tiles[0], tiles[1]))
        result = self.emit_block(tiles, 0)
        self.lines += [
            f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {result} into "
            f"%shared{slice_} : {TILE} into {type_} }}",
            "} {mapping = [#gpu.block<x>]}",
            "bufferization.materialize_in_destination %result in writable %output "
            f": ({type_}, {buffer}) -> ()\nreturn\n}}",
        ]
        return "\n".join(self.lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--print", action="store_true", help="print the kernels, and check none")
    args = parser.parse_args()
    generators: list[Callable[[int], BufferKernelGenerator | TensorKernelGenerator]] = [
        BufferKernelGenerator,
        TensorKernelGenerator,
    ]
    failure_count = 0
    for seed in range(args.first_seed, args.first_seed + args.count):
        source = generators[seed % 2](seed).generate_kernel() + "\n// may have spare barriers\n"
        if args.print:
            print(source)
            continue
        try:
            check_kernel(source, source)
        except ToolError as error:
            # Buffers that rotate through two nested loops have no static address.
            failure_count += "still needed when its op runs again" not in str(error)
            lines = str(error).strip().splitlines()
            print(f"seed {seed}: {next((line for line in lines if 'error: ' in line), lines[-1])}")
    sys.exit(f"{failure_count} of {args.count} kernels failed" if failure_count else 0)


if __name__ == "__main__":
    main()
