#!/usr/bin/env python3
"""Applies steps to a kernel, runs its threads on the CPU, and prints the result for FileCheck.

The file holds one function without results, whose arguments are f32 tensors or memrefs of static
shape. MLIR maps the result of the steps to threads, and adds no barrier. In each order of threads,
the arguments must end up as after the reference, which by default is the input with its loops run
in sequence. Without any one of its barriers, the kernel must give another result.

The steps are as for check_rewrite.py, whose `at most` and `at least` also apply; the default is
`hone_gpu_pipeline`. Further directives:

    // block size: X Y Z       8 8 1 by default
    // barriers: N             the result has exactly N barriers
    // max shared bytes: N     the result lowers to PTX without malloc, within N shared bytes
    // may have spare barriers a barrier may be one that no order of threads needs
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from check_rewrite import (
    check_bounds,
    expect_same,
    get_directives,
    get_words,
    has_directive,
    is_hone_step,
    run_steps,
)
from toolchain import (
    HANDLE,
    ROOT,
    UPSTREAM_BUFFERIZE_FLAGS,
    ToolError,
    lower_to_llvm,
    make_script_flags,
    run_lowered,
    run_upstream_opt,
    strip_scripts,
)

VALUE = r"%[\w#]+"
MEMREF = r"memref<(?:[^<>]|<[^<>]*>)*>"
RUNTIME_DECLARATIONS = """
func.func private @honeAddArgument(index, index)
func.func private @honeAddWorkgroupBuffer(index, index)
func.func private @honeGetBlockIndex() -> index
func.func private @honeGetThreadIndex() -> index
func.func private @honeWaitAtBarrier(index)
func.func private @honeShuffleXor(f32, i32) -> f32
func.func private @honeStartCopy(index, index, index, index)
func.func private @honeWaitForCopies(index)
func.func private @honeSimulate(() -> (), () -> (), index, index, index)
"""
RIGHT_RESULT = "right result"


def find_match(pattern: str, text: str) -> re.Match[str]:
    if match := re.search(pattern, text):
        return match
    raise ToolError(f"expected a match of `{pattern}` in:\n{text}")


def get_stock_flags(name: str) -> list[str]:
    directory = ROOT / "bench/baseline"
    flags = json.loads((directory / "stock.json").read_text())[name]
    return [flag.replace("{dir}", str(directory)) for flag in flags]


def map_to_threads(text: str, block_size: list[int]) -> str:
    """Turns the mapped loops of `text` into a gpu.launch, without adding a barrier."""
    if "#gpu.block" not in text:
        return text
    signature = f"({HANDLE}) -> {HANDLE}"
    script = [
        f'%function = transform.structured.match ops{{["func.func"]}} in %root : {signature}',
        f"%launch = transform.gpu.map_forall_to_blocks %function generate_gpu_launch : {signature}",
        f"transform.gpu.map_nested_forall_to_threads %launch block_dims = {block_size} "
        f"sync_after_distribute = false : {signature}",
    ]
    with make_script_flags(script) as flags:
        return run_upstream_opt(text, *flags)


def lower_to_ptx(outlined: str) -> str:
    binary = run_upstream_opt(outlined, *get_stock_flags("gpu_lowering"))
    escaped = max(re.findall(r'"((?:[^"\\]|\\.)*)"', binary), key=len)
    return re.sub(r"\\([0-9A-F]{2})", lambda match: chr(int(match[1], 16)), escaped)


def get_shared_bytes(ptx: str) -> int:
    return sum(map(int, re.findall(r"\.shared .*\.b8 \S+\[(\d+)\]", ptx)))


def check_ptx(result: str, max_shared_bytes: int) -> None:
    ptx = lower_to_ptx(run_upstream_opt(result, *get_stock_flags("gpu_outlining")))
    calls = [name for name in re.findall(r"\.extern \.func.* (\w+)", ptx) if "__nv_" not in name]
    if ".entry" not in ptx or calls:
        raise ToolError(f"expected a kernel that calls no runtime function, found:\n{ptx}")
    if not 0 < (actual := get_shared_bytes(ptx)) <= max_shared_bytes:
        raise ToolError(f"expected 1 to {max_shared_bytes} shared bytes, found {actual}")


def get_host_function(text: str, name: str) -> str:
    """The contents of the module `text`, in one memory space, with its function renamed."""
    text = strip_scripts(run_upstream_opt(text, "--mlir-print-local-scope"))
    text = re.sub(r"^ *module .*\{\n *\}\n", "", text, flags=re.M)
    text = re.sub(r", (?:#gpu\.address_space<\w+>|\d+)>", ">", text)
    text = re.sub(r"func\.func @\w+", f"func.func @{name}", text, count=1)
    return "\n".join(text.strip().splitlines()[1:-1])


@dataclass
class ThreadFunctionBuilder:
    """Rewrites a function that only launches a kernel into the code of one thread."""

    grid_size: tuple[int, ...] = (1, 1, 1)
    block_size: tuple[int, ...] = (1, 1, 1)
    barrier_count: int = 0
    value_count: int = 0

    def create_value(self, lines: list[str], op: str) -> str:
        self.value_count += 1
        lines.append(f"%simulated{self.value_count} = {op}")
        return f"%simulated{self.value_count}"

    def create_index(self, lines: list[str], value: int) -> str:
        return self.create_value(lines, f"arith.constant {value} : index")

    def create_id(self, result: str, kind: str, stride: int, count: int) -> str:
        lines: list[str] = []
        index = self.create_value(lines, f"func.call @honeGet{kind}Index() : () -> index")
        mapping = f"affine_map<(i) -> ((i floordiv {stride}) mod {count})>"
        return "\n".join([*lines, f"{result} = affine.apply {mapping}({index})"])

    def create_grid_id(self, result: str, kind: str, dimension: int) -> str:
        sizes = self.grid_size if kind == "Block" else self.block_size
        return self.create_id(result, kind, math.prod(sizes[:dimension]), sizes[dimension])

    def create_address(self, lines: list[str], element: str, memref_type: str) -> str:
        """The address of `%buffer[%indices]`, whose elements have four bytes."""
        buffer, *indices = re.findall(VALUE, element)
        element_type = find_match(r"[fi]32", memref_type)[0]
        self.value_count += 1
        metadata, rank = f"%metadata{self.value_count}", len(indices)
        lines.append(
            f"{metadata}:{2 + 2 * rank} = memref.extract_strided_metadata {buffer} : {memref_type} "
            f"-> memref<{element_type}>, {', '.join(['index'] * (1 + 2 * rank))}"
        )
        offset = f"{metadata}#1"
        for position, index in enumerate(indices):
            stride = f"{metadata}#{2 + rank + position}"
            term = self.create_value(lines, f"arith.muli {index}, {stride} : index")
            offset = self.create_value(lines, f"arith.addi {offset}, {term} : index")
        base = self.create_value(
            lines, f"memref.extract_aligned_pointer_as_index {buffer} : {memref_type} -> index"
        )
        return self.create_value(
            lines, f"affine.apply affine_map<(a, b) -> (a + 4 * b)>({base}, {offset})"
        )

    def convert_launch(self, match: re.Match[str]) -> str:
        blocks, grid, threads, block = (re.findall(VALUE, group) for group in match.groups())
        constants = dict(re.findall(rf"({VALUE}) = arith.constant (\d+) : index", match.string))
        self.grid_size = tuple(int(constants[value]) for value in grid[1::2])
        self.block_size = tuple(int(constants[value]) for value in block[1::2])
        lines = ["scf.execute_region {"]
        for dimension in range(3):
            lines.append(self.create_grid_id(blocks[dimension], "Block", dimension))
            lines.append(self.create_grid_id(threads[dimension], "Thread", dimension))
        sizes = zip(grid[::2] + block[::2], self.grid_size + self.block_size, strict=True)
        return "\n".join(
            lines + [f"{name} = arith.constant {size} : index" for name, size in sizes]
        )

    def convert_copy(self, line: str) -> str:
        """Converts the start of a DMA or of an asynchronous copy, or a wait for one."""
        lines: list[str] = []
        operands, _, types = line.partition(" : ")
        element_pattern = rf"{VALUE}\[[^\]]*\]"
        addresses = [
            self.create_address(lines, element, memref_type)
            for element, memref_type in zip(
                re.findall(element_pattern, operands), re.findall(MEMREF, types), strict=True
            )
        ]
        tag = addresses[-1] if "memref.dma_" in line else self.create_index(lines, 0)
        if "_wait" in line:
            return "\n".join([*lines, f"func.call @honeWaitForCopies({tag}) : (index) -> ()"])
        count = re.sub(element_pattern, "", operands).split(",")[2].split()[0]
        count = self.create_index(lines, int(count)) if count.isdigit() else count
        size = self.create_value(lines, f"affine.apply affine_map<(n) -> (4 * n)>({count})")
        arguments = f"{addresses[1]}, {addresses[0]}, {size}, {tag}"
        lines.append(f"func.call @honeStartCopy({arguments}) : (index, index, index, index) -> ()")
        return "\n".join(lines)

    def convert_line(self, line: str) -> str:
        if match := re.search(rf"({VALUE}) = gpu\.(block|thread)_id +([xyz])", line):
            return self.create_grid_id(match[1], match[2].title(), "xyz".index(match[3]))
        if match := re.search(rf"({VALUE}) = gpu\.lane_id", line):
            return self.create_id(match[1], "Thread", 1, 32)
        if match := re.search(rf"({VALUE}), {VALUE} = gpu\.shuffle +xor ({VALUE}, {VALUE})", line):
            return f"{match[1]} = func.call @honeShuffleXor({match[2]}) : (f32, i32) -> f32"
        if "gpu.barrier" in line:
            lines: list[str] = []
            barrier = self.create_index(lines, self.barrier_count)
            self.barrier_count += 1
            return f"{lines[0]}\nfunc.call @honeWaitAtBarrier({barrier}) : (index) -> ()"
        if "nvgpu.device_async_create_group" in line:
            return ""
        if "nvgpu.device_async_" in line or "memref.dma_" in line:
            return self.convert_copy(line)
        return line.replace("gpu.terminator", "scf.yield")

    def convert_function(self, text: str) -> str:
        if "gpu.launch" in text and "memref.alloc(" in text:
            raise ToolError("expected no memref.alloc in or around a kernel")
        launch = r"gpu\.launch blocks\((.*?)\) in \((.*?)\) threads\((.*?)\) in \((.*?)\) \{"
        text = re.sub(launch, self.convert_launch, text)
        return "\n".join(map(self.convert_line, text.splitlines()))


def get_argument_types(function: str) -> list[str]:
    return re.findall(MEMREF, find_match(r"func\.func @.*", function)[0])


def get_element_count(memref_type: str) -> int:
    return math.prod(map(int, re.findall(r"(\d+)x", memref_type)))


def create_main(kernel: str, builder: ThreadFunctionBuilder) -> str:
    types = get_argument_types(kernel)
    arguments = [(f"@argument{index}", memref_type) for index, memref_type in enumerate(types)]
    lines = [
        f'memref.global "private" {name} : {type_} = uninitialized' for name, type_ in arguments
    ]
    for callee in ("kernel", "reference"):
        lines.append(f"func.func @call_{callee}() {{")
        values = [
            builder.create_value(lines, f"memref.get_global {name} : {memref_type}")
            for name, memref_type in arguments
        ]
        lines.append(f"func.call @{callee}({', '.join(values)}) : ({', '.join(types)}) -> ()")
        lines.append("return\n}")
    lines.append("func.func @main() {")
    arenas = re.findall(r"memref\.global .*(@\w+) : (memref<\d+xi8>)", kernel)
    for function, (name, memref_type) in itertools.chain(
        zip(itertools.repeat("honeAddArgument"), arguments),
        zip(itertools.repeat("honeAddWorkgroupBuffer"), arenas),
    ):
        buffer = builder.create_value(lines, f"memref.get_global {name} : {memref_type}")
        address = builder.create_value(
            lines, f"memref.extract_aligned_pointer_as_index {buffer} : {memref_type} -> index"
        )
        count = builder.create_index(lines, get_element_count(memref_type))
        lines.append(f"func.call @{function}({address}, {count}) : (index, index) -> ()")
    counts = [math.prod(builder.grid_size), math.prod(builder.block_size), builder.barrier_count]
    operands = [
        builder.create_value(lines, f"func.constant @call_{callee} : () -> ()")
        for callee in ("kernel", "reference")
    ] + [builder.create_index(lines, count) for count in counts]
    signature = "(() -> (), () -> (), index, index, index) -> ()"
    lines.append(f"func.call @honeSimulate({', '.join(operands)}) : {signature}\nreturn\n}}")
    return "\n".join(lines)


def simulate_threads(result: str, reference: str, block_size: list[int], level: int) -> list[str]:
    """The outcome for the kernel, and then for the kernel without each of its barriers."""
    builder = ThreadFunctionBuilder()
    kernel = get_host_function(map_to_threads(result, block_size), "kernel")
    kernel = builder.convert_function(kernel)
    reference = get_host_function(reference, "reference")
    reference = re.sub(r"memory_space = #gpu\.address_space<\w+>", "", reference)
    reference = run_upstream_opt(reference, *UPSTREAM_BUFFERIZE_FLAGS)
    parts = [kernel, get_host_function(reference, "reference"), create_main(kernel, builder)]
    # Each function may have brought its own globals.
    parts[1] = parts[1].replace("@__constant", "@reference_constant")
    program = lower_to_llvm("\n".join([RUNTIME_DECLARATIONS, *parts]))
    return run_lowered(program, allow_leaks=True, level=level).splitlines()


def check_kernel(source: str, reference: str, level: int = 0) -> str:
    """Raises ToolError unless the kernel `source` meets its directives. Returns the result."""
    default = "inline" if "@__transform_main" in source else "hone_gpu_pipeline"
    steps = get_words(source, "steps") or [default]
    result = run_steps(source, steps)
    if is_hone_step(steps[-1]):
        expect_same("a second application", result, run_steps(result, steps[-1:]))
    result = strip_scripts(result)
    try:
        check_bounds(source, result)
        for expected in get_directives(source, "barriers"):
            if (actual := result.count("gpu.barrier")) != int(expected):
                raise ToolError(f"expected {expected} barriers, found {actual}")
        for limit in get_directives(source, "max shared bytes"):
            check_ptx(result, int(limit))
        block_size = list(map(int, get_words(source, "block size") or ["8", "8", "1"]))
        outcome, *without_barrier = simulate_threads(result, reference, block_size, level)
        if outcome != RIGHT_RESULT:
            raise ToolError(f"the simulation failed: {outcome}")
        if RIGHT_RESULT in without_barrier and not has_directive(source, "may have spare barriers"):
            raise ToolError(f"barrier {without_barrier.index(RIGHT_RESULT)} is not needed")
    except ToolError as error:
        raise ToolError(f"{result}\n{error}") from None
    return result


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--reference", type=Path, help="the unscheduled kernel")
    parser.add_argument(
        "-O", dest="level", type=int, choices=range(4), default=0, help="LLVM's optimization level"
    )
    args = parser.parse_args()
    reference = (args.reference or args.file).read_text()
    try:
        print(check_kernel(args.file.read_text(), reference, args.level))
    except ToolError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
