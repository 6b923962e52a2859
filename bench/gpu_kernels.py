#!/usr/bin/env python3
"""Compiles the kernels in gpu-kernels/ to PTX, for run_ptx.py. This needs no GPU.

Each kernel has three variants. `hone` is @hone_gpu_pipeline, with Hone's barriers alone. `stock`
promotes each buffer, tiles each block-level op and maps each copy through stock ops, and has the
barrier that MLIR's mapping adds after each loop. `stock-eliminated` then applies MLIR's barrier
elimination.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test/support"))

from simulate_kernel import (
    VALUE,
    find_match,
    get_shared_bytes,
    get_stock_flags,
    lower_to_ptx,
    map_to_threads,
)
from toolchain import HANDLE, apply_steps, make_script_flags, run_upstream_opt

KERNEL_DIRECTORY = Path(__file__).parent / "gpu-kernels"
WORKGROUP = "#gpu.address_space<workgroup>"
BLOCK_SIZE = [8, 8, 1]
ALLOCA_HANDLE = '!transform.op<"memref.alloca">'
SIGNATURE = f"({HANDLE}) -> {HANDLE}"
PAIR_SIGNATURE = f"({HANDLE}) -> ({HANDLE}, {HANDLE})"
# The ops outside thread-mapped loops: what matches them, and their threads in each dimension.
BLOCK_LEVEL_OPS = {
    "softmax": [
        ("interface{LinalgOp} filter_result_type = tensor<8xf32>", [8]),
        ('ops{["linalg.generic"]}', [1, 64]),
    ],
    "warp-reduction": [('ops{["linalg.reduce"]}', [1])],
}


def run_script(text: str, lines: list[str], *flags: str) -> str:
    with make_script_flags(lines) as script_flags:
        return run_upstream_opt(text, *script_flags, *flags)


def format_match(result: str, op: str) -> str:
    return f'{result} = transform.structured.match ops{{["{op}"]}} in %root : {SIGNATURE}'


def format_patterns(name: str) -> list[str]:
    return [
        format_match("%patterned", "func.func"),
        f"transform.apply_patterns to %patterned {{ transform.apply_patterns.{name} }} : {HANDLE}",
    ]


def tile_block_level_ops(text: str, name: str) -> str:
    lines = []
    for index, (pattern, counts) in enumerate(BLOCK_LEVEL_OPS.get(name, [])):
        mapping = ", ".join(f"#gpu.thread<linear_dim_{i}>" for i in reversed(range(len(counts))))
        lines += [
            f"%ops{index} = transform.structured.match {pattern} in %root : {SIGNATURE}",
            f"transform.structured.tile_using_forall %ops{index} num_threads {counts} "
            f"(mapping = [{mapping}]) : {PAIR_SIGNATURE}",
        ]
    return run_script(text, lines)


def map_copies(text: str) -> str:
    text = re.sub(
        rf"= bufferization\.materialize_in_destination ({VALUE}) in ({VALUE}) : .* -> (.*)",
        r"= linalg.copy ins(\1 : \3) outs(\2 : \3) -> \3",
        text,
    )
    mapping = (
        "transform.structured.gpu.map_copy_to_threads %copies total_num_threads = 64 "
        f"desired_bit_alignment = 128 : {PAIR_SIGNATURE}"
    )
    return run_script(text, [format_match("%copies", "linalg.copy"), mapping])


def compile_with_stock(source: str, name: str) -> str:
    text = run_script(source, format_patterns("tensor.fold_tensor_empty"))
    promoted = f"bufferization.alloc_tensor() {{memory_space = {WORKGROUP}}}"
    text = text.replace("tensor.empty()", promoted)
    text = text.replace("memref<2xf32>", f"memref<2xf32, {WORKGROUP}>")
    text = map_copies(tile_block_level_ops(text, name))
    bufferize = "--transform-interpreter=entry-point=bufferize_with_linalg_copy"
    cleanup = ["-canonicalize", "-cse", "-canonicalize"]
    text = run_upstream_opt(text, get_stock_flags("gpu_outlining")[0], bufferize, *cleanup)
    text = run_script(
        text.replace("memref.alloc(", "memref.alloca("),
        [
            f'%allocations = transform.structured.match ops{{["memref.alloca"]}} in %root '
            f": ({HANDLE}) -> {ALLOCA_HANDLE}",
            "transform.memref.alloca_to_global %allocations "
            f": ({ALLOCA_HANDLE}) -> ({HANDLE}, {HANDLE})",
        ],
    )
    # The globals lose the alignment of their allocations, which asynchronous copies need.
    text = re.sub(r"(?m)^ *memref\.global .*$", r"\g<0> {alignment = 16 : i64}", text)
    return run_upstream_opt(text, *get_stock_flags("gpu_outlining")[:2])


def describe_variant(mapped: str) -> dict[str, object]:
    outlined = run_upstream_opt(mapped, *get_stock_flags("gpu_outlining")[2:])
    ptx = lower_to_ptx(outlined)
    host, launch = outlined.split("gpu.launch_func")
    constants = dict(re.findall(rf"({VALUE}) = arith.constant (\d+) : index", host))
    grid, operands = find_match(r"blocks in \((.*?)\).* args(.*)", launch).groups()
    signature = find_match(r"func\.func @.*", outlined)[0]
    return {
        "ptx": ptx,
        "entry": find_match(r"\.entry (\w+)", ptx)[1],
        "grid": [int(constants[value]) for value in re.findall(VALUE, grid)],
        "block": BLOCK_SIZE,
        "shapes": [
            list(map(int, shape.split("x"))) for shape in re.findall(r"<([\dx]+)xf32", signature)
        ],
        "operands": list(map(int, re.findall(r"%arg(\d+)", operands))),
        "shared_bytes": get_shared_bytes(ptx),
        "barriers": outlined.count("gpu.barrier"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the JSON file to write")
    parser.add_argument("--kernel", default="*", help="compile only this one")
    args = parser.parse_args()
    kernels = {}
    for path in sorted(KERNEL_DIRECTORY.glob(f"{args.kernel}.mlir")):
        source = path.read_text()
        stock = compile_with_stock(source, path.stem)
        variants = {
            "hone": map_to_threads(apply_steps(source, ["@hone_gpu_pipeline"]), BLOCK_SIZE),
            "stock": stock,
            "stock-eliminated": run_script(stock, format_patterns("gpu.eliminate_barriers")),
        }
        kernels[path.stem] = {name: describe_variant(text) for name, text in variants.items()}
        for name, variant in kernels[path.stem].items():
            print(
                f"{path.stem} {name}: {variant['shared_bytes']} B, {variant['barriers']} barriers"
            )
    args.output.write_text(json.dumps(kernels))


if __name__ == "__main__":
    main()
