#!/usr/bin/env python3
"""Times each of Hone's ops and sequences beside its stock peer and a round trip.

An op's time is what --mlir-timing shows inside passes, on one thread and without
verification between passes. A round trip parses, verifies and prints the same file.
Each figure is the best of --repeat runs. Compare only figures from one run.

    compile_time.py --ops merge_blocks --sizes 2000 100000 --stock-up-to 2000
    HONE_CORPUS=DIR compile_time.py --ops hone_pipeline --models llama resnet
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from time import perf_counter

BENCH = Path(__file__).resolve().parent
sys.path[:0] = [str(BENCH / "workloads"), str(BENCH.parent / "test/support")]

from generate import FAMILIES, Builder  # noqa: E402
from toolchain import (  # noqa: E402
    HANDLE,
    LLVM_TOOLS,
    LOAD_PLUGIN,
    format_op,
    make_script_flags,
    run_mlir_opt,
)

# Each op or sequence, with the prefixes of the workload families that it is timed on.
FAMILY_PREFIXES = {
    "eliminate_empty_tensors": ("empty-",),
    "bufferize": ("bufferize-",),
    "insert_deallocs": ("dealloc-",),
    "simplify_deallocs": ("dealloc-",),
    "hone_deallocate": ("dealloc-",),
    "plan_memory": ("dealloc-",),
    "drop_dead_loop_cycles": ("cycles-",),
    "merge_blocks": ("blocks-",),
    "hone_pipeline": ("empty-", "bufferize-"),
}
EXPAND_REALLOC = "-expand-realloc=emit-deallocs=false"
# Stock passes that make an op's input from a workload.
PREPARATIONS = {
    "insert_deallocs": [EXPAND_REALLOC],
    "simplify_deallocs": [EXPAND_REALLOC, "-ownership-based-buffer-deallocation"],
}
TILE: list[str] = [
    f"--transform-preload-library=transform-library-paths={BENCH}/workloads/tile-all.mlir",
    "--transform-interpreter",
]
MODEL_VARIANTS: dict[str, list[str]] = {
    "plain": [],
    "cse": ["-cse"],
    "tiled": TILE,
    "tiled-cse": [*TILE, "-cse"],
}
OUTSIDE_PASSES = {"Parser", "Output", "Rest", "Total"}
# The exit status of `timeout`.
TIMED_OUT = 124


@dataclass
class Timing:
    """One mlir-opt run. `problem` says why there are no figures, if there are none."""

    in_passes: float = 0
    total: float = 0
    # From the start of the process to its end.
    process: float = 0
    peak_mib: float = 0
    left: dict[str, int] | None = None
    problem: str = ""


@dataclass
class Input:
    name: str
    text: str
    size: int | None = None


@dataclass
class Row:
    op: str
    input: str
    size: int | None
    round_trip: Timing
    hone: Timing
    stock: Timing


class Timer:
    def __init__(self, repeat: int, threads: bool) -> None:
        self.repeat = repeat
        self.flags = ["--mlir-timing", "--verify-each=false"]
        if not threads:
            self.flags.append("--mlir-disable-threading")

    def measure_minimum(
        self, path: Path, flags: Sequence[str], timeout: float, output: Path = Path(os.devnull)
    ) -> Timing:
        runs: list[Timing] = []
        # Noise does not matter to a run that takes seconds.
        while len(runs) < self.repeat and sum(run.process for run in runs) < 2:
            runs.append(self.measure_once(path, flags, timeout, output))
            if runs[-1].problem:
                return runs[-1]
        return min(runs, key=lambda run: run.in_passes or run.total)

    def measure_once(
        self, path: Path, flags: Sequence[str], timeout: float, output: Path
    ) -> Timing:
        start = perf_counter()
        status, log, peak_mib = run_timed_process(path, [*self.flags, *flags], timeout, output)
        process = perf_counter() - start
        if status:
            return Timing(problem=status)
        # Top-level entries only. With threads, the wall time is the last column.
        entries = re.findall(r"([\d.]+) \( *[\d.]+%\)  ([A-Za-z'(].*)", log)
        in_passes = sum(float(time) for time, name in entries if name not in OUTSIDE_PASSES)
        return Timing(in_passes, float(entries[-1][0]), process, peak_mib)


def run_timed_process(
    path: Path, flags: Sequence[str], timeout: float, output: Path = Path(os.devnull)
) -> tuple[str, str, float]:
    """Returns what went wrong if anything did, the log, and the peak memory in MiB."""
    # The peak that the kernel reports for a direct child includes this script's own.
    limits = ["time", "--format=\n%M", "timeout", str(timeout)]
    command = [*limits, str(LLVM_TOOLS / "mlir-opt"), str(path), "-o", str(output), *flags]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace")
    log, peak_kib = done.stderr.rstrip().rsplit("\n", 1)
    problem = {0: "", TIMED_OUT: "timeout"}.get(done.returncode, "failed")
    return problem, log, int(peak_kib) / 1024


def count_remaining_ops(path: Path, flags: Sequence[str], timeout: float) -> dict[str, int]:
    """What the IR holds after `flags`: ops, block arguments, and results of loops and ifs."""
    output = path.with_suffix(".out")
    run_timed_process(path, [*flags, "--mlir-print-op-generic"], timeout, output)
    text = output.read_text()
    labels = re.findall(r"^ *\^bb\d+\(.*", text, re.M)
    carriers = re.findall(r'^ *%\d+(?::(\d+))? = "scf\.', text, re.M)
    return {
        "ops": len(re.findall(r'"\w+\.[\w.]+"\(', text)),
        "arguments": sum(label.count("%") for label in labels),
        "carried": sum(int(count or 1) for count in carriers),
    }


def get_baseline_flags(op: str) -> list[str] | None:
    flags = json.loads((BENCH / "baseline/stock.json").read_text()).get(op)
    return flags and [flag.format(dir=BENCH / "baseline") for flag in flags]


def generate_inputs(op: str, args: argparse.Namespace) -> Iterator[Input]:
    for path in args.files:
        yield Input(path.stem, path.read_text())

    is_selected = bool(args.families or args.files or args.models is not None)
    if args.families:
        families = [name for name in FAMILIES if name.startswith(tuple(args.families))]
    else:
        families = [] if is_selected else list(FAMILIES)
    for family in families:
        if args.any_family or family.startswith(FAMILY_PREFIXES[op]):
            for size in args.sizes:
                for seed in args.seeds:
                    name = f"{family} #{seed}" if len(args.seeds) > 1 else family
                    yield Input(name, FAMILIES[family](Builder(size, seed)), size)

    if args.models is None and (is_selected or op != "hone_pipeline"):
        return
    if not (corpus := os.environ.get("HONE_CORPUS")):
        print("skipping the models: HONE_CORPUS is not set", file=sys.stderr)
        return
    for path in sorted(Path(corpus, "models").glob("*.mlir")):
        if not args.models or any(part in path.stem for part in args.models):
            for variant in args.variants:
                flags: list[str] = MODEL_VARIANTS[variant]
                yield Input(f"{path.stem} {variant}", run_mlir_opt(path.read_text(), *flags))


def measure(op: str, source: Input, args: argparse.Namespace, directory: Path) -> Row:
    timer = Timer(args.repeat, args.threads)
    path = directory / "input.mlir"
    path.write_text(source.text)
    if preparation := PREPARATIONS.get(op):
        prepared = directory / "prepared.mlir"
        if problem := run_timed_process(path, preparation, args.stock_timeout, prepared)[0]:
            missing = Timing(problem=f"input {problem}")
            return Row(op, source.name, source.size, missing, missing, missing)
        path = prepared

    round_trip = timer.measure_minimum(path, [], args.timeout)
    step = f"@{op}" if op.startswith("hone_") else op
    script = [format_op(step)]
    if args.handle:
        match = f'transform.structured.match ops{{["{args.handle}"]}} in %root'
        script = [f"%all = {match} : ({HANDLE}) -> {HANDLE}", format_op(step, "%all")]
    with make_script_flags(script) as flags:
        hone = timer.measure_minimum(path, [LOAD_PLUGIN, *flags], args.timeout)
        if args.count and not hone.problem:
            hone.left = count_remaining_ops(path, [LOAD_PLUGIN, *flags], args.timeout)
    stock = Timing(problem="-")
    if (peer := get_baseline_flags(op)) and (source.size or 0) <= args.stock_up_to:
        stock = timer.measure_minimum(path, peer, args.stock_timeout)
        if args.count and not stock.problem:
            stock.left = count_remaining_ops(path, peer, args.timeout)
    return Row(op, source.name, source.size, round_trip, hone, stock)


def print_cells(cells: Sequence[object]) -> None:
    figures = "".join(f"{figure:>11}" for figure in cells[2:])
    print(f"{cells[0]:24}{cells[1]:38}{figures}", flush=True)


def print_row(row: Row) -> None:
    hone, stock, trip = row.hone, row.stock, row.round_trip
    is_timed = hone.in_passes > 0
    print_cells(
        [
            row.op,
            row.input,
            row.size or "-",
            trip.problem or f"{trip.total:.4f}",
            hone.problem or f"{hone.in_passes:.4f}",
            stock.problem or f"{stock.in_passes:.4f}",
            f"{hone.in_passes / trip.total:.2f}" if is_timed and trip.total else "-",
            f"{stock.in_passes / hone.in_passes:.1f}x" if is_timed and stock.total else "-",
            *[f"{run.peak_mib:.0f}" if run.peak_mib else "-" for run in (trip, hone, stock)],
        ]
    )
    for name, run in (("Hone", hone), ("stock", stock)):
        if run.left:
            print(f"  {name} leaves", ", ".join(f"{n} {what}" for what, n in run.left.items()))


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--ops", nargs="+", choices=FAMILY_PREFIXES, default=list(FAMILY_PREFIXES), metavar="OP")
    add("--families", nargs="+", default=[], metavar="PREFIX", help="workload families")
    add("--any-family", action="store_true", help="also time an op on other ops' families")
    add("--sizes", nargs="+", type=int, default=[2000], help="in ops")
    add("--seeds", nargs="+", type=int, default=[0])
    add("--files", nargs="+", type=Path, default=[], help="time on these files")
    add("--models", nargs="*", metavar="PART", help="corpus models, by a part of their name")
    add("--variants", nargs="+", choices=MODEL_VARIANTS, default=list(MODEL_VARIANTS))
    add("--handle", metavar="OP", help="target each op of this name instead of the module")
    add("--repeat", type=int, default=3)
    add("--count", action="store_true", help="also count the ops and values that are left")
    add("--threads", action="store_true", help="leave MLIR's threading on")
    add("--timeout", type=float, default=120, help="seconds for one run of Hone")
    add("--stock-timeout", type=float, default=30, help="seconds for one run of stock")
    add("--stock-up-to", type=int, default=sys.maxsize, metavar="SIZE", help="0 skips workloads")
    add("--json", type=Path, help="also write every figure to this file")
    args = parser.parse_args(arguments)
    for prefix in args.families:
        if not any(name.startswith(prefix) for name in FAMILIES):
            parser.error(f"no family starts with {prefix}; choose from {', '.join(FAMILIES)}")
    return args


def measure_all(args: argparse.Namespace) -> list[Row]:
    times = ["trip s", "Hone s", "stock s", "trips", "speed-up"]
    print_cells(["op", "input", "size", *times, "trip MiB", "Hone MiB", "stock MiB"])
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        for op in args.ops:
            for source in generate_inputs(op, args):
                rows.append(measure(op, source, args, Path(directory)))
                print_row(rows[-1])
    if args.json:
        args.json.write_text(json.dumps([asdict(row) for row in rows], indent=1) + "\n")
    if any(row.hone.problem in ("failed", "timeout") for row in rows):
        sys.exit("error: Hone failed or timed out on some input")
    return rows


if __name__ == "__main__":
    measure_all(parse_arguments(sys.argv[1:]))
