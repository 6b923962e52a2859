#!/usr/bin/env python3
"""Times examples/decode/step.mlir, which returns its caches, with and without caller's buffers.

Both variants are compiled as in cpu_kernels.py, and must give the same output and cache row. A time
is the median CPU time of one step at one position, with the frees of its results.
"""

from __future__ import annotations

import argparse
import ctypes
import tempfile
import time
from array import array
from collections.abc import Callable
from pathlib import Path
from statistics import median

from native import Host, Program, ShapedType, check_elements, compile_library, read_elements
from toolchain import ROOT, apply_steps

WIDTH, POSITION = 256, 127
ROW = ShapedType([WIDTH], "f", is_memref=True)
# The offsets of the three descriptors in the struct of the results, in words.
RESULT_OFFSETS = (0, 5, 12)
# Runs one step. With a true argument, returns the output and the new rows of the caches.
Step = Callable[[bool], list[float]]


def compile_step(capacity: int, converts_results: bool, directory: Path) -> Step:
    source = (ROOT / "examples/decode/step.mlir").read_text().replace("4096", str(capacity))
    cache, matrix = (ShapedType([rows, WIDTH], "f", is_memref=True) for rows in (capacity, WIDTH))
    arguments: list[ShapedType | int] = [cache, cache, ROW, matrix, matrix, POSITION]
    # One more word: the destination comes last, or else the struct of the results comes first.
    program = Program("step", source, "step", [*arguments, ROW], None, 1)
    steps = ["convert_results_to_arguments"] * converts_results + ["@hone_cpu_pipeline"]
    path = directory / f"{capacity}-{converts_results}.so"
    compile_library(program, apply_steps(source, steps), path)
    host = Host(program)
    host.reset_buffers()
    library = host.load_library(path)
    results = array("q", [0] * 19)
    if not converts_results:
        host.words[:] = array("q", [results.buffer_info()[0], *host.words[:-1]])
    words = ctypes.c_void_p(host.words.buffer_info()[0])
    free = ctypes.CDLL(None).free

    def run_step(reads_outputs: bool) -> list[float]:
        library.callEntry(words)
        if converts_results:
            output, *caches = (host.buffers[index].address for index in (6, 0, 1))
        else:
            output, *caches = (results[offset + 1] for offset in RESULT_OFFSETS)
        rows = [output, *(address + POSITION * ROW.byte_count for address in caches)]
        elements = [x for row in rows for x in read_elements(row, ROW)] if reads_outputs else []
        if not converts_results:
            for offset in RESULT_OFFSETS:
                free(ctypes.c_void_p(results[offset]))
        return elements

    return run_step


def time_step(step: Step) -> float:
    start = time.thread_time()
    for _ in range(10):
        step(False)
    return (time.thread_time() - start) / 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--capacities", type=int, nargs="+", default=[1024, 4096, 16384])
    parser.add_argument("--rounds", type=int, default=21)
    args = parser.parse_args()
    if min(args.capacities) <= POSITION:
        parser.error(f"each of --capacities must exceed {POSITION}")
    print(f"{'capacity':>8}{'returned ms':>14}{'in place ms':>14}{'speed-up':>10}")
    with tempfile.TemporaryDirectory() as directory:
        for capacity in args.capacities:
            steps = [compile_step(capacity, flag, Path(directory)) for flag in (False, True)]
            check_elements("the results", steps[1](True), steps[0](True))
            rounds = [[time_step(step) for step in steps] for _ in range(args.rounds)]
            returned, in_place = (1000 * median(times) for times in zip(*rounds))
            print(f"{capacity:8}{returned:14.3f}{in_place:14.3f}{returned / in_place:9.1f}x")


if __name__ == "__main__":
    main()
