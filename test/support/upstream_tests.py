#!/usr/bin/env python3
"""Uses MLIR's own tests as input. `apt-get source llvm-toolchain-22` has them, in mlir/test.

modules      Applies each op and pipeline to each valid module. A refusal is fine; a crash or
             invalid output is a failure.
integration  Runs the CPU integration tests with Hone in place of One-Shot Bufferize.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

from toolchain import (
    HANDLE,
    LLVM_TOOLS,
    LOAD_PLUGIN,
    ROOT,
    ToolError,
    format_op,
    make_script_flags,
    run_mlir_opt,
)

BATCH_SIZE = 400
TIMEOUT_SECONDS = 120
QUERIES = ("measure", "expect_at_most", "move_definitions", "compare_allocations")
READ_FLAGS = ["--allow-unregistered-dialect", "--mlir-print-local-scope", "--mlir-print-op-generic"]
# The path of the test, and one of its modules in the generic form.
Case = tuple[Path, str]


def get_steps() -> list[str]:
    ops = re.findall(r"^## `?transform\.hone\.(\w+)", (ROOT / "docs/ops.md").read_text(), re.M)
    scripts = "".join(path.read_text() for path in (ROOT / "transform-scripts").glob("*.mlir"))
    pipelines = re.findall(r"named_sequence (@hone_\w*(?:pipeline|deallocate))\(", scripts)
    return [op for op in ops if op not in QUERIES and not op.startswith("get_")] + pipelines


def read_cases(path: Path) -> list[Case]:
    """The modules of `path` that are valid, and still are once they are printed and nested."""
    command = [LLVM_TOOLS / "mlir-opt", path, "--split-input-file", *READ_FLAGS]
    try:
        output = subprocess.run(command, capture_output=True, timeout=TIMEOUT_SECONDS).stdout
    except subprocess.TimeoutExpired:
        return []
    modules = re.findall(
        r'^"builtin\.module".*?^\}\).*?$', output.decode(errors="replace"), re.M | re.S
    )
    return [(path, module) for module in modules]


def apply_step(step: str | None, cases: list[Case]) -> list[tuple[Case, str]]:
    """The cases that fail, with their errors. Without `step`, only verifies them."""
    text = "\n".join(f"module attributes {{hone.case}} {{\n{module}\n}}" for _, module in cases)
    lines = [
        "%cases = transform.structured.match attributes {hone.case} in %root"
        f" : ({HANDLE}) -> {HANDLE}",
        f"transform.foreach %cases : {HANDLE} {{\n^bb0(%case: {HANDLE}):",
        f"transform.sequence %case : {HANDLE} failures(suppress) {{\n^bb0(%module: {HANDLE}):",
        format_op(step, "%module") if step else "",
        "}\n}",
    ]
    try:
        with make_script_flags(lines) as flags:
            run_mlir_opt(f"module {{\n{text}\n}}", *flags, *READ_FLAGS, "--mlir-disable-threading")
        return []
    except ToolError as error:
        if len(cases) == 1:
            return [(cases[0], str(error))]
    half = len(cases) // 2
    return apply_step(step, cases[:half]) + apply_step(step, cases[half:])


def check_batch(steps: list[str], cases: list[Case]) -> tuple[int, list[tuple[str, Case, str]]]:
    invalid = [case for case, _ in apply_step(None, cases)]
    valid = [case for case in cases if case not in invalid]
    return len(valid), [(step, *failure) for step in steps for failure in apply_step(step, valid)]


def check_modules(args: argparse.Namespace) -> bool:
    steps = args.steps or get_steps()
    with ThreadPoolExecutor(args.jobs) as pool:
        cases = list(chain(*pool.map(read_cases, sorted(args.directory.rglob("*.mlir")))))
        batches = [cases[start : start + BATCH_SIZE] for start in range(0, len(cases), BATCH_SIZE)]
        counts, failures = zip(*pool.map(partial(check_batch, steps), batches))
    for number, (step, (path, module), error) in enumerate(chain(*failures)):
        message = [*re.findall("error: .*", error), "crash"][0]
        print(f"{number}: {step} on {path.relative_to(args.directory)}: {message}")
        if args.out:
            args.out.mkdir(parents=True, exist_ok=True)
            (args.out / f"{number}.mlir").write_text(f"// steps: {step}\n{module}\n")
    print(f"{sum(counts)} modules, {len(steps)} steps, {sum(map(len, failures))} failed")
    return not any(failures)


def replace_bufferization(command: str) -> str:
    """Splits each mlir-opt call at One-Shot Bufferize, and runs Hone between the halves."""
    hone = f"mlir-opt {LOAD_PLUGIN} --pass-pipeline='builtin.module(hone-cpu-pipeline)'"
    options = r"""(?:="[^"]*"|=\S+)?"""
    command = re.sub(rf"--?buffer-deallocation-pipeline{options}", "", command)
    # Some tests lower no branches, and Hone copies strided buffers with loops.
    command = command.replace(
        "mlir-runner", "mlir-opt --convert-cf-to-llvm --reconcile-unrealized-casts | mlir-runner"
    )
    return re.sub(rf"--?one-shot-bufferize{options}", f"| {hone} | mlir-opt", command)


