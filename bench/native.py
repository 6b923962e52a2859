"""Compiles buffer IR ahead of time for the host processor, and checks and times the result."""

from __future__ import annotations

import ctypes
import hashlib
import math
import multiprocessing
import os
import random
import re
import signal
import subprocess
import time
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from compile_time import BENCH, get_baseline_flags
from toolchain import LLVM_TOOLS, ToolError, run_tool, run_upstream_opt, strip_scripts

T = TypeVar("T")
# The elements of each memref argument and each result, by a name for error messages.
Outputs = dict[str, list[float]]

ALIGNMENT = 64
# The type code in the `array` module of each supported element type.
TYPE_CODES = {"f32": "f", "i8": "b", "i32": "i", "i64": "q"}
# Inputs repeat with this period. It is prime, so that the rows of a matrix differ.
INPUT_PERIOD = 65537
# For floating-point outputs, relative to the largest magnitude in the expected buffer.
TOLERANCE = 1e-4
SAMPLE_SECONDS = 0.005
CHILD_TIMEOUT_SECONDS = 600
CODEGEN_FLAGS = ["-O3", "-mcpu=native"]
OPENMP_FLAGS = ["-scf-forall-to-parallel", "-convert-scf-to-openmp"]
# Each argument is one word: the address of a descriptor, or an index. A descriptor of a result
# starts with the allocated pointer.
DRIVER = """\
#include <stdint.h>
#include <stdlib.h>

void _mlir_ciface_{entry}({parameters});

void callEntry(intptr_t *words) {{ _mlir_ciface_{entry}({arguments}); }}

void repeatEntry(intptr_t *words, intptr_t count) {{
  for (intptr_t i = 0; i < count; ++i) {{
    callEntry(words);
    {deallocation}
  }}
}}
"""


@dataclass
class ShapedType:
    shape: list[int]
    type_code: str
    is_memref: bool

    @property
    def byte_count(self) -> int:
        return math.prod(self.shape) * array(self.type_code).itemsize


@dataclass
class Program:
    """Tensor IR, and how to call its function `entry`."""

    name: str
    source: str
    entry: str
    # An int is the value of an index argument.
    arguments: list[ShapedType | int]
    result: ShapedType | None
    # With more than one, scf.forall is lowered to OpenMP and the clock is the wall clock.
    thread_count: int


def parse_program(name: str, source: str, entry: str) -> Program:
    """Reads the signature of `entry` and the header lines `dynamic size` and `threads`."""
    header = {key: int(value) for key, value in re.findall(r"^// (.+): (\d+)$", source, re.M)}

    def get_dynamic_size() -> int:
        if "dynamic size" not in header:
            raise ToolError(f"@{entry} needs the header line `// dynamic size: N`")
        return header["dynamic size"]

    def parse_shaped_type(text: str) -> ShapedType:
        match = re.fullmatch(r"(tensor|memref)<((?:[\d?]+x)*)(\w+)>", text)
        if not match or match[3] not in TYPE_CODES:
            raise ToolError(f"@{entry} has the unsupported type {text}")
        sizes = match[2].split("x")[:-1]
        shape = [get_dynamic_size() if size == "?" else int(size) for size in sizes]
        return ShapedType(shape, TYPE_CODES[match[3]], match[1] == "memref")

    if not (signature := re.search(rf"func\.func @{entry}\(([^)]*)\)(?: -> (\S+))?", source)):
        raise ToolError(f"no public function is named @{entry}")
    arguments: list[ShapedType | int] = [
        get_dynamic_size() if text == "index" else parse_shaped_type(text)
        for text in re.findall(r"%\w+: (\w+(?:<[^>]*>)?)", signature[1])
    ]
    result = parse_shaped_type(signature[2]) if signature[2] else None
    return Program(name, source, entry, arguments, result, header.get("threads", 1))


def format_driver(program: Program) -> str:
    word_count = len(program.arguments) + bool(program.result)
    return DRIVER.format(
        entry=program.entry,
        parameters=", ".join(["intptr_t"] * word_count),
        arguments=", ".join(f"words[{index}]" for index in range(word_count)),
        deallocation="free(*(void **)words[0]);" if program.result else "",
    )


