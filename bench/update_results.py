#!/usr/bin/env python3
"""Measures every figure in docs/benchmarks.md, and writes it there.

It takes about an hour, and needs an idle machine. Name sections to redo only those.

    HONE_CORPUS=DIR update_results.py [SECTION ...]
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from statistics import geometric_mean

from compile_time import BENCH, FAMILY_PREFIXES, Row, measure_all, parse_arguments
from plot import plot_log_log
from process_time import time_whole_runs

PAGE = BENCH.parent / "docs/benchmarks.md"
SIZES = (100, 1000, 2000, 20000, 100000, 200000)
STOCK_TIMEOUT = 10


def run_benchmarks(arguments: str) -> list[Row]:
    return measure_all(parse_arguments(["--seeds", "7", *arguments.split()]))


def format_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [header, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def capture_output(*commands: str) -> str:
    lines = ["```"]
    for command in commands:
        script, *arguments = command.split()
        printed = subprocess.check_output([sys.executable, BENCH / script, *arguments], text=True)
        lines += [f"bench/{command}", printed.rstrip(), ""]
    return "\n".join([*lines[:-1], "```"])


def get_round_trip_ratio(row: Row) -> float:
    return row.hone.in_passes / row.round_trip.total


def get_speedup(row: Row) -> float | None:
    """A lower bound if stock timed out, and None if it has no result."""
    if row.stock.problem == "timeout":
        return STOCK_TIMEOUT / row.hone.in_passes
    return None if row.stock.problem else row.stock.in_passes / row.hone.in_passes


def format_worst_case(pick: Callable[[list[float]], float], figures: Iterable[float | None]) -> str:
    known = [figure for figure in figures if figure is not None]
    return f"{pick(known):.2f}" if known else "-"


def summarize_op(rows: list[Row]) -> list[str]:
    by_size = {size: [row for row in rows if row.size == size] for size in SIZES}
    by_key = {(row.input, row.size): row for row in rows}
    tenfold = [
        (row, by_key[row.input, size * 10])
        for size in (2000, 20000)
        for row in by_size[size]
        if (row.input, size * 10) in by_key
    ]
    growth = [big.hone.in_passes / row.hone.in_passes for row, big in tenfold]
    trip_growth = [big.round_trip.total / row.round_trip.total for row, big in tenfold]
    return [
        f"`{rows[0].op}`",
        format_worst_case(min, map(get_speedup, by_size[1000])),
        format_worst_case(min, map(get_speedup, by_size[2000])),
        format_worst_case(max, map(get_round_trip_ratio, by_size[100000])),
        *(f"{geometric_mean(each):.1f} ({max(each):.1f})" for each in (growth, trip_growth)),
        format_worst_case(max, (big.hone.peak_mib / row.hone.peak_mib for row, big in tenfold)),
    ]


def format_op_table() -> str:
    families = " ".join(prefix for prefixes in FAMILY_PREFIXES.values() for prefix in prefixes)
    sizes = " ".join(map(str, SIZES))
    limits = f"--stock-up-to 2000 --stock-timeout {STOCK_TIMEOUT} --repeat 25"
    rows = [
        row
        for row in run_benchmarks(f"--families {families} --sizes {sizes} {limits}")
        if row.hone.total
    ]
    slowest: dict[str, dict[int, float]] = {}
    for row in rows:
        for name, seconds in (row.op, row.hone.in_passes), ("round trip", row.round_trip.total):
            curve = slowest.setdefault(name, {})
            curve[row.size or 0] = max(curve.get(row.size or 0, 0), seconds)
    PAGE.with_name("scaling.svg").write_text(plot_log_log(slowest, "ops", "seconds"))
    header = ["op", "speed-up at 1,000", "at 2,000", "round trips at 100,000"]
    return format_table(
        [*header, "time for 10x", "round trip for 10x", "memory for 10x"],
        (summarize_op([row for row in rows if row.op == op]) for op in FAMILY_PREFIXES),
    )


def format_small_input_table() -> str:
    lines = []
    for op in FAMILY_PREFIXES:
        if ratios := time_whole_runs(op):
            lines.append([f"`{op}`", *(f"{ratio:.2f}" for ratio in ratios), "-"][:4])
    return format_table(["op", "in a script", "an empty script", "as a pass"], lines)


def format_model_table() -> str:
    rows = run_benchmarks("--ops hone_pipeline --models llama resnet --stock-timeout 600")
    speed_ups = [row.stock.in_passes / row.hone.in_passes for row in rows]
    lines = [
        [row.input, f"{row.hone.in_passes:.3f}", f"{get_round_trip_ratio(row):.2f}", f"{ratio:.1f}"]
        for row, ratio in zip(rows, speed_ups)
    ]
    mean = ["geometric mean", "", "", f"{geometric_mean(speed_ups):.1f}"]
    return format_table(["model", "seconds", "round trips", "speed-up"], [*lines, mean])


def format_large_input_table() -> str:
    pipeline = "--ops hone_pipeline --stock-up-to 0 --families"
    threads = "--families bufferize-functions --sizes 20000 --threads --ops"
    handle = "--stock-up-to 0 --sizes 200000 --handle"
    cases = {
        "the module": f"{pipeline} bufferize-layers bufferize-slices --sizes 400000",
        "the module, with threads": f"{threads} bufferize hone_pipeline",
        "each function": f"{handle} func.func --ops hone_pipeline --families bufferize-functions",
        "each loop": f"{handle} scf.for --ops bufferize drop_dead_loop_cycles"
        " --families bufferize-tiled cycles-nests",
    }
    return format_table(
        ["op", "workload", "ops", "target", "round trips", "memory", "speed-up"],
        (
            [
                f"`{row.op}`",
                row.input,
                f"{row.size:,}",
                target,
                f"{get_round_trip_ratio(row):.2f}",
                f"{row.hone.peak_mib / row.round_trip.peak_mib:.2f}",
                format_worst_case(min, [get_speedup(row)]),
            ]
            for target, arguments in cases.items()
            for row in run_benchmarks(f"--stock-timeout {STOCK_TIMEOUT} {arguments}")
        ),
    )


SECTIONS: dict[str, Callable[[], str]] = {
    "ops": format_op_table,
    "small": format_small_input_table,
    "models": format_model_table,
    "large": format_large_input_table,
    "corpus": lambda: capture_output(
        *(
            f"corpus.py {mode} --no-run"
            for mode in ("pipeline", "pipeline --cse", "bufferize", "schedules", "arena")
        )
    ),
    "kernels": lambda: capture_output("run_time.py --repeat 15"),
    "cpu-kernels": lambda: capture_output("cpu_kernels.py"),
    "cpu-models": lambda: capture_output("cpu_models.py"),
    "decode": lambda: capture_output("decode_step.py"),
    "scaling": lambda: capture_output("scaling.py"),
    "interfaces": lambda: capture_output("interfaces.py --repeat 100"),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    names = parser.parse_args().sections or list(SECTIONS)
    for name in names:
        if name not in SECTIONS:
            parser.error(f"no section is named {name}; choose from {', '.join(SECTIONS)}")
    for name in names:
        if (
            name in ("models", "cpu-models", "corpus", "interfaces")
            and "HONE_CORPUS" not in os.environ
        ):
            print(f"skipping {name}: HONE_CORPUS is not set", file=sys.stderr)
            continue
        figures = SECTIONS[name]()
        start = f"<!-- {name} -->\n"
        before, _, after = re.split(f"({start}.*?)<!-- end -->", PAGE.read_text(), flags=re.S)
        PAGE.write_text(f"{before}{start}{figures}\n<!-- end -->{after}")


if __name__ == "__main__":
    main()
