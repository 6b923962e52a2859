#!/usr/bin/env python3
"""Applies each schedule in this directory with stock MLIR, and writes the kernel to its parent."""

import re
import sys
from pathlib import Path

DIRECTORY = Path(__file__).resolve().parent
sys.path.insert(0, str(DIRECTORY.parents[2] / "test/support"))

from toolchain import run_upstream_opt, strip_scripts  # noqa: E402


def main() -> None:
    for path in sorted(DIRECTORY.glob("*.mlir")):
        source = path.read_text()
        header = "".join(re.findall(r"^//.*\n", source, re.M))
        kernel = strip_scripts(run_upstream_opt(source, "--transform-interpreter"))
        kernel = kernel.replace(" attributes {transform.with_named_sequence}", "")
        origin = f"// Generated from schedules/{path.name} by schedules/apply.py.\n"
        (DIRECTORY.parent / path.name).write_text(f"{header}{origin}{kernel.rstrip()}\n")


if __name__ == "__main__":
    main()
