"""Runs the examples of a page in a scratch directory that looks like the checkout.

mlir      Its first line is `// PATH`. It quotes that file if there is one, or else creates it.
diff      Creates the file after `+++` from the one after `---`. A program must print as before.
console   Runs each `$ ` line. The lines below it must be printed in order; `...` matches any text.
          The command must fail if and only if they hold an error.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from check_rewrite import check_output
from toolchain import BUILD, ROOT, apply_steps


def add_file(block):
    title, _, text = block.partition("\n")
    path = Path(re.fullmatch(r"// (\S+\.mlir)", title)[1])
    if path.exists():
        assert text in path.read_text(), f"{path} does not hold the quoted text"
    else:
        path.write_text(text)


def apply_diff(block):
    old, new, *lines = block.splitlines(keepends=True)
    removed = "".join(line[1:] for line in lines if line[0] != "+")
    added = "".join(line[1:] for line in lines if line[0] != "-")
    source = Path(old.split()[1]).read_text()
    assert removed in source, f"the diff does not fit {old}"
    result = source.replace(removed, added)
    Path(new.split()[1]).write_text(result)
    if "// prints:" in result:
        check_output(result, apply_steps(result, ["@hone_pipeline"]), allow_leaks=False, level=0)


def run_commands(block):
    commands = re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]
    for command, *expected in map(str.splitlines, commands):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", f"exec 2>&1; {command}"],
            text=True,
            stdout=subprocess.PIPE,
        )
        context = f"{command}\n{done.stdout}"
        assert bool(done.returncode) == any("error:" in line for line in expected), context
        printed = iter(done.stdout.splitlines())
        for line in expected:
            pattern = ".*".join(map(re.escape, line.strip().split("...")))
            if line.strip() != "...":
                assert any(re.fullmatch(pattern, p.strip()) for p in printed), f"{line}\n{context}"
    return len(commands)


page = Path(sys.argv[1]).read_text()
handlers = {"mlir": add_file, "diff": apply_diff, "console": run_commands}
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    Path("build").symlink_to(BUILD)
    for name in ["examples", "transform-scripts"]:
        Path(name).symlink_to(ROOT / name)
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page, re.M | re.S)
    print(sum(handlers[kind](block) or 0 for kind, block in blocks), "commands ran")
