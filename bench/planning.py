#!/usr/bin/env python3
"""Measures the arenas of plan_memory and @hone_static_pipeline.

    HONE_CORPUS=DIR planning.py capacity --minimalloc PATH   the MiniMalloc instances in 1 MiB
    HONE_CORPUS=DIR planning.py packing    arena over live peak without a capacity, and its cost
    HONE_CORPUS=DIR planning.py models     arena plus results over the peak of @hone_pipeline
    planning.py transformer                a dynamic arena over the live peak, at several sizes

Times are CPU times of whole processes. Exits with 1 if an instance does not fit, or if a model
keeps an allocation.
"""

from __future__ import annotations

import argparse
import csv
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

BENCH = Path(__file__).resolve().parent
sys.path[:0] = [str(BENCH / "workloads"), str(BENCH.parent / "test/support")]

from corpus import compute_type_bytes  # noqa: E402
from stress import FAMILIES  # noqa: E402
from toolchain import (  # noqa: E402
    HANDLE,
    DiagnosticError,
    apply_steps,
    make_script_flags,
    run_mlir_opt,
)
from transformer import generate_transformer  # noqa: E402

CAPACITY = 1 << 20
TRAINING_OP_COUNT = 9000
# Pairs of a batch size and a sequence length.
TRANSFORMER_SIZES = ((1, 7), (4, 100), (32, 384), (3, 1000), (2, 5000))
SERIAL = "--mlir-disable-threading"


class Buffer(NamedTuple):
    """A buffer of `size` bytes that is live in [lower, upper)."""

    lower: int
    upper: int
    size: int


def read_buffers(path: Path) -> list[Buffer]:
    with path.open(newline="") as file:
        rows = csv.DictReader(file)
        return [Buffer(*(int(row[name]) for name in Buffer._fields)) for row in rows]


def format_function(buffers: Sequence[Buffer]) -> str:
    """A function that stores to each buffer at its start, and loads and frees it at its end."""
    events = sorted(
        (time, is_start, index)
        for index, buffer in enumerate(buffers)
        for time, is_start in ((buffer.lower, True), (buffer.upper, False))
    )
    lines = ["func.func @lifetimes(%value: i8) {", "%c0 = arith.constant 0 : index"]
    for _, is_start, index in events:
        name, type_ = f"%buffer{index}", f"memref<{buffers[index].size}xi8>"
        if is_start:
            lines.append(f"{name} = memref.alloc() {{alignment = 1}} : {type_}")
            lines.append(f"memref.store %value, {name}[%c0] : {type_}")
        else:
            lines.append(f"%loaded{index} = memref.load {name}[%c0] : {type_}")
            lines.append(f"memref.dealloc {name} : {type_}")
    return "\n".join([*lines, "return\n}"])


def measure_metric(text: str, metric: str) -> int:
    parameter = "!transform.param<i64>"
    script = [
        f"%value = transform.hone.measure {metric} in %root : ({HANDLE}) -> {parameter}",
        f'transform.annotate %root "bench.value" = %value : {HANDLE}, {parameter}',
    ]
    with make_script_flags(script) as flags:
        return int(re.findall(r"bench\.value = (\d+)", run_mlir_opt(text, *flags))[0])