@cache
def get_toolchain_key() -> str:
    """LLVM's version, the host processor, and the transform library that the lowering loads."""
    return run_tool("llc", ["--version"], "").stdout + (BENCH / "baseline/prepare.mlir").read_text()


def compile_library(program: Program, buffer_ir: str, library: Path) -> None:
    """Builds `library`, unless it is up to date, and keeps its .mlir, .ll and .s next to it."""
    lowering = get_baseline_flags("cpu_lowering") or []
    link_flags = ["-lmlir_c_runner_utils", "-lm"]
    if program.thread_count > 1:
        index = lowering.index("-scf-forall-to-for")
        lowering[index : index + 1] = OPENMP_FLAGS
        link_flags.append("-lomp")
    buffer_ir, driver = strip_scripts(buffer_ir), format_driver(program)
    library.with_suffix(".mlir").write_text(buffer_ir)
    inputs = [buffer_ir, driver, get_toolchain_key(), *lowering, *CODEGEN_FLAGS]
    key = hashlib.sha256("\0".join(inputs).encode()).hexdigest()
    key_path = library.with_suffix(".key")
    if library.exists() and key_path.exists() and key_path.read_text() == key:
        return
    key_path.unlink(missing_ok=True)

    text = run_upstream_opt(buffer_ir, *lowering)
    text = run_tool("mlir-translate", ["--mlir-to-llvmir"], text).stdout
    # Without a triple, opt has no cost model and does not vectorize.
    triple = run_tool("llvm-config", ["--host-target"], "").stdout.strip()
    flags = [*CODEGEN_FLAGS, f"-mtriple={triple}", "-relocation-model=pic"]
    text = run_tool("opt", [*flags, "-S"], text).stdout
    library.with_suffix(".ll").write_text(text)
    assembly = library.with_suffix(".s")
    run_tool("llc", [*flags, "-o", str(assembly)], text)
    library_directory = LLVM_TOOLS.parent / "lib"
    command = [os.environ.get("CC", "cc"), "-O2", "-shared", "-fPIC", "-o", str(library)]
    command += [str(assembly), "-xc", "-", f"-L{library_directory}", *link_flags]
    command.append(f"-Wl,-Bsymbolic,--no-undefined,-rpath,{library_directory}")
    linker = subprocess.run(command, input=driver, text=True, capture_output=True)
    if linker.returncode:
        raise ToolError(f"{command[0]} exited with {linker.returncode}:\n{linker.stderr}")
    key_path.write_text(key)


@cache
def generate_input_period(type_code: str, seed: int) -> bytes:
    """INPUT_PERIOD random elements: floats in [-1, 1], or integers in the range of i8."""
    generator = random.Random(seed)
    if type_code == "f":
        return array("f", [generator.uniform(-1, 1) for _ in range(INPUT_PERIOD)]).tobytes()
    return array(type_code, generator.choices(range(-128, 128), k=INPUT_PERIOD)).tobytes()


def read_elements(address: int, shaped_type: ShapedType) -> list[float]:
    return list(array(shaped_type.type_code, ctypes.string_at(address, shaped_type.byte_count)))


class Buffer:
    """An aligned buffer and its memref descriptor."""

    def __init__(self, shaped_type: ShapedType, seed: int) -> None:
        self.type = shaped_type
        self.period = generate_input_period(shaped_type.type_code, seed)
        self.storage = ctypes.create_string_buffer(shaped_type.byte_count + ALIGNMENT)
        base = ctypes.addressof(self.storage)
        self.address = base + -base % ALIGNMENT
        shape = shaped_type.shape
        strides = [math.prod(shape[index + 1 :]) for index in range(len(shape))]
        self.descriptor = array("q", [self.address, self.address, 0, *shape, *strides])

    def reset_contents(self) -> None:
        for offset in range(0, self.type.byte_count, len(self.period)):
            size = min(len(self.period), self.type.byte_count - offset)
            ctypes.memmove(self.address + offset, self.period, size)


