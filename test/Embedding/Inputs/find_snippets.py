"""Usage: find_snippets.py PAGE FOLDER..."""

import re
import sys
from pathlib import Path

page, *directories = map(Path, sys.argv[1:])
files = [path for directory in directories for path in directory.iterdir() if path.is_file()]
sources = [" ".join(path.read_text().split()) for path in files]
snippets = re.findall(r"^```\w+\n(.*?)^```", page.read_text(), re.M | re.S)
assert snippets
for snippet in snippets:
    if not any(" ".join(snippet.split()) in source for source in sources):
        sys.exit(f"no tested file holds this:\n{snippet}")
