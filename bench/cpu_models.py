#!/usr/bin/env python3
"""Times whole models of the corpus, compiled ahead of time as in cpu_kernels.py.

The models have no schedule, so each linalg op becomes a loop nest. Elided and splat weights become
arguments with seeded values. Each column after `hone` is the stock pipeline of that name in
baseline/stock.json, and has no time if that pipeline refuses the model.

    HONE_CORPUS=DIR cpu_models.py --cache build/models
    HONE_CORPUS=DIR cpu_models.py tpp-mlp-3x1024 --rounds 1
"""

from __future__ import annotations

import os
import re
import sys
from functools import partial
from pathlib import Path

import cpu_kernels
import run_time
from cpu_kernels import Comparison, parse_arguments, read_source
from native import Program, parse_program
from toolchain import ToolError, run_upstream_opt

# imex-mnist-cnn and tpp-mlp-3x1024 also run, but take seconds per call.
DEFAULT_MODELS = (
    "streamhls-autoencoder",
    "streamhls-feed-forward",
    "streamhls-multi-head-attention",
)
STOCK_PIPELINES = (*cpu_kernels.STOCK_PIPELINES, *run_time.STOCK_PIPELINES)
# An f32 constant that is elided, or is a splat matrix.
PLACEHOLDER_PATTERN = (
    r"^ *(%\w+) = arith\.constant (?:dense_resource<__elided__>|dense<[^\[\">]+>"
    r"(?= : tensor<\d+x\d+xf32)) : (tensor<[\dx]+f32>)\n"
)


def convert_weights_to_arguments(source: str, entry: str) -> str:
    """`source` holds only the function `entry`, whose placeholder weights become arguments.

    Splat weights would hide a wrong index from the output check, and are slow to compile.
    """
    weights = re.findall(PLACEHOLDER_PATTERN, source, re.M)
    parameters = "".join(f", {name}: {tensor_type}" for name, tensor_type in weights)
    source = re.sub(PLACEHOLDER_PATTERN, "", source, flags=re.M)
    return re.sub(rf"(func\.func @{entry}\([^)]*)", rf"\1{parameters}", source)


def load_model(path: Path) -> Program:
    """The entry is the first public function with an argument."""
    source = read_source(path)
    if not (entry := re.search(r"func\.func @(\w+)\(%", source)):
        raise ToolError(f"{path} has no public function with an argument")
    # The other functions include test drivers, which call external functions.
    source = run_upstream_opt(source, f"-symbol-privatize=exclude={entry[1]}", "-symbol-dce")
    return parse_program(path.stem, convert_weights_to_arguments(source, entry[1]), entry[1])


def main() -> None:
    args = parse_arguments(__doc__, "names in the corpus, or paths", 11, STOCK_PIPELINES)
    if not (corpus := os.environ.get("HONE_CORPUS")):
        print("skipped: set HONE_CORPUS to the directory of the corpus")
        return
    paths = run_time.find_kernels(args.names or list(DEFAULT_MODELS), Path(corpus, "models"))
    comparison = Comparison(args, STOCK_PIPELINES)
    comparison.print_table({path.stem: partial(load_model, path) for path in paths})
    comparison.print_means("models", [path.stem for path in paths])
    sys.exit(comparison.has_failed)


if __name__ == "__main__":
    main()
