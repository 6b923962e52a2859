"""Compares what stock MLIR and Hone make of one tiled kernel. Run it through scripts/demo."""

from __future__ import annotations

import json
import re
import sys
import tempfile
from pathlib import Path
from statistics import median

from native import Host, compile_library, parse_program
from toolchain import (
    HANDLE,
    LOAD_PLUGIN,
    ROOT,
    execute_program,
    make_script_flags,
    run_mlir_opt,
    run_tool,
)

KERNEL = "examples/two-heads.mlir"
SCHEDULE = "examples/two-heads-schedule.mlir"
FIGURES = ["allocs", "allocs_in_loops", "copies", "peak_bytes"]
COLUMNS = [*FIGURES, "microseconds"]
BASELINE = ROOT / "bench/baseline"


def run_stock(program: str, *pipelines: str) -> str:
    known = json.loads((BASELINE / "stock.json").read_text())
    flags = [flag.format(dir=BASELINE) for name in pipelines for flag in known[name]]
    return run_tool("mlir-opt", flags, program).stdout


def measure(program: str) -> list[str]:
    script = [
        '%kernel = transform.structured.match attributes {sym_name = "two_heads"} in %root'
        f" : ({HANDLE}) -> {HANDLE}"
    ]
    param = "!transform.param<i64>"
    for name in FIGURES:
        script += [
            f"%{name} = transform.hone.measure {name} in %kernel : ({HANDLE}) -> {param}",
            f"transform.debug.emit_param_as_remark %{name} : {param}",
        ]
    with make_script_flags(script) as flags:
        remarks = run_tool("mlir-opt", [LOAD_PLUGIN, *flags], program).stderr
    return re.findall(r"remark: (\d+)", remarks)


def time_kernels(source: str, programs: dict[str, str]) -> dict[str, float]:
    """The median seconds of a call of the kernel in each program, compiled for this processor."""
    kernel = parse_program("two-heads", source, "two_heads")
    with tempfile.TemporaryDirectory() as directory:
        libraries = {title: Path(directory, f"{index}.so") for index, title in enumerate(programs)}
        for title, library in libraries.items():
            compile_library(kernel, programs[title], library)
        times = Host(kernel).time_rounds(libraries, round_count=11)
    return {title: median(samples) for title, samples in times.items()}


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:32}", *(cell.rjust(len(name) + 1) for name, cell in zip(COLUMNS, cells)))


def main() -> None:
    source = (ROOT / KERNEL).read_text()
    preload = f"--transform-preload-library=transform-library-paths={ROOT / SCHEDULE}"
    tiled = run_mlir_opt(source, preload, "--transform-interpreter=entry-point=tile")
    programs = {
        "before: bufferized as it is": run_stock(tiled, "bufferize", "hone_deallocate"),
        "after stock's usual passes": run_stock(tiled, "hone_pipeline"),
        "after stock's passes, tuned": run_stock(tiled, "tuned"),
        "after Hone": run_mlir_opt(source, preload, "--transform-interpreter"),
    }

    print(f"\n@two_heads of {KERNEL}, tiled and fused by {SCHEDULE}\n")
    print_row("", COLUMNS)
    seconds = time_kernels(source, programs)
    (expected,) = re.findall(r"// prints: (.*)", source)
    for title, program in programs.items():
        print_row(title, [*measure(program), f"{seconds[title] * 1e6:.1f}"])
        if (printed := execute_program(program).strip()) != expected:
            sys.exit(f"error: this program prints {printed} instead of {expected}")
    print(f"\nEach program ran without a leak, and printed {expected}.")
    print("docs/tutorial.md goes through the schedule.")


if __name__ == "__main__":
    main()