def run_integration_test(path: Path) -> tuple[bool, bool] | None:
    """Whether the test passes as it is and with Hone, or None if it does not bufferize."""
    lines = re.findall(
        r"(DEFINE|RUN): *(.*)", re.sub(r"\\\n.*?(?:RUN|DEFINE):", "", path.read_text())
    )
    if not any(re.search(r"\s--?one-shot-bufferize", line) for _, line in lines):
        return None
    results = []
    for convert in (str, replace_bufferization):
        with tempfile.TemporaryDirectory() as directory:
            values = {"%s": str(path), "%t": f"{directory}/output"}
            for name in ("mlir_c_runner_utils", "mlir_runner_utils"):
                library = str(LLVM_TOOLS.parent / f"lib/lib{name}.so")
                values = {f"%{name}": library, f"%native_{name}": library} | values
            commands = []
            for kind, line in lines:
                if kind == "DEFINE":
                    name, _, value = line.partition("=")
                    values = {name.strip(): value} | values
                    continue
                for _ in values:
                    for name, value in values.items():
                        line = line.replace(name, value)
                commands.append(convert(line))
            environment = os.environ | {"PATH": f"{LLVM_TOOLS}:{os.environ['PATH']}"}
            shell = [
                "timeout",
                str(TIMEOUT_SECONDS),
                "bash",
                "-eo",
                "pipefail",
                "-c",
                "\n".join(commands),
            ]
            results.append(
                not subprocess.run(shell, env=environment, capture_output=True).returncode
            )
    return results[0], results[1]


def check_integration(args: argparse.Namespace) -> bool:
    paths = sorted(args.directory.glob("Integration/**/*.mlir"))
    paths = [path for path in paths if not re.search("Sparse|Arm|GPU|AMX", str(path))]
    with ThreadPoolExecutor(args.jobs) as pool:
        results = dict(zip(paths, pool.map(run_integration_test, paths)))
    passes = {path: result[1] for path, result in results.items() if result and result[0]}
    for path in (path for path, passed in passes.items() if not passed):
        print(f"failed: {path.relative_to(args.directory)}")
    print(f"{sum(passes.values())} of the {len(passes)} tests that pass with stock pass with Hone")
    return all(passes.values())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    checks = {"modules": check_modules, "integration": check_integration}
    parser.add_argument("mode", choices=checks)
    parser.add_argument("directory", type=Path, help="mlir/test")
    parser.add_argument("--steps", nargs="+", help="only these ops and @sequences")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--out", type=Path, help="write each module that fails to this directory")
    args = parser.parse_args()
    if not any(args.directory.rglob("*.mlir")):
        parser.error(f"{args.directory} holds no .mlir file")
    sys.exit(not checks[args.mode](args))


if __name__ == "__main__":
    main()
