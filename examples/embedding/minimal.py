#!/usr/bin/env python3
"""Applies @hone_pipeline to a file, from Python: minimal.py FILE"""

import sys
from pathlib import Path

import hone_mlir

try:
    result = hone_mlir.apply(Path(sys.argv[1]))
except hone_mlir.Error as error:
    sys.exit(str(error))
print(result.ir, "// copies:", result.figures["copies"])
for remark in result.remarks:
    print(remark, file=sys.stderr)
