#!/usr/bin/env python3
"""Checks and times the PTX that gpu_kernels.py wrote. This needs an NVIDIA GPU, CuPy and NumPy.

With --once, each variant runs once, for `compute-sanitizer --tool racecheck`.
"""

from __future__ import annotations

import argparse
import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy
import numpy

LAUNCHES_PER_GRAPH = 200
ROUND_COUNT = 31


def compute_expected(name: str, arguments: list[numpy.ndarray]) -> numpy.ndarray:
    """The contents of the last argument after the kernel."""
    first, *others, last = (argument.astype(numpy.float64) for argument in arguments)
    if name.startswith("matmul"):
        return last + first @ others[0]
    if name == "attention":
        return last + numpy.square(first @ others[0]) @ others[1]
    if name == "warp-reduction":
        return last + first.sum(axis=1)
    powers = numpy.exp(first - first.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def check_variant(name: str, variant: dict[str, Any]) -> tuple[bool, Callable[[], None]]:
    """Runs the kernel once. Returns whether its result is right, and a function to launch it."""
    generator = numpy.random.default_rng(1)
    inputs = [(generator.integers(-16, 17, shape) / 8).astype("f4") for shape in variant["shapes"]]
    buffers = [cupy.asarray(array) for array in inputs]
    parameters = []
    for buffer in (buffers[index] for index in variant["operands"]):
        descriptor = [0, *buffer.shape, *(stride // 4 for stride in buffer.strides)]
        parameters += [buffer, buffer, *map(numpy.int64, descriptor)]
    module = cupy.cuda.function.Module()
    module.load(variant["ptx"].encode())
    function = module.get_function(variant["entry"])

    def launch_kernel() -> None:
        function(tuple(variant["grid"]), tuple(variant["block"]), tuple(parameters))

    launch_kernel()
    expected = compute_expected(name, inputs)
    return numpy.allclose(buffers[-1].get(), expected, rtol=1e-4, atol=1e-7), launch_kernel


def measure_microseconds(launchers: list[Callable[[], None]]) -> list[float]:
    """The median time of each kernel, over interleaved replays of a CUDA graph."""
    times: list[list[float]] = [[] for _ in launchers]
    with cupy.cuda.Stream(non_blocking=True) as stream:
        graphs = []
        for launch_kernel in launchers:
            stream.begin_capture()
            for _ in range(LAUNCHES_PER_GRAPH):
                launch_kernel()
            graphs.append(stream.end_capture())
        for _ in range(ROUND_COUNT):
            for graph, samples in zip(graphs, times, strict=True):
                start = stream.record()
                graph.launch(stream)
                end = stream.record()
                end.synchronize()
                samples.append(1000 * cupy.cuda.get_elapsed_time(start, end) / LAUNCHES_PER_GRAPH)
    return [statistics.median(samples) for samples in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", type=Path, help="the output of gpu_kernels.py")
    parser.add_argument("--variant", help="run only this one")
    parser.add_argument("--once", action="store_true", help="check the results, and time nothing")
    args = parser.parse_args()
    are_all_right = True
    for name, variants in json.loads(args.kernels.read_text()).items():
        chosen = {key: value for key, value in variants.items() if args.variant in (None, key)}
        checks = [check_variant(name, variant) for variant in chosen.values()]
        launchers = [launcher for _, launcher in checks]
        times = [float("nan")] * len(checks) if args.once else measure_microseconds(launchers)
        for (key, variant), (is_right, _), time in zip(chosen.items(), checks, times, strict=True):
            are_all_right &= is_right
            print(
                f"{name} {key}: {'right' if is_right else 'WRONG'}, {time:.2f} us, "
                f"{variant['shared_bytes']} shared bytes, {variant['barriers']} barriers"
            )
    sys.exit(0 if are_all_right else 1)


if __name__ == "__main__":
    main()
