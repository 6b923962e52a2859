#!/usr/bin/env python3
"""Times the kernels in bench/cpu-kernels, compiled ahead of time for the host processor.

Each kernel goes through Hone and through three stock pipelines, then through `cpu_lowering` of
baseline/stock.json, opt -O3 and llc -O3. All run on the same buffers, and their outputs must match
those of the first stock pipeline. A time is the median CPU time per call over interleaved rounds.

@kernel writes its results to its memref arguments. The header line `// dynamic size: N` gives each
`?` and each index argument. `// threads: N` lowers scf.forall to OpenMP, and selects wall time.

    cpu_kernels.py --cache build/kernels
    cpu_kernels.py gemm-packed --steps @hone_cpu_pipeline plan_memory
    cpu_kernels.py gemm-packed --variant edited.mlir

Exits with 1 if Hone or a variant does not compile, or if any code crashes or gives wrong outputs.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from compile_time import BENCH, get_baseline_flags
from native import Host, Program, check_outputs, compile_library, parse_program, run_in_child
from run_time import find_kernels
from toolchain import ToolError, apply_steps, run_upstream_opt

HONE = "hone"
# The first is the pipeline that most users run.
STOCK_PIPELINES = ("cpu_usual", "cpu_stack", "cpu_expert")
REFERENCE_KERNELS = {
    "attention-dynamic",
    "decode-step",
    "gemm-fused-tiles",
    "gemm-hoisted-pads",
    "gemm-packed",
    "gemm-padded-tiles",
    "gemm-promoted-operand",
    "gemm-register-tiles",
    "gemm-scalar-tiles",
    "mlp-packed",
}


class Comparison:
    """Measures programs through Hone, stock pipelines and variants, and prints a row for each."""

    def __init__(self, args: argparse.Namespace, stock_pipelines: Sequence[str]) -> None:
        self.args = args
        self.stock_pipelines = stock_pipelines
        self.variants: dict[str, Path] = {path.stem: path for path in args.variant}
        self.columns = [HONE, *stock_pipelines, *self.variants]
        # Of each program: Hone's speed over that of the best and of the first stock pipeline.
        self.speed_ups: dict[str, list[float]] = {}
        self.has_failed = False

    def report_failure(self, subject: str, error: ToolError) -> None:
        print(f"error: {subject}: {error}", file=sys.stderr)
        self.has_failed = True

    def bufferize_source(self, source: str, column: str) -> str:
        if column == HONE:
            return apply_steps(source, self.args.steps)
        if column in self.variants:
            return self.variants[column].read_text()
        return run_upstream_opt(source, *(get_baseline_flags(column) or []))

    def compile_libraries(self, program: Program, directory: Path) -> dict[str, Path]:
        """The library of each column that compiles, with those of the stock pipelines first."""
        directory.mkdir(parents=True, exist_ok=True)
        libraries = {}
        for column in [*self.stock_pipelines, HONE, *self.variants]:
            library = directory / f"{column}.so"
            try:
                compile_library(program, self.bufferize_source(program.source, column), library)
                libraries[column] = library
            except ToolError as error:
                if column in self.stock_pipelines:
                    reason = " ".join(str(error).splitlines()[:2])[:200]
                    print(f"note: {program.name}, {column}: {reason}", file=sys.stderr)
                else:
                    self.report_failure(f"{program.name}, {column}", error)
        return libraries

    def measure_program(self, program: Program, directory: Path) -> dict[str, float]:
        """The median seconds per call of each column whose outputs are right."""
        libraries = self.compile_libraries(program, directory)
        host = Host(program)
        expected = None
        for column, library in list(libraries.items()):
            if expected is None and column not in self.stock_pipelines:
                raise ToolError("no stock pipeline gives outputs to compare with")
            try:
                outputs = run_in_child(partial(host.compute_outputs, library))
                check_outputs(outputs, expected or outputs)
                expected = expected or outputs
            except ToolError as error:
                self.report_failure(f"{program.name}, {column}", error)
                del libraries[column]
        times = run_in_child(partial(host.time_rounds, libraries, self.args.rounds))
        return {column: median(samples) for column, samples in times.items()}

    def print_cells(self, name: str, cells: Sequence[str]) -> None:
        print(f"{name:<32}" + "".join(f" {cell:>13}" for cell in cells), flush=True)

    def print_row(self, name: str, times: Mapping[str, float]) -> None:
        cells = [f"{times[key] * 1000:.4f}" if key in times else "-" for key in self.columns]
        stock_times = [times[key] for key in self.stock_pipelines if key in times]
        if HONE in times:
            self.speed_ups[name] = [min(stock_times) / times[HONE], stock_times[0] / times[HONE]]
            cells += [f"{ratio:.2f}x" for ratio in self.speed_ups[name]]
        self.print_cells(name, cells)

    def print_table(self, loaders: Mapping[str, Callable[[], Program]]) -> None:
        self.print_cells("ms per call", [*self.columns, "over best", "over usual"])
        with tempfile.TemporaryDirectory() as temporary_directory:
            directory = self.args.cache or Path(temporary_directory)
            for name, load_program in loaders.items():
                try:
                    self.print_row(name, self.measure_program(load_program(), directory / name))
                except ToolError as error:
                    self.report_failure(name, error)

    def print_means(self, label: str, names: Sequence[str]) -> None:
        if rows := [self.speed_ups[name] for name in names if name in self.speed_ups]:
            over_best, over_usual = zip(*rows)
            print(
                f"geometric mean of {len(rows)} {label}: {geometric_mean(over_best):.2f}x best "
                f"stock (minimum {min(over_best):.2f}x), {geometric_mean(over_usual):.2f}x usual"
            )


def parse_arguments(
    description: str | None, names_help: str, round_count: int, stock_pipelines: Sequence[str]
) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="*", help=names_help)
    add("--steps", nargs="+", default=["@hone_cpu_pipeline"], help="Hone's ops and @sequences")
    add("--rounds", type=int, default=round_count)
    add("--cache", type=Path, metavar="DIR", help="keep .mlir, .ll, .s and .so files, for reuse")
    add("--variant", type=Path, action="append", default=[], help="also time this buffer IR")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error(f"--rounds must be positive, not {args.rounds}")
    if args.variant and len(args.names) != 1:
        parser.error(f"--variant needs exactly one name, not {len(args.names)}")
    columns = {HONE, *stock_pipelines}
    for path in args.variant:
        if not path.is_file():
            parser.error(f"--variant {path} is not a file")
        if path.stem in columns:
            parser.error(f"rename --variant {path}: another column is named {path.stem}")
        columns.add(path.stem)
    return args


def read_source(path: Path) -> str:
    try:
        return path.read_text()
    except OSError as error:
        raise ToolError(f"cannot read {path}: {error.strerror}") from None


def load_kernel(path: Path) -> Program:
    return parse_program(path.stem, read_source(path), "kernel")


def main() -> None:
    args = parse_arguments(__doc__, "names in bench/cpu-kernels, or paths", 21, STOCK_PIPELINES)
    paths = find_kernels(args.names, BENCH / "cpu-kernels")
    comparison = Comparison(args, STOCK_PIPELINES)
    comparison.print_table({path.stem: partial(load_kernel, path) for path in paths})
    comparison.print_means("reference kernels", sorted(REFERENCE_KERNELS))
    comparison.print_means("kernels", [path.stem for path in paths])
    sys.exit(comparison.has_failed)


if __name__ == "__main__":
    main()
