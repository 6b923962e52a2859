#!/usr/bin/env python3
"""Compares what Hone leaves in the corpus with what stock MLIR leaves, and runs the results.

    HONE_CORPUS=DIR corpus.py pipeline [--cse]   @hone_pipeline against the best stock pipeline
    HONE_CORPUS=DIR corpus.py bufferize          bufferize alone against One-Shot Bufferize
    HONE_CORPUS=DIR corpus.py schedules          each schedule, then @hone_pipeline or stock's
    HONE_CORPUS=DIR corpus.py arena              the models with plan_memory against those without

Exits with 1 if a file is refused, prints something else, or has more copies than with stock.
`pipeline` also prints the bytes that each model copies, in all spellings, and its peak.
"""

from __future__ import annotations

import argparse
import csv
import json
import math
import os
import re
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
sys.path.insert(0, str(BENCH.parent / "test/support"))

from toolchain import (  # noqa: E402
    ToolError,
    apply_steps,
    execute_program,
    run_mlir_opt,
    strip_scripts,
)

STOCK: dict[str, list[str]] = json.loads((BENCH / "baseline/stock.json").read_text())
PIPELINE = "--transform-interpreter=entry-point=hone_pipeline"
# plan_memory tolerates a rise of 1/32.
MAX_ARENA_PEAK_RATIO = 33 / 32
# One for the arena, and one for a buffer that stays out of it to keep the peak.
MAX_DEALLOC_COUNT = 2
# Each matches the text of an op that only moves data, up to the type of its destination.
COPY_PATTERNS = (
    r"memref\.copy .* to (?P<type>memref<.*)",
    r"linalg\.(?:copy|transpose|broadcast) .*outs\(\S+ : (?P<type>memref<.*)",
    r"linalg\.generic .* ins\(%\S+ : memref<.* outs\(\S+ : (?P<type>memref<.*)\n"
    r" *\^bb0\((?P<element>%\w+):.*\n *linalg\.yield (?P=element) :",
)


@dataclass
class Metrics:
    allocs: int
    copies: int
    checks: int
    peak: int


@dataclass
class Row:
    file: str
    hone: Metrics | None = None
    stock: Metrics | None = None
    problem: str = ""
    copied_bytes: int = 0


