#!/usr/bin/env python3
"""Compares the metrics that count executions with runs of random programs.

The checking allocator prints each allocation, and each copy is made to print its bytes. A metric
must equal their sum if it claims to be exact, and must not be below it otherwise.
"""

from __future__ import annotations

import argparse
import math
import os
import re
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from execution import run_batch
from programs import generate  # noqa: E402
from properties import PARAM, print_batch  # noqa: E402
from toolchain import (  # noqa: E402
    HANDLE,
    LOAD_PLUGIN,
    make_script_flags,
    make_step_flags,
    run_tool,
)

METRICS = ("copied_bytes", "allocated_bytes", "alloc_calls")
MEMREF = r"memref<((?:[\d?]+x)*)(i32|index|i1|i64)\b[^()\n]*>"
ELEMENT_BYTES = {"i1": 1, "i32": 4, "i64": 8, "index": 8}
# Each has the destination, and its type.
COPY_PATTERNS = (
    rf"^ *memref\.copy \S+, (\S+) : .* to ({MEMREF})$",
    rf"^ *linalg\.(?:copy|transpose|broadcast) .*outs\((\S+) : ({MEMREF})\)",
    rf"^ *linalg\.generic .* ins\(\S+ : .*outs\((\S+) : ({MEMREF})\).*\n.*\n *linalg\.yield %in",
)
LOAD_PATTERN = r"(memref|affine|vector)\.(load|transfer_read)"
COPY_MARK = "copied "


def instrument_copies(text: str) -> str:
    def format_print(found: re.Match[str], buffer: str, type_: str, rank: int, size: int) -> str:
        name = f"%bytes{found.start()}_{len(found.string)}_"
        lines = [f"{name}0 = arith.constant {size} : index"]
        for dim in range(rank):
            lines += [
                f"{name}dim{dim} = arith.constant {dim} : index",
                f"{name}size{dim} = memref.dim {buffer}, {name}dim{dim} : {type_}",
                f"{name}{dim + 1} = arith.muli {name}{dim}, {name}size{dim} : index",
            ]
        lines += [f'vector.print str "{COPY_MARK}"', f"vector.print {name}{rank} : index"]
        return "\n".join([*lines, found[0]])

    def instrument_copy(found: re.Match[str]) -> str:
        return format_print(found, found[1], found[2], found[3].count("x"), ELEMENT_BYTES[found[4]])

    def instrument_store(found: re.Match[str]) -> str:
        definitions = re.findall(rf"{found[1]}(?: = (\S+)|:)", found.string[: found.start()])
        if not re.match(LOAD_PATTERN, definitions[-1] if definitions else ""):
            return found[0]
        # A transfer that may write fewer elements counts as none, which no bound is below.
        vector = re.search(r"\] (?:\{in_bounds = \[[true, ]+\]\} )?: vector<((?:\d+x)+)", found[0])
        is_whole = vector and ("in_bounds" in found[0] or "vector.store" in found[0])
        count = math.prod(map(int, vector[1].split("x")[:-1])) if vector and is_whole else 0
        return format_print(
            found, "", "", 0, ELEMENT_BYTES[found[3]] * (count if "vector<" in found[0] else 1)
        )

    for pattern in COPY_PATTERNS:
        text = re.sub(pattern, instrument_copy, text, flags=re.M)
    store = rf"^ *\w+\.(?:store|transfer_write) (%\w+), .*?{MEMREF}(?:, vector<.*)?$"
    return re.sub(store, instrument_store, text, flags=re.M)


def count_events(output: str) -> dict[str, int]:
    allocations = [int(size) for size in re.findall(r"allocated (\d+)", output)]
    copied = sum(map(int, re.findall(rf"{COPY_MARK}(\d+)", output)))
    return dict(zip(METRICS, (copied, sum(allocations), len(allocations))))


def measure_main(module: str) -> dict[str, tuple[int, bool]]:
    """The value of each known metric of @main, and whether it is exact."""
    lines = [
        '%main = transform.structured.match attributes {sym_name = "main"} in %root'
        f" : ({HANDLE}) -> {HANDLE}"
    ]
    for metric in METRICS:
        for option in ("", "exact"):
            lines += [
                f"transform.sequence %main : {HANDLE} failures(suppress) {{\n^bb0(%a: {HANDLE}):",
                f"transform.sequence %a : {HANDLE} failures(propagate) {{\n^bb0(%b: {HANDLE}):",
                f"%n = transform.hone.measure {metric} in %b {{{option}}} : ({HANDLE}) -> {PARAM}",
                f'transform.debug.emit_param_as_remark %n, "{metric} {option}" : {PARAM}\n}}\n}}',
            ]
    with make_script_flags(lines) as flags:
        remarks = run_tool("mlir-opt", [LOAD_PLUGIN, *flags], module).stderr
    found = re.findall(r"remark: (\w+) (exact|) (\d+)", remarks)
    return {metric: (int(value), bool(exact)) for metric, exact, value in found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    args = parser.parse_args()
    os.environ["HONE_PRINT_ALLOCATIONS"] = "1"
    seeds = range(args.first, args.first + args.count)
    texts = [
        generate(("tensor", "buffer")[seed % 2], seed, frozenset(), uses_pipeline=True).text
        for seed in seeds
    ]
    # Constant arguments make trip counts and sizes known.
    with make_step_flags(["@hone_pipeline"]) as flags:
        modules = print_batch([f"module {{\n{text}}}\n" for text in texts], *flags)
    modules = print_batch(modules, "--inline=default-pipeline=", "--sccp")
    # The lowering would add the alignment to each size.
    runnable = [re.sub(r"(alloc\(.*\)) \{alignment[^}]*\}", r"\1", module) for module in modules]
    outputs = run_batch([instrument_copies(module) for module in runnable], False, level=0)

    outcomes: Counter[str] = Counter()
    for seed, module, output in zip(seeds, modules, outputs, strict=True):
        measured = measure_main(module)
        for metric, actual in count_events(output).items():
            if metric not in measured:
                outcomes["unknown"] += 1
                continue
            value, is_exact = measured[metric]
            if value < actual or (is_exact and value != actual):
                print(f"seed {seed}: {metric} is {value}, but the run counted {actual}")
                outcomes["wrong"] += 1
            elif value:
                outcomes["exact" if is_exact else "bounded"] += 1
    print(*(f"{outcomes[key]} {key}" for key in ("exact", "bounded", "unknown", "wrong")), sep=", ")
    sys.exit(bool(outcomes["wrong"]))


if __name__ == "__main__":
    main()
