#!/usr/bin/env python3
"""Searches the tile sizes of a two-layer perceptron for the smallest peak without a copy."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from itertools import product

import hone_mlir

PAYLOAD = """
func.func @layers(%x: tensor<96x64xf32>, %w1: tensor<64x256xf32>, %w2: tensor<256x32xf32>)
    -> tensor<96x32xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<96x256xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<96x256xf32>) -> tensor<96x256xf32>
  %hidden = linalg.matmul ins(%x, %w1 : tensor<96x64xf32>, tensor<64x256xf32>)
                          outs(%zeros : tensor<96x256xf32>) -> tensor<96x256xf32>
  %result = tensor.empty() : tensor<96x32xf32>
  %out = linalg.fill ins(%zero : f32) outs(%result : tensor<96x32xf32>) -> tensor<96x32xf32>
  %y = linalg.matmul {last} ins(%hidden, %w2 : tensor<96x256xf32>, tensor<256x32xf32>)
                            outs(%out : tensor<96x32xf32>) -> tensor<96x32xf32>
  return %y : tensor<96x32xf32>
}
"""

# The sizes are parameters, so the script is parsed once.
SCRIPT = """
!op = !transform.any_op
!size = !transform.param<i64>
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!op {transform.readonly})
  transform.named_sequence @__transform_main(%root: !op {transform.readonly},
      %rows: !size {transform.readonly}, %depth: !size {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %first = transform.get_producer_of_operand %last[0] : (!op) -> !op
    %fill = transform.get_producer_of_operand %first[2] : (!op) -> !op
    %tiled, %outer, %inner = transform.structured.tile_using_for %last
        tile_sizes [%rows, 0, %depth] : (!op, !size, !size) -> (!op, !op, !op)
    transform.structured.fuse_into_containing_op %first into %inner : (!op, !op) -> (!op, !op)
    transform.structured.fuse_into_containing_op %fill into %inner : (!op, !op) -> (!op, !op)
    transform.structured.pad %tiled {
      padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32], padding_dimensions = [0, 1, 2]
    } : (!op) -> (!op, !op, !op)
    transform.apply_patterns to %root {
      transform.apply_patterns.canonicalization
      transform.apply_patterns.tensor.fold_tensor_empty
    } : !op
    transform.include @hone_pipeline failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}
"""


def main() -> None:
    candidates = list(product([48, 16, 10], [128, 64]))
    schedule = hone_mlir.Schedule(SCRIPT)
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda sizes: schedule.apply(PAYLOAD, parameters=sizes), candidates)

    usable = {}
    for sizes, result in zip(candidates, results):
        # Tiles that do not divide the shape are padded, and may leave the peak unknown.
        peak, copies = result.figures.get("peak_bytes"), result.figures["copies"]
        print(f"// {sizes}: peak {peak}, {copies} copies")
        if peak is not None and copies == 0:
            usable[sizes] = result

    best = min(usable, key=lambda sizes: usable[sizes].figures["peak_bytes"])
    print(f"// best: {best}")
    print(usable[best].ir)


if __name__ == "__main__":
    main()
