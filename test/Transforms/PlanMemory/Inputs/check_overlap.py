"""Plans seeded random call graphs, and runs them to find live buffers that overlap.

Each buffer is filled with its own number when it is allocated, and all its elements are compared
with that number before it is freed. Also checks that a heap arena keeps the peak.
"""

from __future__ import annotations

import argparse
import itertools
import random
import re
from dataclasses import dataclass

from toolchain import HANDLE, apply_steps, execute_program, make_script_flags, run_mlir_opt

STORAGES = ("heap", "stack", "global", "argument")
FUNCTION_COUNT = 3
MAX_DEPTH = 2
RESULT_TYPE = "memref<96xi32>"
CALL_TYPE = f"(index, index, memref<i32>, {RESULT_TYPE}) -> {RESULT_TYPE}"
# The values of %n and %m with which each program runs.
ARGUMENT_PAIRS = ((0, 3), (1, 1), (7, 2), (3, 40))


@dataclass(frozen=True)
class Buffer:
    name: str
    type: str
    number: int

    @property
    def element(self) -> str:
        return re.findall(r"i\d+", self.type)[0]


class ProgramBuilder:
    def __init__(self, seed: int, is_dynamic: bool) -> None:
        self.random = random.Random(seed)
        self.prefix = f"p{seed}"
        self.is_dynamic = is_dynamic
        self.numbers = itertools.count()
        self.lines: list[str] = []

    def add_constant(self, value: int, type_: str) -> str:
        name = f"%k{next(self.numbers)}"
        self.lines.append(f"{name} = arith.constant {value} : {type_}")
        return name

    def fill_buffer(self, buffer: Buffer) -> Buffer:
        value = self.add_constant(buffer.number, buffer.element)
        self.lines.append(
            f"linalg.fill ins({value} : {buffer.element}) outs({buffer.name} : {buffer.type})"
        )
        return buffer

    def allocate_buffer(self, type_: str, sizes: str = "", attributes: str = "") -> Buffer:
        number = next(self.numbers)
        self.lines.append(f"%b{number} = memref.alloc({sizes}) {attributes} : {type_}")
        return Buffer(f"%b{number}", type_, 3 + number % 120)

    def allocate_random_buffer(self) -> Buffer:
        choose = self.random.choice
        rank = choose((0, 1, 1, 2)) if self.is_dynamic else 0
        sizes = ", ".join(choose(("%n", "%m", "%sum", "%half")) for _ in range(rank))
        extent = choose((1, 3, 16, 96) if rank else (0, 5, 16, 40, 96, 96, 200))
        type_ = f"memref<{'?x' * rank}{extent}x{choose(('i8', 'i32', 'i32', 'i64'))}>"
        attributes = choose(("", "{alignment = 1}", "{alignment = 64}")) if self.is_dynamic else ""
        return self.fill_buffer(self.allocate_buffer(type_, sizes, attributes))

    def check_and_free(self, buffer: Buffer) -> None:
        rank = buffer.type.count("x")
        loops = ", ".join(f"d{index}" for index in range(rank))
        kinds = ", ".join(['"reduction"'] * rank)
        expected = self.add_constant(buffer.number, buffer.element)
        self.lines += [
            f"linalg.generic {{indexing_maps = [affine_map<({loops}) -> ({loops})>, "
            f"affine_map<({loops}) -> ()>], iterator_types = [{kinds}]}} "
            f"ins({buffer.name} : {buffer.type}) outs(%errors : memref<i32>) {{",
            f"^bb0(%actual: {buffer.element}, %count: i32):",
            f"%differs = arith.cmpi ne, %actual, {expected} : {buffer.element}",
            "%increment = arith.extui %differs : i1 to i32",
            "%total = arith.addi %count, %increment : i32",
            "linalg.yield %total : i32\n}",
            f"memref.dealloc {buffer.name} : {buffer.type}",
        ]

    def add_call(self, callee: int, arguments: str) -> list[Buffer]:
        """Each function fills its destination with 1, and its result with 2."""
        destination = self.allocate_buffer(RESULT_TYPE).name
        result = f"%r{next(self.numbers)}"
        self.lines.append(
            f"{result} = func.call @{self.prefix}_f{callee}({arguments}, %errors, {destination})"
            f" : {CALL_TYPE}"
        )
        return [Buffer(destination, RESULT_TYPE, 1), Buffer(result, RESULT_TYPE, 2)]

    def add_statements(self, function: int, depth: int, extra: list[list[str]]) -> None:
        """Adds random statements, with each list of lines in `extra` at a random position."""
        live: list[Buffer] = []
        count = self.random.randint(3, 6) if depth else self.random.randint(6, 14)
        positions = [self.random.randint(count // 2, count - 1) for _ in extra]
        for index in range(count):
            for position, lines in zip(positions, extra):
                self.lines += lines if position == index else []
            kind = self.random.random()
            if kind < 0.3 and live:
                self.check_and_free(live.pop(self.random.randrange(len(live))))
            elif 0.3 <= kind < 0.4 and function + 1 < FUNCTION_COUNT:
                callee = self.random.randint(function + 1, FUNCTION_COUNT - 1)
                live += self.add_call(callee, self.random.choice(("%m, %n", "%n, %half")))
            elif 0.4 <= kind < 0.5 and depth < MAX_DEPTH:
                headers = (
                    f"scf.for %i{depth} = %c0 to %c2 step %c1 {{",
                    f"scf.forall (%i{depth}) in ({'%half' if self.is_dynamic else 2}) {{",
                    "scf.if %is_less {",
                )
                self.lines.append(self.random.choice(headers))
                self.add_statements(function, depth + 1, [])
                self.lines.append("}")
            else:
                live.append(self.allocate_random_buffer())
        self.random.shuffle(live)
        for buffer in live:
            self.check_and_free(buffer)

    def add_function(self, function: int) -> None:
        self.lines += [
            f"func.func {'private' if function else ''} @{self.prefix}_f{function}(%n: index, "
            f"%m: index, %errors: memref<i32>, %destination: {RESULT_TYPE} {{hone.result = 0}})"
            f" -> {RESULT_TYPE} {{",
            *(f"%c{value} = arith.constant {value} : index" for value in range(3)),
            "%one = arith.constant 1 : i32\n%two = arith.constant 2 : i32",
            "%sum = arith.addi %n, %m : index",
            "%half = affine.apply affine_map<()[s] -> ((s - 1) floordiv 2 + 1)>()[%n]",
            "%is_less = arith.cmpi slt, %n, %m : index",
        ]
        fill_destination = [f"linalg.fill ins(%one : i32) outs(%destination : {RESULT_TYPE})"]
        create_result = [
            f"%result = memref.alloc() : {RESULT_TYPE}",
            f"linalg.fill ins(%two : i32) outs(%result : {RESULT_TYPE})",
        ]
        self.add_statements(function, 0, [fill_destination, create_result])
        self.lines.append(f"return %result : {RESULT_TYPE}\n}}")


def generate_module(seeds: range) -> str:
    functions: list[str] = []
    main = ProgramBuilder(0, is_dynamic=False)
    main.lines += ["%errors = memref.alloca() : memref<i32>"]
    for seed in seeds:
        builder = ProgramBuilder(seed, is_dynamic=seed % 2 == 1)
        for function in range(FUNCTION_COUNT):
            builder.add_function(function)
        functions += builder.lines
        main.prefix = builder.prefix
        main.fill_buffer(Buffer("%errors", "memref<i32>", 0))
        for pair in ARGUMENT_PAIRS:
            arguments = ", ".join(main.add_constant(value, "index") for value in pair)
            for buffer in main.add_call(0, arguments):
                main.check_and_free(buffer)
        main.lines.append(f"%errors{seed} = memref.load %errors[] : memref<i32>")
        main.lines.append(f"vector.print %errors{seed} : i32")
    return "\n".join([*functions, "func.func @main() {", *main.lines, "return\n}"])


def check_overlap(seeds: range) -> None:
    source = generate_module(seeds)
    for storage in STORAGES:
        step = f'plan_memory {{storage = "{storage}"}}'
        planned = apply_steps(source, [step])
        assert apply_steps(planned, [step]) == planned, f"{storage}: a second application differs"
        counts = execute_program(planned).split()
        failed = [seed for seed, count in zip(seeds, counts, strict=True) if count != "0"]
        assert not failed, f"{storage}: buffers overlap for the seeds {failed}"
        views, hosted = (planned.count(f"= memref.{op} ") for op in ("view", "reinterpret_cast"))
        print(f"{storage}: {views} views, {hosted} in results")


def check_peaks(seeds: range) -> None:
    """Compares functions without calls, whose peak `measure` knows in full."""
    lines: list[str] = []
    for seed in seeds:
        builder = ProgramBuilder(seed, is_dynamic=False)
        builder.add_function(FUNCTION_COUNT - 1)
        lines += builder.lines
    parameter = "!transform.param<i64>"
    script = [
        f'%all = transform.structured.match ops{{["func.func"]}} in %root : ({HANDLE}) -> {HANDLE}',
        f"transform.foreach %all : {HANDLE} {{\n^bb0(%f: {HANDLE}):",
        f"%before = transform.hone.measure peak_bytes in %f : ({HANDLE}) -> {parameter}",
        f"%arenas = transform.hone.plan_memory %f : ({HANDLE}) -> {HANDLE}",
        f"%after = transform.hone.measure peak_bytes in %f : ({HANDLE}) -> {parameter}",
        f'transform.annotate %f "after" = %after : {HANDLE}, {parameter}',
        f'transform.annotate %f "before" = %before : {HANDLE}, {parameter}',
        "}",
    ]
    with make_script_flags(script) as flags:
        planned = run_mlir_opt("\n".join(lines), *flags)
    peaks = re.findall(r"after = (\d+) : i64, before = (\d+)", planned)
    for seed, (after, before) in zip(seeds, peaks, strict=True):
        # The tolerance of the planner, and the padding of a few buffers to 16 bytes.
        limit = int(before) * 33 // 32 + 64
        assert int(after) <= limit, f"seed {seed}: the peak rose from {before} to {after}"
    print(f"peaks: {planned.count('hone.unplanned')} buffers stay")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=8)
    arguments = parser.parse_args()
    check_overlap(range(arguments.first, arguments.first + arguments.count))
    check_peaks(range(arguments.first, arguments.first + 10 * arguments.count))


if __name__ == "__main__":
    main()
