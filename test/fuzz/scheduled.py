#!/usr/bin/env python3
"""Sends randomly scheduled linalg kernels through a pipeline, and runs them.

Even seeds take @hone_pipeline. Odd seeds take @hone_cpu_pipeline, and run at -O3.

scheduled.py --count 1000 --out faults
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from linalg_kernels import Kernel  # noqa: E402
from toolchain import (  # noqa: E402
    HANDLE,
    ToolError,
    apply_steps,
    bufferize_with_upstream,
    lower_to_llvm,
    make_script_flags,
    run_lowered,
    run_upstream_opt,
)
from upstream_schedules import Schedule  # noqa: E402

LOWER_REDUCTIONS = [
    "transform.apply_patterns to %root {",
    "transform.apply_patterns.vector.lower_multi_reduction",
    f"}} : {HANDLE}",
]


def transform(text: str, script: list[str]) -> str:
    with make_script_flags(script) as flags:
        return run_upstream_opt(text, *flags)


def run_buffers(text: str, allow_leaks: bool, level: int) -> str:
    """What the program prints, or why it fails."""
    try:
        if "vector.multi_reduction" in text:
            text = transform(text, LOWER_REDUCTIONS)
        return run_lowered(lower_to_llvm(text), allow_leaks=allow_leaks, level=level)
    except ToolError as error:
        return f"error: {error}"


def is_miscompiled_by_upstream(scheduled: str, expected: str, level: int) -> bool:
    """Whether the scheduled kernel is also wrong after One-Shot Bufferize, if that accepts it."""
    try:
        # One-Shot Bufferize cannot convert these ops.
        if "linalg.pack" in scheduled or "linalg.unpack" in scheduled:
            scheduled = apply_steps(scheduled, ["prepare_tensors"])
        buffers = bufferize_with_upstream(scheduled)
    except ToolError:
        return False
    return run_buffers(buffers, allow_leaks=True, level=level) != expected


def check(seed: int, out: Path | None) -> str:
    rng = Random(seed)
    kernel = Kernel(rng)
    try:
        scheduled = transform(kernel.text(), Schedule(rng, kernel).lines)
    except ToolError:
        return "broken by upstream"
    expected = kernel.get_expected_output()
    pipeline, level = ("@hone_cpu_pipeline", 3) if seed % 2 else ("@hone_pipeline", 0)
    try:
        actual = run_buffers(apply_steps(scheduled, [pipeline]), allow_leaks=False, level=level)
        if actual == expected:
            return "passed"
        if is_miscompiled_by_upstream(scheduled, expected, level):
            return "broken by upstream"
    except ToolError as error:
        actual = str(error)
    print(f"seed {seed}: expected\n{expected}\nbut got\n{actual}", flush=True)
    if out:
        out.mkdir(parents=True, exist_ok=True)
        (out / f"scheduled-{seed}.mlir").write_text(scheduled)
    return "failed"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--out", type=Path, help="write the kernels that fail to this directory")
    args = parser.parse_args()
    seeds = range(args.first, args.first + args.count)
    with ThreadPoolExecutor(args.jobs) as pool:
        outcomes = Counter(pool.map(lambda seed: check(seed, args.out), seeds))
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    sys.exit("failed" in outcomes)


if __name__ == "__main__":
    main()
