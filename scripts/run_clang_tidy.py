#!/usr/bin/env python3
"""Runs clang-tidy on source files: run_clang_tidy.py BUILD_DIRECTORY FILE...

Some checks traverse all of MLIR's headers, which is most of the time for each translation unit. So
the files of each directory under lib/ are concatenated and checked as one. A batch that fails,
because of a finding or because two files define the same name, is split. Only the result of a
single file is reported.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[1] / "lib"


def group_files(paths: list[Path]) -> list[list[Path]]:
    batches: dict[Path, list[Path]] = defaultdict(list)
    for path in paths:
        batches[path.parent if path.is_relative_to(LIBRARY) else path].append(path)
    return sorted(batches.values(), key=len, reverse=True)


def run_clang_tidy(build_directory: str, batch: list[Path], *flags: str) -> bool:
    command = ["clang-tidy-22", "-p", build_directory, "--quiet", *flags, str(batch[0])]
    with tempfile.TemporaryDirectory() as directory:
        if len(batch) > 1:
            # The concatenation replaces the first file, and so gets its flags and include paths.
            source, overlay = Path(directory, "batch.cpp"), Path(directory, "overlay.json")
            source.write_text("\n".join(path.read_text() for path in batch))
            entry = {"type": "file", "name": str(batch[0]), "external-contents": str(source)}
            mapping = {"version": 0, "use-external-names": False, "roots": [entry]}
            overlay.write_text(json.dumps(mapping))
            command.append(f"--vfsoverlay={overlay}")
        process = subprocess.run(command, text=True, capture_output=True)
    if process.returncode and len(batch) == 1:
        print(f"{batch[0]}: clang-tidy exited with {process.returncode}")
        print(process.stdout + process.stderr)
    return process.returncode == 0


def check_using_declarations(build_directory: str, path: Path) -> bool:
    """Checks `path` alone, because a later file of its batch could use its using-declarations."""
    if not re.search(r"\busing\s+(?!namespace\b)[^=;]*;", path.read_text()):
        return True
    return run_clang_tidy(build_directory, [path], "--checks=-*,misc-unused-using-decls")


def check_batch(build_directory: str, batch: list[Path]) -> bool:
    if len(batch) == 1:
        return run_clang_tidy(build_directory, batch)
    if run_clang_tidy(build_directory, batch):
        return all([check_using_declarations(build_directory, path) for path in batch])
    middle = len(batch) // 2
    return all([check_batch(build_directory, half) for half in (batch[:middle], batch[middle:])])


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    batches = group_files([Path(name).resolve() for name in sys.argv[2:]])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(partial(check_batch, sys.argv[1]), batches))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
