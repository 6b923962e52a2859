#!/usr/bin/env python3
"""Sends random programs through random steps, checks Hone's contract, and shrinks failures.

fuzz.py --count 20000 --out faults
fuzz.py --levels tensor --first 1234 --count 1 --out faults
fuzz.py --levels buffer --features pointers tables --steps @hone_deallocate
"""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from features import FEATURES  # noqa: E402
from programs import LEVELS, generate, sample_features  # noqa: E402
from properties import Failure, TestRun, check_runs  # noqa: E402
from steps import ALL_OPS, PIPELINES, Step, choose_steps  # noqa: E402
from toolchain import format_script  # noqa: E402

DEFAULT_LEVELS = ("tensor", "tensor", "buffer", "tensor", "buffer", "cfg")


@dataclass(frozen=True)
class Case:
    level: str
    seed: int
    steps: tuple[Step, ...]
    features: frozenset[str]
    upstream_flags: tuple[str, ...]
    skipped: frozenset[int] = frozenset()


def run_cases(cases: Sequence[Case]) -> list[TestRun]:
    runs = []
    for case in cases:
        uses_pipeline = any(step.name in PIPELINES for step in case.steps)
        program = generate(case.level, case.seed, case.features, case.skipped, uses_pipeline)
        runs.append(TestRun(program, case.steps))
    check_runs(runs, cases[0].upstream_flags)
    return runs


def find_failures(cases: Sequence[Case]) -> list[tuple[Case, Failure, int]]:
    """The cases that fail, with their sizes."""
    return [
        (c, t.failure, len(t.program.text)) for c, t in zip(cases, run_cases(cases)) if t.failure
    ]


def shrink_case(case: Case) -> TestRun:
    """Leaves out steps and statements for as long as the same kind of failure remains."""
    (best,) = run_cases([case])

    def filter_failing(candidates: list[Case]) -> list[tuple[Case, TestRun]]:
        return [
            (candidate, run)
            for candidate, run in zip(candidates, run_cases(candidates) if candidates else [])
            if run.failure and best.failure
            if (run.failure.step, run.failure.kind) == (best.failure.step, best.failure.kind)
        ]

    while True:
        candidates = [replace(case, skipped=case.skipped | {key}) for key in best.program.keys]
        for index, step in enumerate(case.steps):
            if step.target_seed is not None:
                candidates.append(replace(case, steps=case.steps[:index] + case.steps[index + 1 :]))
        smaller = filter_failing(candidates)
        if not smaller:
            return best
        # What can go alone can often go together.
        smaller.sort(key=lambda pair: len(pair[1].program.text))
        combined = [smaller[0][0]]
        for candidate, _ in smaller[1:]:
            steps = min(combined[-1].steps, candidate.steps, key=len)
            skipped = combined[-1].skipped | candidate.skipped
            combined.append(replace(case, steps=steps, skipped=skipped))
        case, best = [smaller[0], *filter_failing(combined[1:])][-1]


def format_failure(run: TestRun) -> str:
    """A file with the input of the step that failed, or of the first if the run did."""
    assert run.failure
    history = run.history if run.failure.step == "run" else run.history[-1:]
    notes = [f"{run.failure.step}: {run.failure.kind}", ""]
    for _, script in history:
        notes += format_script(script[-1:] if len(script) == 2 else script).splitlines()[1:-1]
    notes += ["", *[f"prints: {line}" for line in run.program.expected], ""]
    notes += run.failure.detail.splitlines()
    program = history[0][0] if history else run.program.text
    return program + "".join(f"// {note}".rstrip() + "\n" for note in notes)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--count", type=int, default=300, help="programs in all")
    add("--first", type=int, default=0, help="the first seed")
    add("--levels", nargs="+", choices=LEVELS, default=DEFAULT_LEVELS, help="used in turn")
    add("--ops", nargs="*", choices=ALL_OPS, default=ALL_OPS, metavar="OP")
    add("--steps", nargs="*", help="apply exactly these; with none, check the generator itself")
    add("--upstream", default="", metavar="FLAGS", help="mlir-opt flags to apply before the steps")
    add("--features", nargs="*", choices=FEATURES, metavar="NAME", help="enable exactly these")
    add("--without", nargs="+", choices=FEATURES, default=[], metavar="NAME", help="disable these")
    add("--batch", type=int, default=50, help="programs in each process")
    add("--jobs", type=int, default=os.cpu_count())
    add("--out", type=Path, help="shrink failures, and write them to this directory")
    add("--shrink", type=int, default=1, metavar="N", help="how many failures of each kind")
    args = parser.parse_args()

    cases = []
    for seed in range(args.first, args.first + args.count):
        level = args.levels[seed % len(args.levels)]
        steps = choose_steps(level, seed, args.ops) if args.steps is None else map(Step, args.steps)
        features = sample_features(seed) if args.features is None else frozenset(args.features)
        features = features.difference(args.without)
        cases.append(Case(level, seed, tuple(steps), features, tuple(shlex.split(args.upstream))))
    batches = [cases[start : start + args.batch] for start in range(0, len(cases), args.batch)]
    failures: dict[tuple[str, str], list[tuple[int, Case]]] = defaultdict(list)
    with ProcessPoolExecutor(args.jobs) as pool:
        for failures_in_batch in pool.map(find_failures, batches):
            for case, failure, size in failures_in_batch:
                failures[failure.step, failure.kind].append((size, case))

        print(f"{len(cases)} programs, {sum(map(len, failures.values()))} failed")
        smallest = []
        for (step, kind), found in sorted(failures.items()):
            found.sort(key=lambda pair: pair[0])
            seeds = ", ".join(f"{case.level} {case.seed}" for _, case in found[:3])
            print(f"{len(found):6} {step}: {kind} ({seeds})", flush=True)
            smallest += [case for _, case in found[: args.shrink] if args.out]
        for case, run in zip(smallest, pool.map(shrink_case, smallest)):
            if not run.failure:
                print(f"{case.level} {case.seed} fails only at times")
                continue
            path = args.out / run.failure.step.lstrip("@") / f"{case.level}-{case.seed}.mlir"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(format_failure(run))
            print(f"wrote {path}", flush=True)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
