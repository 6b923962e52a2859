"""Prints the allocations, copies, checks and carried values of each kernel that have no reason."""

import re
from pathlib import Path

from toolchain import ROOT, ToolError, run_mlir_opt

script = Path(__file__).with_name("emit-all-remarks.mlir")
explained = 0
for path in sorted(ROOT.glob("bench/kernels/*.mlir")):
    try:
        run_mlir_opt(
            path.read_text(),
            f"--transform-preload-library=transform-library-paths={script}",
            "--transform-interpreter",
        )
    except ToolError as error:
        for note in re.findall(r"note: ('[\w.]+'(?: counts \d+)?: .*)", str(error)):
            if "no Hone op" in note:
                print(path.name, note)
            else:
                explained += 1
print(explained, "ops have a reason")
