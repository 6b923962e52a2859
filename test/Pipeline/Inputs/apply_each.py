"""Applies each rewrite alone to a file, under a cap on memory, and prints what became of it.

A rewrite gives IR that verifies, or refuses with an error. A crash is neither.
"""

import os
import re
import resource
import sys
from collections import defaultdict
from pathlib import Path

from toolchain import ROOT, ToolError, apply_steps

# A sanitizer reserves terabytes of addresses.
if "ASAN_OPTIONS" not in os.environ:
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))

definitions = "".join(path.read_text() for path in ROOT.glob("include/hone/TransformOps/*.td"))
names = set(re.findall(r'Hone_\w*RewriteOp<"(\w+)', definitions)) - {"move_definitions"}
outcomes = defaultdict(list)
for name in [*sorted(names), "@hone_pipeline"]:
    try:
        apply_steps(Path(sys.argv[1]).read_text(), [name], "--allow-unregistered-dialect")
        outcomes["works"].append(name)
    except ToolError as error:
        # A refusal stands at the script's op, and the verifier's error at the payload.
        refusal = re.match(r"mlir-opt exited with 1:\n(?!<stdin>).*error: (.*)", str(error))
        if not refusal:
            sys.exit(f"{name}: {error}")
        outcomes[refusal[1]].append(name)
for outcome, found in sorted(outcomes.items(), key=lambda item: item[0] == "works"):
    print(f"{'all' if len(outcomes) == 1 else ' '.join(found)}: {outcome}")