class Host:
    """Calls the libraries of one program, all on the same buffers."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.buffers: dict[int, Buffer] = {}
        self.words = array("q")
        if program.result:
            self.result_descriptor = array("q", [0] * (3 + 2 * len(program.result.shape)))
            self.words.append(self.result_descriptor.buffer_info()[0])
        for index, argument in enumerate(program.arguments):
            if isinstance(argument, int):
                self.words.append(argument)
            else:
                self.buffers[index] = Buffer(argument, seed=index)
                self.words.append(self.buffers[index].descriptor.buffer_info()[0])
        self.words_pointer = ctypes.c_void_p(self.words.buffer_info()[0])

    def load_library(self, path: Path) -> ctypes.CDLL:
        os.environ["OMP_NUM_THREADS"] = str(self.program.thread_count)
        return ctypes.CDLL(str(path.resolve()))

    def reset_buffers(self) -> None:
        # A function may also overwrite its tensor arguments.
        for buffer in self.buffers.values():
            buffer.reset_contents()

    def compute_outputs(self, path: Path) -> Outputs:
        self.reset_buffers()
        self.load_library(path).callEntry(self.words_pointer)
        outputs = {
            f"argument {index}": read_elements(buffer.address, buffer.type)
            for index, buffer in self.buffers.items()
            if buffer.type.is_memref
        }
        if result := self.program.result:
            outputs["the result"] = read_elements(self.result_descriptor[1], result)
        return outputs

    def time_calls(self, library: ctypes.CDLL, call_count: int) -> float:
        """The mean seconds of `call_count` calls."""
        clock = time.perf_counter if self.program.thread_count > 1 else time.thread_time
        start = clock()
        library.repeatEntry(self.words_pointer, ctypes.c_ssize_t(call_count))
        return (clock() - start) / call_count

    def time_rounds(self, paths: Mapping[str, Path], round_count: int) -> dict[str, list[float]]:
        """The seconds per call of each library in each round. Libraries alternate in a round."""
        libraries = {name: self.load_library(path) for name, path in paths.items()}
        call_counts = {}
        for name, library in libraries.items():
            self.reset_buffers()
            seconds = self.time_calls(library, 1)
            if seconds < SAMPLE_SECONDS:
                # The first call includes page faults and symbol resolution.
                seconds = self.time_calls(library, 3)
            call_counts[name] = math.ceil(SAMPLE_SECONDS / max(seconds, 1e-7))
        times: dict[str, list[float]] = {name: [] for name in libraries}
        generator = random.Random(0)
        for _ in range(round_count):
            # In a fixed order, a library would always inherit the same cache and heap state.
            for name in generator.sample(list(libraries), len(libraries)):
                self.reset_buffers()
                if call_counts[name] > 1:
                    self.time_calls(libraries[name], 1)
                times[name].append(self.time_calls(libraries[name], call_counts[name]))
        return times


def run_in_child(function: Callable[[], T]) -> T:
    """Returns what `function` returns in a forked process. Raises ToolError if that crashes."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def send_result() -> None:
        signal.alarm(CHILD_TIMEOUT_SECONDS)
        sender.send(function())

    child = context.Process(target=send_result)
    child.start()
    sender.close()
    try:
        result: T = receiver.recv()
    except EOFError:
        child.join()
        status = child.exitcode or 0
        cause = signal.Signals(-status).name if status < 0 else f"exit status {status}"
        raise ToolError(f"the process ended with {cause}") from None
    child.join()
    return result


def check_elements(name: str, actual: Sequence[float], expected: Sequence[float]) -> None:
    magnitude = max(max(expected), -min(expected))
    tolerance = TOLERANCE * magnitude if isinstance(expected[0], float) else 0
    for index, (value, expected_value) in enumerate(zip(actual, expected, strict=True)):
        if not math.isfinite(value) or not abs(value - expected_value) <= tolerance:
            raise ToolError(f"element {index} of {name} is {value}, expected {expected_value}")


def check_outputs(actual: Outputs, expected: Outputs) -> None:
    """Raises ToolError if an element is not finite or differs by more than the tolerance."""
    if not expected:
        raise ToolError("the function has no memref argument and no result to check")
    for name, elements in expected.items():
        check_elements(name, actual[name], elements)
