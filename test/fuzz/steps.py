"""Which ops a program goes through, and on which targets."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

REGION_OPS = ("scf.for", "scf.while", "scf.if", "scf.forall", "scf.execute_region", "affine.for")
MEMORY_OPS = (
    "drop_dead_buffers",
    "sink_allocations",
    "hoist_allocations",
    "swap_loop_buffers",
    "plan_memory",
    "eliminate_copies",
)
CPU_OPS = ("promote_to_stack", "assume_distinct_buffers", "lower_copies")
# For each op, the payload ops other than functions that it is aimed at.
TARGET_NAMES = {
    "drop_dead_loop_cycles": REGION_OPS,
    "merge_blocks": ("scf.execute_region", "scf.for"),
    "fold_data_movement": (*REGION_OPS, "linalg.generic", "linalg.transpose", "linalg.broadcast"),
    "prepare_tensors": REGION_OPS,
    "convert_results_to_arguments": ("func.func",),
    "eliminate_empty_tensors": (*REGION_OPS, "tensor.empty", "tensor.insert_slice"),
    "bufferize": (*REGION_OPS, "linalg.generic", "linalg.fill", "tensor.insert_slice"),
    "insert_deallocs": REGION_OPS,
    "simplify_deallocs": (*REGION_OPS, "bufferization.dealloc"),
    "lower_deallocs": ("bufferization.dealloc",),
    **dict.fromkeys(MEMORY_OPS, REGION_OPS),
    "eliminate_copies": (*REGION_OPS, "memref.copy", "linalg.copy"),
    "promote_to_stack": (*REGION_OPS, "memref.alloc"),
    "assume_distinct_buffers": ("func.func",),
    "lower_copies": (*REGION_OPS, "memref.copy"),
}
CONTROL_OPS = ("drop_dead_loop_cycles", "merge_blocks")
TENSOR_OPS = ("fold_data_movement", "prepare_tensors", "eliminate_empty_tensors", "bufferize")
ABI_OPS = ("convert_results_to_arguments",)
BUFFER_OPS = ("insert_deallocs", "simplify_deallocs", "lower_deallocs", *MEMORY_OPS, *CPU_OPS)
PIPELINES = ("@hone_pipeline", "@hone_cpu_pipeline", "@hone_static_pipeline")
# These change signatures, and so also calls outside their target.
STEPS_THAT_CHANGE_THE_ABI = (*ABI_OPS, "@hone_static_pipeline")
ALL_OPS = (*TARGET_NAMES, *PIPELINES)
# A wrong assumption of these steps changes the output only once LLVM optimizes.
STEPS_WITH_ASSUMPTIONS = ("assume_distinct_buffers", "@hone_cpu_pipeline")
OPTIONS = {
    "convert_results_to_arguments": (
        "",
        "",
        " {entry_points_only}",
        " {donated_arguments = [3]}",
        " {donated_arguments = [4, 3]}",
    ),
    "merge_blocks": ("", "", " {max_new_arguments = 1}", " {keep_constants}"),
    "plan_memory": (
        "",
        "",
        ' {storage = "stack", capacity = 1048576}',
        ' {storage = "global"}',
        ' {storage = "argument"}',
        ' {storage = "workgroup"}',
        " {stack_limit = 64}",
        " {capacity = 256}",
        " {memory_space = 0}",
    ),
    "promote_to_stack": ("", "", " {max_buffer_bytes = 16}", " {max_frame_bytes = 128}"),
}


@dataclass(frozen=True)
class Step:
    op: str
    # Picks the targets. Without it, the step applies to the module and must succeed.
    target_seed: int | None = None

    @property
    def name(self) -> str:
        return self.op.split()[0]

    @property
    def keeps_abi(self) -> bool:
        return self.name not in STEPS_THAT_CHANGE_THE_ABI and '"argument"' not in self.op


@dataclass(frozen=True)
class PrintedOp:
    name: str
    lines: range


def choose_steps(level: str, seed: int, ops: Sequence[str]) -> list[Step]:
    """Some of `ops`, with the steps that it takes for the result to run without leaks."""
    rng = random.Random(f"steps {seed}")

    def sample_steps(names: Sequence[str]) -> list[Step]:
        names = [name for name in names if name in ops]
        chosen = rng.choices(names, k=rng.choice((0, 1, 1, 1, 2, 3))) if names else []
        return [
            Step(name + rng.choice(OPTIONS.get(name, ("",))), rng.getrandbits(32))
            for name in chosen
        ]

    pipelines = [name for name in PIPELINES if name in ops]
    if rng.random() < 0.35 and pipelines:
        before = sample_steps(CONTROL_OPS + ABI_OPS * 2) if rng.random() < 0.3 else []
        after = sample_steps(CONTROL_OPS + MEMORY_OPS + CPU_OPS)[:1]
        return [*before, Step(rng.choice(pipelines)), *after]
    steps = (
        [*sample_steps(CONTROL_OPS + ABI_OPS + TENSOR_OPS * 2), Step("bufferize")]
        if level == "tensor"
        else []
    )
    steps += sample_steps(CONTROL_OPS * (4 if level == "cfg" else 1) + BUFFER_OPS + ABI_OPS)
    after = sample_steps((*CONTROL_OPS, "eliminate_copies", *CPU_OPS))[: rng.randint(0, 1)]
    return [*steps, Step("@hone_deallocate"), *after]


def parse_printed_ops(text: str) -> list[PrintedOp]:
    """The ops in text that mlir-opt printed, in post-order, as matching finds them."""
    ops: list[PrintedOp] = []
    open_ops: list[tuple[int, str, int]] = []
    lines = text.splitlines()
    for number, line in enumerate(lines):
        found = re.match(r"( *)(?:%[^=]* = )?([a-z]\w*\.[\w.]+|call|return|module)\b|( *)\S", line)
        if not found:
            continue
        indent = len(found[1] if found[2] else found[3])
        # Labels and braces belong to the op at their own level.
        while open_ops and open_ops[-1][0] >= indent + (not found[2]):
            level, name, start = open_ops.pop()
            if name == "scf.index_switch":
                # The default region comes first, but is printed last.
                default = lines.index(" " * level + "default {", start)
                ops.sort(key=lambda op: start < op.lines.start < default)
            ops.append(PrintedOp(name, range(start, number)))
        if found[2]:
            open_ops.append((indent, found[2], number))
    return ops


def choose_targets(step: Step, ops: Sequence[PrintedOp]) -> list[PrintedOp] | None:
    """None stands for the module. Targets may repeat, nest, or be missing altogether."""
    rng = random.Random(step.target_seed)
    style = rng.random()
    if step.target_seed is None or style < 0.5:
        return None
    names = ("func.func",) if style < 0.7 else TARGET_NAMES[step.name]
    candidates = [op for op in ops if op.name in names]
    return rng.choices(candidates, k=rng.randint(1, 3)) if candidates else []