def compute_type_bytes(text: str) -> int:
    """The size of the memref type that `text` starts with, or 0 if its shape is dynamic."""
    if not (match := re.match(r"memref<((?:\d+x)*)([a-z]\w*)", text)):
        return 0
    bits = re.search(r"\d+", match[2])
    return math.prod(map(int, match[1].split("x")[:-1])) * ((int(bits[0]) + 7) // 8 if bits else 8)


def compute_copied_bytes(text: str) -> int:
    """The sum of the static destination sizes of all copies. A copy in a loop counts once."""
    matches = (match for pattern in COPY_PATTERNS for match in re.finditer(pattern, text))
    return sum(compute_type_bytes(match["type"]) for match in matches)


def compute_peak_bytes(text: str) -> int:
    """The most bytes of static allocations alive at once in one function, in textual order."""
    peak = 0
    for function in text.split("func.func"):
        sizes: dict[str, int] = {}
        views: dict[str, str] = {}
        for line in function.splitlines():
            if alloc := re.search(r"(%\S+) = memref.alloc\(\).*: (memref<.*)", line):
                sizes[alloc[1]] = compute_type_bytes(alloc[2])
                peak = max(peak, sum(sizes.values()))
            elif view := re.search(r"(%[\w]+)[^=]* = memref\.\w+ (%\w+)", line):
                views[view[1]] = views.get(view[2], view[2])
            elif free := re.search(r"memref.dealloc (%\w+)", line):
                sizes.pop(views.get(free[1], free[1]), None)
    return peak


def compute_metrics(text: str) -> Metrics:
    def count(*names: str) -> int:
        return sum(len(re.findall(rf"\b{re.escape(name)}\b", text)) for name in names)

    return Metrics(
        allocs=count("memref.alloc", "bufferization.clone"),
        copies=count("memref.copy", "linalg.copy", "bufferization.clone"),
        checks=count("memref.extract_aligned_pointer_as_index"),
        peak=compute_peak_bytes(text),
    )


def load_baseline_metrics(text: str, peer: str) -> Metrics | None:
    try:
        return compute_metrics(run_mlir_opt(text, *STOCK[peer]))
    except ToolError:
        return None


def compare(corpus: Path, record: dict[str, str], mode: str, cse: bool) -> Row:
    row = Row(record["file"])
    source = (corpus / row.file).read_text()
    try:
        if mode == "schedules":
            scheduled = run_mlir_opt(source, "--transform-interpreter")
            row.stock = load_baseline_metrics(strip_scripts(scheduled), "hone_pipeline")
            result = strip_scripts(run_mlir_opt(source, "--transform-interpreter", PIPELINE))
        elif mode == "arena":
            unplanned = run_mlir_opt(source, PIPELINE)
            row.stock = compute_metrics(unplanned)
            result = apply_steps(unplanned, ["plan_memory"])
            if compute_peak_bytes(result) > MAX_ARENA_PEAK_RATIO * row.stock.peak:
                row.problem = "the peak rose"
            elif result.count("memref.dealloc") > MAX_DEALLOC_COUNT:
                row.problem = "most temporaries are not in one arena"
        elif mode == "bufferize":
            row.stock = load_baseline_metrics(source, "bufferize")
            if not row.stock:
                return row
            result = apply_steps(source, ["bufferize"])
        else:
            if record["allocs"] != "-":
                row.stock = Metrics(*(int(record[name]) for name in Metrics.__annotations__))
            result = run_mlir_opt(source, *["-cse"] * cse, PIPELINE)
            if re.search(r"\bbufferization\.[a-z_]+[ (](?!=)", result):
                row.problem = "a bufferization op is left"
        row.hone = compute_metrics(result)
        row.copied_bytes = compute_copied_bytes(result)
        if record.get("entry", "-") != "-":
            reference = run_mlir_opt(source, "-convert-elementwise-to-linalg", *STOCK["bufferize"])
            expected = execute_program(reference, record["entry"], allow_leaks=True)
            if (
                execute_program(result, record["entry"], allow_leaks=mode == "bufferize")
                != expected
            ):
                row.problem = "prints something else"
    except ToolError as error:
        row.problem = " ".join(str(error).splitlines()[:2])
    if row.hone and row.stock and not row.problem:
        if row.hone.copies > row.stock.copies:
            row.problem = "more copies"
        elif mode == "schedules" and row.hone.allocs > row.stock.allocs:
            row.problem = "more allocations"
    return row


def summarize(rows: list[Row], sides: str) -> None:
    for directory in sorted({Path(row.file).parts[0] for row in rows}):
        pairs = [
            (r.hone, r.stock) for r in rows if r.file.startswith(directory) and r.hone and r.stock
        ]
        totals = [
            f"{name} {sum(getattr(h, name) for h, _ in pairs)}"
            f"/{sum(getattr(s, name) for _, s in pairs)}"
            for name in ("allocs", "copies", "checks")
        ]
        ratios = [h.peak / s.peak for h, s in pairs if h.peak and s.peak] or [1.0]
        peaks = f"peak ratio {statistics.geometric_mean(ratios):.2f}, at most {max(ratios):.2f}"
        print(f"{directory} ({len(pairs)} files, {sides}): {', '.join(totals)}, {peaks}")


def print_model_bytes(rows: list[Row]) -> None:
    models = [
        (Path(row.file).stem, row.copied_bytes, row.hone.peak)
        for row in rows
        if row.file.startswith("models/") and row.hone
    ]
    if not models:
        return
    _, copied, peaks = zip(*models)
    print(f"{'model':<32}{'copied MB':>12}{'peak MB':>12}")
    for name, copied_bytes, peak in [*models, ("total", sum(copied), sum(peaks))]:
        print(f"{name:<32}{copied_bytes / 1e6:>12.3f}{peak / 1e6:>12.3f}")
    mean_peak = statistics.geometric_mean(max(peak, 1) for peak in peaks)
    print(f"{'geometric mean':<44}{mean_peak / 1e6:>12.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=("pipeline", "bufferize", "schedules", "arena"))
    parser.add_argument("--cse", action="store_true", help="run -cse first")
    parser.add_argument("--only", default="", help="files whose name holds this")
    parser.add_argument("--no-run", action="store_true", help="only count")
    parser.add_argument("--verbose", action="store_true", help="a line for each file")
    args = parser.parse_args()
    if "HONE_CORPUS" not in os.environ:
        print("skipped: set HONE_CORPUS to the directory of the corpus")
        return

    corpus = Path(os.environ["HONE_CORPUS"])
    if args.mode == "schedules":
        records = [{"file": f"schedules/{p.name}"} for p in sorted(corpus.glob("schedules/*.mlir"))]
    else:
        records = list(csv.DictReader((corpus / "stock.tsv").open(), delimiter="\t"))
    if args.mode == "arena":
        records = [record for record in records if record["file"].startswith("models/")]
    records = [r | {"entry": "-"} if args.no_run else r for r in records if args.only in r["file"]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(lambda record: compare(corpus, record, args.mode, args.cse), records))
    for row in rows:
        if row.problem or args.verbose:
            print(f"{row.file}: {row.problem}\n  Hone {row.hone}, stock {row.stock}")
    summarize(rows, "after/before" if args.mode == "arena" else "Hone/stock")
    if args.mode == "pipeline":
        print_model_bytes(rows)
    sys.exit(any(row.problem for row in rows))


if __name__ == "__main__":
    main()
