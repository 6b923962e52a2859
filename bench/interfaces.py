#!/usr/bin/env python3
"""Times @hone_pipeline through each interface, on a 100-op kernel and on LLaMA.

Schedules are reused unless a row says otherwise, and return their remarks and figures.
"Starts" divides the best time by that of mlir-opt on an empty file, without the plugin.
Compare only figures from one run.

    HONE_CORPUS=DIR interfaces.py --repeat 100
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import timeit
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median

from compile_time import TILE
from toolchain import BUILD, LLVM_TOOLS, LOAD_PLUGIN, run_upstream_opt

sys.path.insert(0, str(BUILD / "python"))

import hone_mlir  # noqa: E402

Samples = dict[str, list[float]]
MLIR_OPT = LLVM_TOOLS / "mlir-opt"
PIPELINE = "--transform-interpreter=entry-point=hone_pipeline"
MATRIX = "tensor<128x128xf32>"
LAYER = """
  %empty{i} = tensor.empty() : !t
  %zeros{i} = linalg.fill ins(%zero : f32) outs(%empty{i} : !t) -> !t
  %product{i} = linalg.matmul ins(%x{i}, %w : !t, !t) outs(%zeros{i} : !t) -> !t
  %x{next} = linalg.add ins(%product{i}, %x{i} : !t, !t) outs(%empty{i} : !t) -> !t
"""


def count_ops(text: str) -> int:
    return len(re.findall(r'"\w+\.[\w.]+"\(', run_upstream_opt(text, "--mlir-print-op-generic")))


def make_kernel(min_ops: int) -> str:
    """The fewest residual layers that have `min_ops` ops once they are tiled."""
    for depth in count(1):
        layers = "".join(LAYER.format(i=i, next=i + 1) for i in range(depth))
        text = f"""!t = {MATRIX}
            func.func @kernel(%x0: !t, %w: !t) -> !t {{
              %zero = arith.constant 0.0 : f32 {layers} return %x{depth} : !t
            }}"""
        text = run_upstream_opt(text, *TILE, "-cse")
        if count_ops(text) >= min_ops:
            break
    return text


def sample(runs: dict[str, Callable[[], object]], repeat: int) -> Samples:
    """Takes turns, so that a busy moment slows all of `runs` alike."""
    rounds = [[timeit.timeit(run, number=1) for run in runs.values()] for _ in range(repeat)]
    return {name: list(seconds) for name, seconds in zip(runs, zip(*rounds))}


def make_process_runner(text: str, *command: str | Path) -> Callable[[], str]:
    return lambda: subprocess.check_output(command, input=text, text=True)


def sample_interfaces(text: str, repeat: int) -> Samples:
    samples = sample(
        {
            "mlir-opt and plugin": make_process_runner(text, MLIR_OPT, LOAD_PLUGIN, PIPELINE),
            "hone-opt": make_process_runner(text, BUILD / "bin/hone-opt", PIPELINE),
        },
        repeat,
    )
    for line in make_process_runner(
        text, BUILD / "bin/hone-bench-interfaces", str(repeat)
    )().splitlines():
        name, *seconds = line.split("\t")
        samples[name] = list(map(float, seconds))
    schedule = hone_mlir.Schedule()
    in_python: dict[str, Callable[[], object]] = {
        "Python": lambda: schedule.apply(text).ir,
        "Python, new schedule": lambda: hone_mlir.apply(text).ir,
    }
    return samples | sample(in_python, repeat)


def print_table(title: str, samples: Samples, start: float) -> None:
    print(f"{title:<28}{'best ms':>10}{'median ms':>12}{'starts':>10}")
    for name, seconds in samples.items():
        best = min(seconds)
        print(f"  {name:<26}{best * 1e3:>10.2f}{median(seconds) * 1e3:>12.2f}{best / start:>10.3f}")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--repeat", type=int, default=50, help="LLaMA gets a tenth of these runs")
    repeat = max(parser.parse_args().repeat, 1)

    starts = sample(
        {
            "mlir-opt": make_process_runner("", MLIR_OPT),
            "mlir-opt and plugin": make_process_runner("", MLIR_OPT, LOAD_PLUGIN),
        },
        repeat,
    )
    start = min(starts["mlir-opt"])
    print_table("empty file", starts, start)

    kernel = make_kernel(100)
    print_table(f"kernel, {count_ops(kernel)} ops", sample_interfaces(kernel, repeat), start)

    if not (corpus := os.environ.get("HONE_CORPUS")):
        print("LLaMA: skipped, since HONE_CORPUS is not set")
        return
    model = Path(corpus, "models/buddy-llama2-7b.mlir").read_text()
    samples = sample_interfaces(model, max(repeat // 10, 1))
    print_table(f"LLaMA, {count_ops(model)} ops", samples, start)


if __name__ == "__main__":
    main()
