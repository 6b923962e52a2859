#!/usr/bin/env python3
"""Times the kernels in bench/kernels at -O3, through @hone_cpu_pipeline and three stock ones.

Only the call of @kernel is timed. A run gives its best of five calls, and each figure is a median
over --repeat rounds. A pipeline that fails, or whose program prints the wrong value, has no metric.

    run_time.py jacobi online-softmax --repeat 5
"""

from __future__ import annotations

import argparse
import re
import sys
from functools import cache
from operator import truediv
from pathlib import Path
from statistics import geometric_mean, median

from compile_time import BENCH, get_baseline_flags
from toolchain import ToolError, apply_steps, lower_to_llvm, run_lowered, run_mlir_opt

STOCK_PIPELINES = ("hone_pipeline", "tuned", "tuned_cse")
CALLS_PER_RUN = 5
# The others are the reference set, whose ideal speeds are known.
EXTRA_KERNELS = {
    "leapfrog",
    "online-softmax",
    "partial-tiles",
    "reshaped-heads",
    "shared-empties",
    "while-wave",
}


def add_timer(text: str, repeat: int) -> str:
    """Wraps the call of @kernel in a timer, and adds an entry that runs @main `repeat` times."""

    def wrap(call: re.Match[str]) -> str:
        return (
            "%timer_start = func.call @rtclock() : () -> f64\n"
            f"{call[0]}\n"
            "%timer_end = func.call @rtclock() : () -> f64\n"
            "%timer_seconds = arith.subf %timer_end, %timer_start : f64\n"
            "vector.print %timer_seconds : f64"
        )

    text, count = re.subn(r"^.*call @kernel\(.*$", wrap, run_mlir_opt(text), flags=re.M)
    if count != 1:
        raise ToolError(f"expected one call of @kernel, found {count}")
    calls = "func.call @main() : () -> ()\n" * repeat
    additions = f"func.func private @rtclock() -> f64\nfunc.func @repeat() {{\n{calls}return\n}}\n"
    return text[: text.rindex("}")] + additions + "}"


def compile_kernel(source: str, pipeline: str | None) -> str:
    """Through a stock pipeline, or through Hone's if `pipeline` is None."""
    if pipeline:
        text = run_mlir_opt(source, *(get_baseline_flags(pipeline) or []))
    else:
        text = apply_steps(source, ["@hone_cpu_pipeline"])
    return lower_to_llvm(add_timer(text, CALLS_PER_RUN), checked=False)


def time_run(source: str, program: str) -> float:
    lines = run_lowered(program, "repeat", level=3).split()
    if lines[1::2] != re.findall(r"// prints: (\S+)", source) * CALLS_PER_RUN:
        raise ToolError(f"the program printed the wrong value: {lines[1::2]}")
    return min(map(float, lines[::2]))


def time_kernel(source: str, repeat: int) -> list[list[float]]:
    """The seconds of each round through Hone's pipeline, then through each of stock's."""
    pipelines = (None, *STOCK_PIPELINES)
    compiled = cache(compile_kernel)
    times: dict[str | None, list[float]] = {pipeline: [] for pipeline in pipelines}
    # The pipelines take turns, so that a slow spell of the machine hits them all.
    for _ in range(repeat):
        for pipeline in list(times):
            try:
                times[pipeline].append(time_run(source, compiled(source, pipeline)))
            except ToolError as error:
                del times[pipeline]
                if not pipeline:
                    print(error, file=sys.stderr)
    return [times.get(pipeline, []) for pipeline in pipelines]


def find_kernels(names: list[str], directory: Path) -> list[Path]:
    """Each of `names` is a path or a kernel in `directory`. No names select all of `directory`."""
    paths = [Path(name) if name.endswith(".mlir") else directory / f"{name}.mlir" for name in names]
    return paths or sorted(directory.glob("*.mlir"))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kernels", nargs="*", help="names in bench/kernels, or paths")
    parser.add_argument("--repeat", type=int, default=3)
    args = parser.parse_args()
    paths = find_kernels(args.kernels, BENCH / "kernels")

    columns = ["Hone ms", "usual ms", "tuned ms", "tuned_cse ms", "speed-up"]
    print(f"{'kernel':<22}" + "".join(f"{column:>14}" for column in columns))
    speed_ups, has_failed = {}, False
    for path in paths:
        source = path.read_text()
        hone, *stock = time_kernel(source, args.repeat)
        cells = [f"{median(times) * 1000:.1f}" if times else "-" for times in (hone, *stock)]
        has_failed |= not hone
        if hone and any(stock):
            speed_ups[path.stem] = min(
                median(map(truediv, times, hone)) for times in stock if times
            )
            cells.append(f"{speed_ups[path.stem]:.2f}x")
        print(f"{path.stem:<22}" + "".join(f"{cell:>14}" for cell in cells), flush=True)
    if speed_ups:
        print(f"geometric mean over best stock: {geometric_mean(speed_ups.values()):.2f}x")
    if first := [ratio for name, ratio in speed_ups.items() if name not in EXTRA_KERNELS]:
        print(f"over the {len(first)} reference kernels: {geometric_mean(first):.2f}x")
    if has_failed:
        sys.exit("error: Hone failed on a kernel, or its program printed the wrong value")


if __name__ == "__main__":
    main()
