"""Checks that each rewrite's pass gives what its transform op gives, on IR that it changes."""

import re
import subprocess

from toolchain import ROOT, apply_steps, run_mlir_opt, strip_scripts

# A test file, the op with its options, and the options of the pass.
CASES = [
    ("PrepareTensors/elementwise", "prepare_tensors", ""),
    ("EliminateEmptyTensors/concat", "eliminate_empty_tensors", ""),
    ("EliminateEmptyTensors/concat", "bufferize", ""),
    (
        "EliminateEmptyTensors/concat",
        'bufferize {memcpy_op = "linalg.copy", alignment = 16}',
        "use-linalg-copy buffer-alignment=16",
    ),
    (
        "EliminateEmptyTensors/concat",
        "bufferize {function_boundary_type_conversion = 2 : i32}",
        "function-boundary-type-conversion=fully-dynamic-layout-map",
    ),
    (
        "EliminateEmptyTensors/concat",
        "bufferize {bufferize_function_boundaries = false}",
        "bufferize-function-boundaries=false",
    ),
    ("EliminateEmptyTensors/concat", "bufferize {test_analysis_only = true}", "test-analysis-only"),
    ("PrepareTensors/elementwise", "bufferize {allow_unknown_ops = true}", "allow-unknown-ops"),
    ("DropDeadLoopCycles/for-dead-product", "drop_dead_loop_cycles", ""),
    ("MergeBlocks/options", "merge_blocks", ""),
    ("MergeBlocks/options", "merge_blocks {keep_constants}", "keep-constants"),
    (
        "MergeBlocks/options",
        'merge_blocks {exclude_ops = ["vector.print"]}',
        "exclude-ops=vector.print",
    ),
    ("MergeBlocks/options", "merge_blocks {max_new_arguments = 0}", "max-new-arguments=0"),
    ("Allocations/drop-dead-buffers-target-scope", "drop_dead_buffers", ""),
    ("Allocations/swap-loop-buffers-target-scope", "swap_loop_buffers", ""),
    ("Allocations/hoist-allocations-target-scope", "hoist_allocations", ""),
    ("Allocations/sink-allocations-target-scope", "sink_allocations", ""),
    ("PlanMemory/target-scope", "plan_memory", ""),
    ("PlanMemory/target-scope", "plan_memory {stack_limit = 4096}", "stack-limit=4096"),
    ("PlanMemory/target-scope", "plan_memory {as_argument}", "as-argument"),
    (
        "PlanMemory/target-scope",
        'plan_memory {storage = "global", capacity = 32, memory_space = 0}',
        "storage=global capacity=32 memory-space=0",
    ),
    ("Deallocation/insert-deallocs-target-scope", "insert_deallocs", ""),
    ("Deallocation/simplify-deallocs-target-scope", "simplify_deallocs", ""),
    ("Deallocation/lower-deallocs-target-scope", "lower_deallocs", ""),
    ("FoldDataMovement/target-scope", "fold_data_movement", ""),
    ("EliminateCopies/target-scope", "eliminate_copies", ""),
    ("PromoteToStack/million-iterations", "promote_to_stack", ""),
    (
        "PromoteToStack/frame-limit",
        "promote_to_stack {max_buffer_bytes = 512}",
        "max-buffer-bytes=512",
    ),
    (
        "PromoteToStack/frame-limit",
        "promote_to_stack {max_frame_bytes = 1024}",
        "max-frame-bytes=1024",
    ),
    ("AssumeDistinctBuffers/target-scope", "assume_distinct_buffers", ""),
    ("LowerCopies/target-scope", "lower_copies", ""),
    ("../Devices/handles", "assign_memory_spaces", ""),
    ("../Devices/handles", "distribute_to_threads", ""),
    ("../Devices/barrier-positions", "insert_barriers", ""),
    ("ConvertResults/donation", "mark_distinct_arguments", ""),
    ("ConvertResults/donation", "convert_results_to_arguments", ""),
    (
        "ConvertResults/donation",
        "convert_results_to_arguments {donated_arguments = [0]}",
        "donated-arguments=0",
    ),
]

for file, step, options in CASES:
    text = (ROOT / f"test/Transforms/{file}.mlir").read_text()
    source = run_mlir_opt(strip_scripts(run_mlir_opt(text)))
    flag = f"--hone-{step.split()[0].replace('_', '-')}={options}"
    result = subprocess.check_output(["hone-opt", flag], input=source, text=True)
    default = subprocess.run(
        ["hone-opt", flag.split("=")[0]], input=source, text=True, capture_output=True
    )
    assert result != (default.stdout if options else source), f"{flag} has no effect on {file}"
    assert result == apply_steps(source, [step]), f"{flag} differs from {step}"

# move_definitions needs handles to values, so it has no pass.
definitions = "".join(path.read_text() for path in ROOT.glob("include/hone/TransformOps/*.td"))
rewrites = set(re.findall(r'Hone_\w*RewriteOp<"(\w+)', definitions)) - {"move_definitions"}
assert rewrites == {step.split()[0] for _, step, _ in CASES}
print(len(rewrites), "passes match their ops")
