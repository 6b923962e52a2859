#!/usr/bin/env python3
"""Disables the legality checks of a source file one at a time, and fuzzes each such mutant.

A check is found by its form: an `if` that returns a message or a `Conflict`. A mutant that survives
marks a check that only decides profitability, or a gap in the random programs.

    test/fuzz/mutants.py lib/Transforms/Allocations/PlanMemory.cpp --levels buffer --ops plan_memory

Other flags go to fuzz.py. Needs the build of scripts/build.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))

from toolchain import BUILD  # noqa: E402

CHECK = re.compile(r'^ +if \(([^;{}]*)\)\n +return (?:"[^"]|\{[\w, \n]*"|Conflict\{)', re.M)


def build_mutant(source, text, directory):
    (directory / "mutant.cpp").write_text(text)
    listing = subprocess.check_output(
        ["ninja", "-t", "commands", "HonePlugin"], cwd=BUILD, text=True
    )
    commands = [shlex.split(line) for line in listing.splitlines()]
    (compile_command,) = [words for words in commands if words[-1] == str(source)]
    flags = [*compile_command[: compile_command.index("-MD")], "-w"]
    subprocess.check_call([*flags, "-c", "mutant.cpp"], cwd=directory)
    # An object that comes before the library overrides the library's definitions.
    link = [word for word in commands[-1] if word not in (":", "&&")]
    output = link.index("-o") + 1
    link[output : output + 1] = [directory / "lib/HonePlugin.so", directory / "mutant.o"]
    subprocess.check_call(link, cwd=BUILD)


def is_caught(source, text, fuzz_flags):
    with tempfile.TemporaryDirectory() as temporary:
        directory = Path(temporary)
        (directory / "lib").mkdir()
        allocator = "lib/libHoneCheckingAllocator.so"
        (directory / allocator).symlink_to(BUILD / allocator)
        build_mutant(source, text, directory)
        summary = subprocess.run(
            [sys.executable, Path(__file__).with_name("fuzz.py"), *fuzz_flags],
            env={**os.environ, "HONE_BUILD_DIR": str(directory)},
            stdout=subprocess.PIPE,
            text=True,
        ).stdout
    return int(re.search(r"(\d+) failed", summary)[1]) > 0


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", type=Path)
    args, fuzz_flags = parser.parse_known_args()
    text = args.source.read_text()
    checks = list(CHECK.finditer(text))
    if not checks:
        sys.exit(f"error: {args.source} has no legality check")
    survivor_count = 0
    for check in checks:
        mutant = f"{text[: check.start(1)]}false{text[check.end(1) :]}"
        caught = is_caught(args.source.resolve(), mutant, fuzz_flags)
        survivor_count += not caught
        line = text.count("\n", 0, check.start(1)) + 1
        print(f"{args.source}:{line}: {'caught' if caught else 'survived'}", flush=True)
    sys.exit(bool(survivor_count))


if __name__ == "__main__":
    main()
