#!/usr/bin/env python3
"""Checks that compile time, memory and output grow linearly on shapes that invite worse.

A family of workloads/stress.py goes through a sequence. A script of workloads/scripts applies an op
once for each of many targets. Times and memory are multiples of a round trip of the larger of the
input and the output. `output` is the growth of the output over that of the input, and `copies` and
`checks` are per 1,000 ops, each as "at 1,000 ops/at the full size".

    scaling.py
    scaling.py unrolled_rows foreach-loop-hoist --size 12000
"""

from __future__ import annotations

import argparse
import re
import tempfile
from pathlib import Path

from compile_time import BENCH, Timer, run_timed_process
from stress import FAMILIES
from toolchain import LOAD_PLUGIN, make_step_flags

SCRIPTS = {path.stem: path for path in sorted((BENCH / "workloads/scripts").glob("*.mlir"))}
SMALL_SIZE = 1000
# Its regions would nest too deep at the full size.
SIZE_DIVISORS = {"else_if_chain": 8}
COPY_PATTERN = r"(?:memref|linalg)\.copy|bufferization\.clone"
CHECK_PATTERN = "extract_aligned_pointer_as_index"


def write_workload(family: str, size: int, directory: Path) -> Path:
    path = directory / f"{size}.mlir"
    path.write_text("\n".join(FAMILIES[family](size)))
    return path


def measure_cost(path: Path, flags: list[str], args: argparse.Namespace) -> list[str]:
    """Also leaves the output beside `path`."""
    timer = Timer(args.repeat, threads=False)
    hone = timer.measure_minimum(path, flags, args.timeout, path.with_suffix(".out"))
    if hone.problem:
        return [hone.problem]
    larger = max(path, path.with_suffix(".out"), key=lambda file: file.stat().st_size)
    trip = timer.measure_minimum(larger, [], args.timeout)
    ratios = [hone.in_passes / trip.total, hone.peak_mib / trip.peak_mib]
    return [f"{hone.in_passes:.2f}", *(f"{ratio:.2f}" for ratio in ratios)]


def measure_family(family: str, args: argparse.Namespace, directory: Path) -> list[str]:
    sizes = [SMALL_SIZE, args.size // SIZE_DIVISORS.get(family, 1)]
    paths = [write_workload(family, size, directory) for size in sizes]
    with make_step_flags(args.steps) as script_flags:
        flags = [LOAD_PLUGIN, *script_flags]
        run_timed_process(paths[0], flags, args.timeout, paths[0].with_suffix(".out"))
        cells = measure_cost(paths[1], flags, args)
    if len(cells) == 1:
        return cells
    outputs = [path.with_suffix(".out").read_text() for path in paths]
    # Words, since indentation and the names of values grow with the input.
    small, large = (
        len(output.split()) / len(path.read_text().split()) for output, path in zip(outputs, paths)
    )
    cells.append(f"{large / small:.2f}")
    for pattern in (COPY_PATTERN, CHECK_PATTERN):
        counts = [len(re.findall(pattern, output)) for output in outputs]
        cells.append("/".join(f"{1000 * count / size:.0f}" for count, size in zip(counts, sizes)))
    return cells


def measure_script(name: str, args: argparse.Namespace, directory: Path) -> list[str]:
    family = "many_functions" if name.startswith("foreach-function") else "many_loops"
    preload = f"--transform-preload-library=transform-library-paths={SCRIPTS[name]}"
    flags = [LOAD_PLUGIN, preload, "--transform-interpreter"]
    return measure_cost(write_workload(family, args.size, directory), flags, args)


def print_row(name: str, cells: list[str]) -> None:
    print(f"{name:36}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="*", help="prefixes of families and scripts")
    add("--size", type=int, default=48000, help="in ops")
    add("--steps", nargs="+", default=["@hone_pipeline"], help="what a family goes through")
    add("--repeat", type=int, default=1)
    add("--timeout", type=float, default=60, help="seconds for one run")
    args = parser.parse_args()
    print_row("", ["seconds", "round trips", "memory", "output", "copies", "checks"])
    with tempfile.TemporaryDirectory() as directory:
        for name in [*FAMILIES, *SCRIPTS]:
            if name.startswith(tuple(args.names or [""])):
                measure = measure_family if name in FAMILIES else measure_script
                print_row(name, measure(name, args, Path(directory)))


if __name__ == "__main__":
    main()
