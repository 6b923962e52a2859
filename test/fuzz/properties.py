"""Checks what must hold of every step, on many programs in each process."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from concurrency import find_barrier_violation
from execution import ALIASING_MESSAGE, run_batch
from programs import Generated
from steps import (
    STEPS_WITH_ASSUMPTIONS,
    PrintedOp,
    Step,
    choose_targets,
    parse_printed_ops,
)
from toolchain import HANDLE, ToolError, apply_steps, format_op, make_script_flags, run_mlir_opt

PARAM = "!transform.param<i64>"
LOCATION = re.compile(r" loc\((?:[^()]|\([^()]*\))*\)")
GUARDED_FREE = r" *scf\.if \S+ \{\n(?:.* memref\.(?:dealloc|extract_strided_metadata) .*\n)+ *\}\n"
# Ops outside a target that no edit can need to remove, unlike pure producers.
ANCHORS = ("scf.", "cf.", "affine.for", "call", "func.call", "memref.store", "vector.print")


@dataclass
class Failure:
    step: str
    kind: str
    detail: str = ""


@dataclass
class TestRun:
    program: Generated
    steps: Sequence[Step]
    text: str = ""
    failure: Failure | None = None
    # A minor failure and the number of its step. It is reported only if no other follows.
    deferred: tuple[Failure, int] | None = None
    # The input of the step under way, its ops and targets, and what earlier steps did.
    ops: list[PrintedOp] = field(default_factory=list)
    targets: list[PrintedOp] | None = None
    history: list[tuple[str, list[str]]] = field(default_factory=list)


Item = TypeVar("Item")
Result = TypeVar("Result")


def bisect_batch(
    items: list[Item], process: Callable[[list[Item]], list[Result]]
) -> list[Result | ToolError]:
    """Processes all `items` at once, and bisects them to find those that make it fail."""
    try:
        return list(process(items)) if items else []
    except ToolError as error:
        if len(items) == 1:
            return [error]
        half = len(items) // 2
        return bisect_batch(items[:half], process) + bisect_batch(items[half:], process)


def format_diff(before: str, after: str) -> str:
    return "\n".join(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm=""))


def normalize_error(error: ToolError) -> str:
    """The kind of a failure, without what varies between programs."""
    message = re.search(r"error: (.*)", str(error))
    return re.sub(r"\d+|<.*>", "", message[1])[:100] if message else "crash"


def split_modules(text: str) -> list[str]:
    return re.findall(r"^  module .*\n(?:(?:   .*)?\n)*  \}.*\n", text, re.M)


def format_split_handle(results: str, count: int, handle: str) -> str:
    types = f"({HANDLE}) -> ({', '.join([HANDLE] * count)})"
    return f"{results}:{count} = transform.split_handle {handle} : {types}"


def format_match(result: str, name: str | None = None) -> str:
    names = f'ops{{["{name}"]}} ' if name else ""
    return f"{result} = transform.structured.match {names}in %root : ({HANDLE}) -> {HANDLE}"


def find_targets(run: TestRun) -> list[str]:
    """Transform ops that put the targets of `run` into %target."""
    if run.targets is None:
        return [f"%target = transform.merge_handles %root : {HANDLE}"]
    lines, handles = [format_match("%none", "no.op")], ["%none"]
    for number, target in enumerate(run.targets):
        peers = [op for op in run.ops if op.name == target.name]
        lines.append(format_match(f"%all{number}", target.name))
        lines.append(format_split_handle(f"%one{number}", len(peers), f"%all{number}"))
        handles.append(f"%one{number}#{peers.index(target)}")
    return [*lines, f"%target = transform.merge_handles {', '.join(handles)} : {HANDLE}"]


def create_script(run: TestRun, step: Step, times: int) -> list[str]:
    """Applies `step`, and marks the module with how far it got."""

    def mark(name: str) -> str:
        return f'transform.annotate %root "fuzz.{name}" : {HANDLE}'

    # The later ops run whatever the result, so the failure is suppressed.
    uniqueness_check = [
        f"transform.sequence %root : {HANDLE} failures(suppress) {{\n^bb0(%unused: {HANDLE}):",
        f"transform.sequence %root : {HANDLE} failures(propagate) {{\n^bb0(%inner: {HANDLE}):",
        f"%unique = transform.merge_handles deduplicate %before : {HANDLE}",
        f"%unique_count = transform.num_associations %unique : ({HANDLE}) -> {PARAM}",
        f"%count = transform.num_associations %before : ({HANDLE}) -> {PARAM}",
        f"transform.match.param.cmpi eq %unique_count, %count : {PARAM}",
        mark("unique"),
        "}\n}",
    ]
    return [
        *find_targets(run),
        format_match("%before"),
        mark("found"),
        format_op(step.op, "%target"),
        mark("applied"),
        # A handle that is still valid holds only ops that are in the module.
        format_match("%after"),
        f"%both = transform.merge_handles deduplicate %after, %before, %target : {HANDLE}",
        f"%expected = transform.num_associations %after : ({HANDLE}) -> {PARAM}",
        f"%actual = transform.num_associations %both : ({HANDLE}) -> {PARAM}",
        f"transform.match.param.cmpi eq %expected, %actual : {PARAM}",
        mark("valid"),
        *(uniqueness_check if step.name == "merge_blocks" else []),
        *[format_op(step.op, "%target")] * (times - 1),
    ]


def apply_step(runs: list[TestRun], index: int, times: int) -> list[tuple[str, int]]:
    """The result for each run, with locations, and the input line where it started."""
    lines = [
        format_match("%modules", "builtin.module"),
        format_split_handle("%module", len(runs) + 1, "%modules"),
    ]
    starts = [2]
    for number, run in enumerate(runs):
        lines += [
            f"transform.sequence %module#{number} : {HANDLE} failures(suppress) {{",
            f"^bb0(%outer: {HANDLE}):",
            f"transform.sequence %outer : {HANDLE} failures(propagate) {{",
            f"^bb0(%m: {HANDLE}):",
            *[op.replace("%root", "%m") for op in create_script(run, run.steps[index], times)],
            "}\n}",
        ]
        starts.append(starts[-1] + run.text.count("\n"))
    with make_script_flags(lines) as flags:
        printed = print_batch([run.text for run in runs], *flags, "--mlir-print-debuginfo")
    return list(zip(printed, starts))


def print_batch(modules: Sequence[str], *flags: str) -> list[str]:
    batch = "module {\n" + "".join(modules) + "}\n"
    flags += ("--mlir-print-local-scope", "--mlir-disable-threading")
    printed = split_modules(run_mlir_opt(batch, *flags))
    if len(printed) != len(modules):
        raise ToolError("error: the number of modules changed")
    return printed


def strip_annotations(module: str) -> str:
    return "  module {\n" + LOCATION.sub("", module).split("\n", 1)[1]


def find_outside_change(run: TestRun, located: str, start: int) -> str | None:
    """Functions without a target stay as they are, and other anchors stay in place."""
    if run.targets is None:
        return None
    lines, result = run.text.splitlines(keepends=True), strip_annotations(located)
    survivors = {int(line) - start for line in re.findall(r'"<stdin>":(\d+):', located)}
    for op in run.ops:
        if any(op.lines.start in target.lines for target in run.targets):
            continue
        text = "".join(lines[op.lines.start : op.lines.stop])
        holds_target = any(target.lines.start in op.lines for target in run.targets)
        if op.name == "func.func" and not holds_target and text not in result:
            return text
        if (
            op.name.startswith(ANCHORS)
            and "yield" not in op.name
            and op.lines.start not in survivors
            # A guard is part of its free, which goes with the allocation.
            and not re.fullmatch(GUARDED_FREE, text)
        ):
            return text
    return None


def capture_error(run: TestRun, step: Step) -> Failure:
    """Applies the step again, this time without suppressing its error."""
    try:
        apply_steps(run.text, [step.op])
    except ToolError as error:
        return Failure(step.name, f"refused: {normalize_error(error)}", str(error))
    return Failure(step.name, "refused only in a nested module")


def get_c_signatures(text: str) -> dict[str, tuple[int, int]]:
    """The number of arguments, and of strided layouts, of each function that C may call."""
    headers = re.findall(r"func\.func .*?(@\w+)(.*)llvm\.emit_c_interface", text)
    return {name: (rest.count("%arg"), rest.count("strided")) for name, rest in headers}


def check_properties(
    run: TestRun, step: Step, located: str, start: int, twice: str
) -> Failure | None:
    header, result = located.partition("\n")[0], strip_annotations(located)
    if "fuzz.found" not in header:
        return Failure("fuzzer", "targets not found")
    if "fuzz.applied" not in header:
        if step.target_seed is None:
            return capture_error(run, step)
        if result != run.text:
            return Failure(step.name, "a failure changed the IR", format_diff(run.text, result))
        return None
    if "fuzz.valid" not in header:
        return Failure(step.name, "stale handle")
    if step.keeps_abi and (changed := find_outside_change(run, located, start)):
        return Failure(step.name, "change outside the target", f"{changed}\n{result}")
    if violation := find_barrier_violation(result):
        return Failure(step.name, violation, result)
    if step.keeps_abi and get_c_signatures(result) != get_c_signatures(run.text):
        return Failure(step.name, "the signature of a C interface changed", result)
    if step.name == "merge_blocks" and "fuzz.unique" not in header and not run.deferred:
        run.deferred = Failure(step.name, "an op is in a handle twice"), len(run.history)
    if result != strip_annotations(twice) and not run.deferred:
        # The two come from separate runs, so this also finds output that varies.
        kind = "a second application or a second run differs"
        failure = Failure(step.name, kind, format_diff(result, strip_annotations(twice)))
        run.deferred = failure, len(run.history)
    return None


def check_step(runs: list[TestRun], index: int) -> None:
    for run in runs:
        run.ops = parse_printed_ops(run.text)
        run.targets = choose_targets(run.steps[index], run.ops)
        script = [*find_targets(run), format_op(run.steps[index].op, "%target")]
        run.history.append((run.text, script))
    once = bisect_batch(runs, lambda batch: apply_step(batch, index, 1))
    applied = []
    for run, result in zip(runs, once):
        if isinstance(result, ToolError):
            run.failure = Failure(run.steps[index].name, normalize_error(result), str(result))
        else:
            applied.append((run, *result))
    twice = bisect_batch([run for run, *_ in applied], lambda batch: apply_step(batch, index, 2))
    for (run, located, start), again in zip(applied, twice):
        step = run.steps[index]
        if isinstance(again, ToolError):
            run.failure = Failure(
                step.name, f"second application: {normalize_error(again)}", str(again)
            )
        else:
            run.failure = check_properties(run, step, located, start, again[0])
        run.text = strip_annotations(located)


def check_outputs(runs: list[TestRun], level: int) -> None:
    for run in runs:
        # Without steps, upstream lowers the bufferization ops.
        pattern = r"tensor<| bufferization\.\w+" if run.steps else "tensor<"
        if left := re.search(pattern, run.text):
            run.failure = Failure("run", f"{left[0].strip()} is left", run.text)
    runs = [run for run in runs if not run.failure]
    allow_leaks = not any(run.steps for run in runs)
    outputs = bisect_batch(
        [run.text for run in runs], lambda batch: run_batch(batch, allow_leaks, level)
    )
    for run, output in zip(runs, outputs):
        if isinstance(output, ToolError):
            run.failure = Failure(
                "run", f"lowering: {normalize_error(output)}", f"{output}\n{run.text}"
            )
        elif output.splitlines() != run.program.expected:
            found = re.search(r"(?:checking allocator: |(?=ended with wait status))(.*)", output)
            detail = format_diff("\n".join(run.program.expected), output)
            kind = found[1] if found else "wrong output"
            kind = ALIASING_MESSAGE if ALIASING_MESSAGE in output else kind
            kind += f" at -O{level}" if level else ""
            run.failure = Failure("run", kind, f"{detail}\n{run.text}")


def check_runs(runs: list[TestRun], upstream_flags: Sequence[str] = ()) -> None:
    """Sets the failure of each run that violates a property. `upstream_flags` precede the steps."""
    sources = [f"module {{\n{run.program.text}}}\n" for run in runs]
    printed = bisect_batch(sources, lambda batch: print_batch(batch, *upstream_flags))
    for run, text in zip(runs, printed):
        if isinstance(text, ToolError):
            run.failure = Failure("fuzzer", f"invalid program: {normalize_error(text)}", str(text))
        else:
            run.text = text
    for index in range(max(len(run.steps) for run in runs)):
        check_step([t for t in runs if not t.failure and index < len(t.steps)], index)
    check_outputs([run for run in runs if not run.failure], level=0)
    with_assumptions = [
        run for run in runs if any(step.name in STEPS_WITH_ASSUMPTIONS for step in run.steps)
    ]
    check_outputs([run for run in with_assumptions if not run.failure], level=3)
    for run in runs:
        if run.deferred and not run.failure:
            run.failure, length = run.deferred
            del run.history[length:]
