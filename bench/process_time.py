"""Times whole mlir-opt processes on small inputs, where starting up is most of the cost."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile
from time import perf_counter

from compile_time import FAMILY_PREFIXES, PREPARATIONS, get_baseline_flags
from generate import FAMILIES, Builder
from toolchain import LLVM_TOOLS, LOAD_PLUGIN, make_step_flags, run_mlir_opt

SIZE = 100
ROUNDS = 41


def compute_median_ratios(path: Path, base: Sequence[str], *others: Sequence[str]) -> list[float]:
    """The time with each of `others` over that with `base`. Runs alternate, to share the noise."""

    def run(flags: Sequence[str]) -> float:
        command = [str(LLVM_TOOLS / "mlir-opt"), str(path), "--mlir-disable-threading", *flags]
        start = perf_counter()
        subprocess.check_call(command, stdout=subprocess.DEVNULL)
        return perf_counter() - start

    rounds = [[run(flags) for flags in (base, *others)] for _ in range(ROUNDS)]
    return [median(times[i] / times[0] for times in rounds) for i in range(1, len(others) + 1)]


def time_whole_runs(op: str) -> list[float] | None:
    """Over the stock pass: `op` in a script, an empty script without Hone, and its pass, if any."""
    if not (stock := get_baseline_flags(op)):
        return None
    family = next(name for name in FAMILIES if name.startswith(FAMILY_PREFIXES[op]))
    text = run_mlir_opt(FAMILIES[family](Builder(SIZE, 7)), *PREPARATIONS.get(op, []))
    name = op.removeprefix("hone_")
    as_pass = [LOAD_PLUGIN, f"--pass-pipeline=builtin.module(hone-{name.replace('_', '-')})"]
    passes = [] if op == "hone_deallocate" else [as_pass]
    with (
        NamedTemporaryFile(suffix=".mlir") as file,
        make_step_flags([op if name == op else f"@{op}"]) as script,
        make_step_flags([]) as empty_script,
    ):
        path = Path(file.name)
        path.write_text(text)
        return compute_median_ratios(path, stock, [LOAD_PLUGIN, *script], empty_script, *passes)
