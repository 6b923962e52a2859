"""Random schedules of upstream's transform ops."""

from __future__ import annotations

from random import Random

from linalg_kernels import Kernel
from toolchain import HANDLE

FOR_LOOP = '!transform.op<"scf.for">'
# No generic op is larger, so a masked vector covers each.
MAX_EXTENT = 14


def apply(op: str, results: int, name: str = "%tiled") -> str:
    return f"{name}:{results} = transform.{op} : ({HANDLE}) -> ({', '.join([HANDLE] * results)})"


class Schedule:
    """Tiles, fuses, pads, packs and vectorizes a kernel. A step that does not apply is skipped."""

    def __init__(self, rng: Random, kernel: Kernel) -> None:
        self.rng = rng
        self.lines: list[str] = []
        for index, kind in reversed(list(enumerate(kernel.kinds))):
            for _ in range(rng.choice([0, 1, 1, 2])):
                self.for_each(f"attributes {{t{index}}}", *self.choose_tiling(kind))
        self.clean_up()
        if rng.random() < 0.2:
            self.reshape_loop()
        if rng.random() < 0.15:
            self.rewrite(
                "tensor.fold_tensor_empty", "tensor.merge_consecutive_insert_extract_slice"
            )
        if rng.random() < 0.15:
            self.rewrite(f"linalg.fold_unit_extent_dims_via_{rng.choice(['slices', 'reshapes'])}")
        if rng.random() < 0.1:
            self.rewrite("linalg.decompose_pad", "tensor.decompose_concat")
        if rng.random() < 0.35:
            self.vectorize()

    def step(self, *ops: str) -> None:
        self.lines += [
            f"transform.sequence %root : {HANDLE} failures(suppress) {{\n^bb0(%module: {HANDLE}):",
            apply("structured.match attributes {kernel} in %module", 1, "%kernel"),
            *ops,
            "}",
        ]

    def for_each(self, pattern: str, *ops: str) -> None:
        match = apply(f"structured.match {pattern} in %kernel", 1, "%all")
        self.step(match, f"transform.foreach %all : {HANDLE} {{\n^bb1(%op: {HANDLE}):", *ops, "}")

    def rewrite(self, *patterns: str) -> None:
        body = [f"transform.apply_patterns.{name}" for name in patterns]
        self.step("transform.apply_patterns to %kernel {", *body, f"}} : {HANDLE}")

    def clean_up(self) -> None:
        if self.rng.random() < 0.6:
            self.rewrite("canonicalization", "linalg.tiling_canonicalization")
        if self.rng.random() < 0.4:
            self.step(f"transform.apply_cse to %kernel : {HANDLE}")
        if self.rng.random() < 0.3:
            self.for_each(
                "interface {LoopLikeInterface}", f"transform.apply_licm to %op : {HANDLE}"
            )

    def choose_tiling(self, kind: str) -> list[str]:
        rng, rank = self.rng, 3 if kind == "matmul" else 2
        sizes = [rng.choice([2, 3, 4]), *rng.choices([0, 2, 3, 4], k=rank - 1)]
        parallel = sizes[: 1 if kind == "reduce" else 2]
        loops, parallel_loops = (sum(map(bool, each)) for each in (sizes, parallel))
        threads = rng.choice(["tile_sizes", "num_threads"])
        choices = [
            [apply(f"structured.tile_using_for %op tile_sizes {sizes}", 1 + loops)],
            [apply(f"structured.tile_using_forall %op {threads} {parallel}", 2)],
            [apply(f"structured.fuse %op tile_sizes {parallel}", 1 + parallel_loops)],
            [apply(f"structured.fuse %op tile_sizes {parallel} {{use_forall}}", 2)],
            [f"transform.structured.split %op after 2 {{dimension = 0}} : {HANDLE}"],
        ]
        if kind in ("matmul", "reduce"):
            last = [*[0] * (rank - 1), 2]
            choices += [
                [apply(f"structured.tile_reduction_using_for %op by tile_sizes = {last}", 4)],
                [apply(f"structured.tile_reduction_using_forall %op by num_threads = {last}", 4)],
            ]
        if kind == "matmul":
            choices += [[apply("structured.pack %op packed_sizes = [4, 2, 4]", 1)], self.padding()]
        return rng.choice(choices)

    def padding(self) -> list[str]:
        rng = self.rng
        copy = rng.choice(["none", "linalg.copy", "bufferization.materialize_in_destination"])
        options = (
            "{padding_values = [0 : i32, 0 : i32, 0 : i32], padding_dimensions = [0, 1, 2], "
            f'nofold_flags = {rng.choices([0, 1], k=3)}, copy_back_op = "{copy}"}}'
        )
        ops = [
            apply("structured.tile_using_for %op tile_sizes [3, 4, 4]", 4),
            apply(f"structured.pad %tiled#0 {options}", 3, "%padded"),
            apply(f"get_producer_of_operand %padded#0[{rng.randint(0, 1)}]", 1, "%pad"),
            apply(f"structured.hoist_pad %pad by {rng.randint(1, 2)} loops", 1, "%hoisted"),
        ]
        return ops[: rng.choice([2, 4])]

    def reshape_loop(self) -> None:
        loop = FOR_LOOP
        self.step(
            '%all = transform.structured.match ops {["scf.for"]} in %kernel',
            f": ({HANDLE}) -> {loop}",
            "%loop:2 = transform.split_handle %all {overflow_result = 1}",
            f": ({loop}) -> ({loop}, {loop})",
            self.rng.choice(
                [
                    f"%parts:2 = transform.loop.peel %loop#0 : ({loop}) -> ({HANDLE}, {HANDLE})",
                    f"transform.loop.unroll %loop#0 {{factor = 2}} : {loop}",
                ]
            ),
        )
        self.clean_up()

    def vectorize(self) -> None:
        rng = self.rng
        if rng.random() < 0.4:
            sizes = [MAX_EXTENT, MAX_EXTENT]
            masked = f"transform.structured.vectorize %op vector_sizes {sizes} : {HANDLE}"
            self.for_each('ops {["linalg.generic"]}', masked)
        else:
            option = rng.choice(["", "{vectorize_padding}"])
            self.step(
                apply(f"structured.vectorize_children_and_apply_patterns %kernel {option}", 1)
            )
        self.rewrite("vector.lower_masked_transfers")
        self.clean_up()
        if rng.random() < 0.5:
            self.rewrite("tensor.fold_tensor_subset_ops_into_vector_transfers")
        if rng.random() < 0.5:
            hoist = f"transform.loop.hoist_loop_invariant_subsets %op : {HANDLE}"
            self.for_each('ops {["scf.for"]}', hoist)
        self.clean_up()