def measure_cpu_seconds(run_processes: Callable[[], object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run_processes()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run_minimalloc(program: Path, instance: Path) -> None:
    with tempfile.NamedTemporaryFile() as output:
        flags = [f"--capacity={CAPACITY}", f"--input={instance}", f"--output={output.name}"]
        subprocess.run([program, *flags], check=True, capture_output=True)


def report_capacity(corpus: Path, minimalloc: Path | None) -> bool:
    step = f"plan_memory {{capacity = {CAPACITY}}}"
    totals: dict[str, float] = {}
    do_all_fit = True
    for path in sorted(corpus.glob("packing/minimalloc-*.csv")):
        buffers = read_buffers(path)
        variants = {
            "as given": buffers,
            "reversed": [Buffer(-upper, -lower, size) for lower, upper, size in buffers],
            "shuffled": random.Random(path.name).sample(buffers, len(buffers)),
        }
        seconds = {}
        for name, variant in variants.items():
            plan = partial(apply_steps, format_function(variant), [step], SERIAL)
            try:
                seconds[name] = measure_cpu_seconds(plan)
            except DiagnosticError as error:
                print(f"{path.stem}, {name}: {error}")
                do_all_fit = False
        if minimalloc:
            seconds["MiniMalloc"] = measure_cpu_seconds(partial(run_minimalloc, minimalloc, path))
        print(f"{path.stem}: " + ", ".join(f"{k} {v:.2f} s" for k, v in seconds.items()))
        totals = {name: totals.get(name, 0) + value for name, value in seconds.items()}
    print("total: " + ", ".join(f"{name} {value:.2f} s" for name, value in totals.items()))
    return do_all_fit


def generate_packing_inputs(corpus: Path) -> Iterator[tuple[str, str]]:
    for path in sorted(corpus.glob("packing/*.csv")):
        yield path.stem, format_function(read_buffers(path))
    training = "\n".join(FAMILIES["training"](TRAINING_OP_COUNT))
    yield "training", apply_steps(training, ["@hone_pipeline"])


def report_packing(corpus: Path) -> None:
    hard_ratios = []
    print(f"{'input':<24}{'arena/peak':>12}{'peak after':>12}{'round trips':>13}")
    for name, text in generate_packing_inputs(corpus):
        plan = partial(apply_steps, text, ["plan_memory"], SERIAL, "--verify-each=false")
        planned, peak = plan(), measure_metric(text, "peak_bytes")
        ratio = measure_metric(planned, "arena_bytes") / peak
        line = f"{name:<24}{ratio:>12.3f}{measure_metric(planned, 'peak_bytes') / peak:>12.3f}"
        if name.startswith("minimalloc"):
            hard_ratios.append(ratio)
        else:
            empty_script = partial(apply_steps, text, [], SERIAL, "--verify-each=false")
            startup, round_trip, whole = (
                min(measure_cpu_seconds(run) for _ in range(3))
                for run in (partial(apply_steps, "", [], SERIAL), empty_script, plan)
            )
            line += f"{(whole - round_trip) / (round_trip - startup):>13.2f}"
        print(line, flush=True)
    print(f"{'MiniMalloc, geomean':<24}{geometric_mean(hard_ratios):>12.3f}")


def report_models(corpus: Path) -> bool:
    ratios, allocation_count = [], 0
    print(f"{'model':<32}{'peak':>12}{'arena':>12}{'results':>12}{'ratio':>7}{'allocs':>7}")
    for path in sorted(corpus.glob("models/*.mlir")):
        source = path.read_text()
        peak = measure_metric(apply_steps(source, ["@hone_pipeline"]), "peak_bytes")
        planned = apply_steps(source, ["@hone_static_pipeline"])
        arena, allocs = (measure_metric(planned, name) for name in ("arena_bytes", "allocs"))
        signatures = "\n".join(re.findall(r"func\.func @.*", planned))
        destinations = re.findall(r"(memref<[^>]*>) \{[^}]*hone\.result =", signatures)
        results = sum(map(compute_type_bytes, destinations))
        ratios.append((arena + results) / peak)
        allocation_count += allocs
        print(f"{path.stem:<32}{peak:>12}{arena:>12}{results:>12}{ratios[-1]:>7.3f}{allocs:>7}")
    print(f"{'geometric mean':<68}{geometric_mean(ratios):>7.3f}")
    return allocation_count == 0


def specialize_sizes(text: str, batch_size: int, length: int) -> str:
    """Folds the sizes of the allocations in the transformer for one shape of its input."""
    for dimension, size in enumerate((batch_size, length)):
        dim = rf"memref\.dim %arg\d+, %c{dimension}(?:_\d+)? : memref<\?x\?x.*"
        text = re.sub(dim, f"arith.constant {size} : index", text)
    return run_mlir_opt(text, "--canonicalize")


def report_transformer(returns_output: bool) -> None:
    print("returned output" if returns_output else "output argument")
    source = generate_transformer(returns_output=returns_output)
    unplanned = apply_steps(source, ["@hone_pipeline"])
    planned = apply_steps(unplanned, ["plan_memory"])
    before, after = (measure_metric(text, "allocs") for text in (unplanned, planned))
    print(f"allocations: {before} before, {after} after")
    for sizes in TRANSFORMER_SIZES:
        peak, arena = (
            measure_metric(specialize_sizes(text, *sizes), "peak_bytes")
            for text in (unplanned, planned)
        )
        print(f"batch {sizes[0]}, length {sizes[1]}: {arena} / {peak} = {arena / peak:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=("capacity", "packing", "models", "transformer"))
    parser.add_argument("--minimalloc", type=Path, help="the executable of google/minimalloc")
    arguments = parser.parse_args()
    if arguments.mode == "transformer":
        report_transformer(returns_output=False)
        report_transformer(returns_output=True)
        return
    if "HONE_CORPUS" not in os.environ:
        print("skipped: set HONE_CORPUS to the directory of the corpus")
        return
    corpus = Path(os.environ["HONE_CORPUS"])
    if arguments.mode == "capacity":
        sys.exit(not report_capacity(corpus, arguments.minimalloc))
    if arguments.mode == "models":
        sys.exit(not report_models(corpus))
    report_packing(corpus)


if __name__ == "__main__":
    main()
