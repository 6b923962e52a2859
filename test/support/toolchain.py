"""Applies Hone's ops to MLIR text, and runs MLIR text. Shared by tests and benchmarks."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HONE_BUILD_DIR", ROOT / "build"))
LLVM_TOOLS = Path(
    os.environ.get("HONE_LLVM_TOOLS_DIR")
    or subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
)
LOAD_PLUGIN = f"--load-dialect-plugin={BUILD}/lib/HonePlugin.so"

HANDLE = "!transform.any_op"
# Rewrites that are not listed have one result.
RESULT_COUNTS = {
    "bufferize": 2,
    "convert_results_to_arguments": 0,
    "drop_dead_loop_cycles": 0,
    "expect_at_most": 0,
    "fold_data_movement": 0,
    "assume_distinct_buffers": 0,
    "assign_memory_spaces": 0,
    "check_kernel_allocations": 0,
    "mark_distinct_arguments": 0,
    "lower_copies": 0,
    "merge_blocks": 0,
    "prepare_tensors": 0,
}

# Runs IR that still has tensors. One-Shot Bufferize miscompiles some programs, so expected output
# must come from elsewhere. Its copy-before-write mode has undefined behavior in MLIR 22.
UPSTREAM_BUFFERIZE_FLAGS = [
    "-convert-elementwise-to-linalg",
    "-lower-affine",
    "-one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map",
]
LOWER_TO_LOOPS = [
    # First, because later passes merge blocks and so turn symbols into arguments.
    "-lower-affine",
    "-bufferization-lower-deallocations",
    "-convert-bufferization-to-memref",
    "-expand-realloc",
    "-scf-forall-to-for",
    "-convert-linalg-to-loops",
    "-lower-vector-mask",
    "-convert-vector-to-scf",
    "-expand-strided-metadata",
    "-lower-affine",
    "-convert-scf-to-cf",
]
# Whatever reads the output verifies it.
NO_VERIFY_FLAGS = ["--verify-each=false", "--mlir-disable-threading"]
CRASH_PATTERN = r"\w+Sanitizer|runtime error:|LLVM ERROR|Stack dump"


class ToolError(Exception):
    """A tool failed; the message is what it printed."""


class DiagnosticError(ToolError):
    """A tool reported an error diagnostic and exited normally, as opposed to crashing."""


def run_tool(
    name: str, flags: Sequence[str], text: str, env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    # A sanitized build has a launcher for the plugin.
    is_wrapped = LOAD_PLUGIN in flags and (BUILD / "bin" / name).exists()
    done = subprocess.run(
        [str((BUILD / "bin" if is_wrapped else LLVM_TOOLS) / name), *flags],
        input=text,
        text=True,
        errors="replace",
        capture_output=True,
        env={**os.environ, **(env or {})},
        timeout=600,
    )
    if done.returncode:
        # Sanitizers and LLVM's fatal errors can also exit with 1.
        has_crashed = done.returncode != 1 or re.search(CRASH_PATTERN, done.stderr)
        error_type = DiagnosticError if "error: " in done.stderr and not has_crashed else ToolError
        raise error_type(f"{name} exited with {done.returncode}:\n{done.stderr}")
    return done


def run_mlir_opt(text: str, *flags: str) -> str:
    return run_tool("mlir-opt", [LOAD_PLUGIN, *flags], text).stdout


def run_upstream_opt(text: str, *flags: str) -> str:
    return run_tool("mlir-opt", flags, text).stdout


def format_op(step: str, target: str = "%root") -> str:
    """The transform op that applies `@sequence`, `op` or `op {options}` to a handle."""
    name, _, options = step.partition(" ")
    if name.startswith("@"):
        return (
            f"transform.include {name} failures(propagate) ({target}) {options} : ({HANDLE}) -> ()"
        )
    if count := RESULT_COUNTS.get(name, 1):
        types = f"({HANDLE}) -> ({', '.join([HANDLE] * count)})"
        return f"transform.hone.{name} {target} {options} : {types}"
    return f"transform.hone.{name} {target} {options} : {HANDLE}"


def format_script(lines: Sequence[str]) -> str:
    """A script whose sequence @steps holds `lines`, which can use the handle %root."""
    argument = f"{HANDLE} {{transform.readonly}}"
    sequences = sorted(set(re.findall(r"transform\.include (@\w+)", "\n".join(lines))))
    return "\n".join(
        [
            "module attributes {transform.with_named_sequence} {",
            *(f"transform.named_sequence private {name}({argument})" for name in sequences),
            f"transform.named_sequence @steps(%root: {argument}) {{",
            *lines,
            "transform.yield\n}\n}",
        ]
    )


@contextmanager
def make_script_flags(lines: Sequence[str]) -> Iterator[list[str]]:
    """The mlir-opt flags that run the transform ops in `lines`."""
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as script:
        script.write(format_script(lines))
        script.flush()
        yield [
            f"--transform-preload-library=transform-library-paths={script.name}",
            "--transform-interpreter=entry-point=steps",
        ]


def make_step_flags(steps: Sequence[str]) -> AbstractContextManager[list[str]]:
    """The mlir-opt flags that apply each of `steps` to the root."""
    return make_script_flags([format_op(step) for step in steps])


def apply_steps(text: str, steps: Sequence[str], *flags: str) -> str:
    with make_step_flags(steps) as script_flags:
        return run_mlir_opt(text, *script_flags, *flags)


def strip_scripts(text: str) -> str:
    """Drops the transform scripts from text that mlir-opt printed."""
    text = re.sub(r"^( *)transform\.named_sequence .*\{\n(?:.*\n)*?\1\}\n", "", text, flags=re.M)
    return re.sub(r"^ *transform\.named_sequence .*\n", "", text, flags=re.M)


def has_tensors(text: str) -> bool:
    # The initial value of a memref.global has a tensor type.
    return "tensor<" in re.sub(r"dense.*|//.*", "", text)


def bufferize_with_upstream(text: str) -> str:
    return run_upstream_opt(text, *UPSTREAM_BUFFERIZE_FLAGS)


def lower_to_llvm(text: str, checked: bool = True) -> str:
    """Lowers a program to the LLVM dialect; `checked` routes it to the checking allocator."""
    if "transform." in text or "//" in text:
        text = strip_scripts(run_mlir_opt(text))
    flags = UPSTREAM_BUFFERIZE_FLAGS if has_tensors(text) else []
    # The custom form of a vector.print without an operand does not parse back.
    text = run_upstream_opt(
        text, *NO_VERIFY_FLAGS, *flags, *LOWER_TO_LOOPS, "--mlir-print-op-generic"
    )
    if checked:
        # The padding for alignment would hide small overruns.
        text = re.sub(r'("memref\.alloc".*<\{)alignment = \d+ : i64, ', r"\1", text)
    return run_upstream_opt(
        text,
        *NO_VERIFY_FLAGS,
        "-convert-vector-to-llvm",
        f"-finalize-memref-to-llvm=use-generic-functions={checked}",
        "-convert-math-to-llvm",
        "-convert-math-to-libm",
        "-convert-to-llvm",
        "-reconcile-unrealized-casts",
    )


def run_lowered(text: str, entry: str = "main", allow_leaks: bool = False, level: int = 0) -> str:
    libraries = [
        BUILD / "lib/libHoneCheckingAllocator.so",
        LLVM_TOOLS.parent / "lib/libmlir_runner_utils.so",
        LLVM_TOOLS.parent / "lib/libmlir_c_runner_utils.so",
    ]
    flags = [f"-e={entry}", "--entry-point-result=void", f"-O{level}"]
    flags.append(f"--shared-libs={','.join(map(str, libraries))}")
    env = {"HONE_ALLOW_LEAKS": "1"} if allow_leaks else {}
    printed = run_tool("mlir-runner", flags, text, env).stdout
    return re.sub(r"base@ = 0x[0-9a-f]+", "base@ = ?", printed)


def execute_program(text: str, entry: str = "main", allow_leaks: bool = False) -> str:
    """Runs a program under the checking allocator and returns what it prints."""
    return run_lowered(lower_to_llvm(text), entry, allow_leaks)
