//===- Passes.td - The rewrites as passes ------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_PASSES_TD
#define HONE_PASSES_TD

include "mlir/Pass/PassBase.td"

// A rewrite that reads callees or edits globals cannot run on functions in
// parallel, so it is anchored on the module.
class Hone_ModulePass<string name, string what>
    : Pass<"hone-" # name, "::mlir::ModuleOp"> {
  let summary = what;
}

// `--hone-pipeline="alignment=128"` is short for `step-options={alignment=128}`.
class Hone_SequencePass<string name, string what>
    : Hone_ModulePass<name, what> {
  let options = [
    Option<"stepOptions", "step-options", "std::string", "",
           "Options of the transform ops, as name=value. They may also be "
           "given directly">
  ];
}

def PipelinePass : Hone_SequencePass<"pipeline",
    "Take tensor IR to buffer IR that frees what it allocates">;

def CpuPipelinePass : Hone_SequencePass<"cpu-pipeline",
    "Run the pipeline, and prepare its result for LLVM on a CPU">;

def StaticPipelinePass : Hone_SequencePass<"static-pipeline",
    "Take tensor IR to buffer IR whose callers provide all memory">;

def GpuPipelinePass : Hone_SequencePass<"gpu-pipeline",
    "Run the pipeline, and prepare its kernels for GPU mapping">;

def AssignMemorySpacesPass : Hone_ModulePass<"assign-memory-spaces",
    "Move the buffers of kernels to private or workgroup memory">;

def DistributeToThreadsPass : Hone_ModulePass<"distribute-to-threads",
    "Divide the copies and writes of a block among its threads">;

def InsertBarriersPass : Hone_ModulePass<"insert-barriers",
    "Order the conflicting accesses of the threads of a block">;

def MarkDistinctArgumentsPass : Hone_ModulePass<"mark-distinct-arguments",
    "Record which arguments of public functions do not overlap">;

def ConvertResultsToArgumentsPass
    : Hone_ModulePass<"convert-results-to-arguments",
                      "Let callers provide the buffers of results"> {
  let options = [
    ListOption<"donatedArguments", "donated-arguments", "int64_t",
               "The arguments that a result may overwrite">,
    Option<"entryPointsOnly", "entry-points-only", "bool", "false",
           "Leave private functions as they are">
  ];
}

def PrepareTensorsPass : Hone_ModulePass<"prepare-tensors",
    "Give destinations to the tensor ops that lack a model">;

def FoldDataMovementPass : Hone_ModulePass<"fold-data-movement",
    "Read transposed, broadcast and copied tensors in place">;

def EliminateEmptyTensorsPass : Hone_ModulePass<"eliminate-empty-tensors",
    "Compute each result where it will live">;

def BufferizePass : Hone_ModulePass<"bufferize",
    "Convert tensors to buffers, in place wherever that is safe"> {
  let options = [
    Option<"layout", "function-boundary-type-conversion",
           "::mlir::bufferization::LayoutMapOption",
           "::mlir::bufferization::LayoutMapOption::IdentityLayoutMap",
           "The layout of all signatures", [{::llvm::cl::values(
      clEnumValN(::mlir::bufferization::LayoutMapOption::IdentityLayoutMap,
                 "identity-layout-map", "Identity layouts"),
      clEnumValN(::mlir::bufferization::LayoutMapOption::FullyDynamicLayoutMap,
                 "fully-dynamic-layout-map", "Dynamic offsets and strides"),
      clEnumValN(::mlir::bufferization::LayoutMapOption::InferLayoutMap,
                 "infer-layout-map", "Results as they are computed"))}]>,
    Option<"bufferizeFunctionBoundaries", "bufferize-function-boundaries",
           "bool", "true", "Convert signatures and calls">,
    Option<"allowUnknownOps", "allow-unknown-ops", "bool", "false",
           "Let ops without a bufferization model keep their tensors">,
    Option<"allowReturnAllocsFromLoops", "allow-return-allocs-from-loops",
           "bool", "true", "Accepted; loops may always do so">,
    Option<"testAnalysisOnly", "test-analysis-only", "bool", "false",
           "Only mark each operand as in place or not">,
    Option<"useEncodingForMemorySpace", "use-encoding-for-memory-space", "bool",
           "false", "Take the encoding of a tensor as its memory space">,
    Option<"defaultMemorySpace", "default-memory-space", "unsigned", "0",
           "The memory space of a tensor for which the program names none">,
    Option<"useLinalgCopy", "use-linalg-copy", "bool", "false",
           "Copy with linalg.copy rather than memref.copy">,
    Option<"alignment", "buffer-alignment", "unsigned", "64",
           "Of allocations and constants, in bytes; 0 for none">,
  ];
}

def DropDeadLoopCyclesPass : Pass<"hone-drop-dead-loop-cycles"> {
  let summary = "Drop carried values that are unneeded, constant or repeated";
}

def MergeBlocksPass : Pass<"hone-merge-blocks"> {
  let summary = "Merge blocks that differ only in operands";
  let options = [
    Option<"maxNewArguments", "max-new-arguments", "unsigned", "8",
           "No block gains more arguments than this">,
    Option<"keepConstants", "keep-constants", "bool", "false",
           "No constant operand becomes an argument">,
    ListOption<"excludeOps", "exclude-ops", "std::string",
               "Blocks that hold an op of one of these names stay apart">,
  ];
}

def DropDeadBuffersPass : Hone_ModulePass<"drop-dead-buffers",
    "Erase buffers that nothing reads">;

def SwapLoopBuffersPass : Hone_ModulePass<"swap-loop-buffers",
    "Give a loop that yields a fresh buffer two that take turns">;

def HoistAllocationsPass : Hone_ModulePass<"hoist-allocations",
    "Move allocations out of sequential loops">;

def SinkAllocationsPass : Hone_ModulePass<"sink-allocations",
    "Allocate and fill a buffer just before its first use">;

def InsertDeallocsPass : Hone_ModulePass<"insert-deallocs",
    "Free each buffer after its last use">;

def SimplifyDeallocsPass : Hone_ModulePass<"simplify-deallocs",
    "Decide bufferization.dealloc ops at compile time">;

def LowerDeallocsPass : Hone_ModulePass<"lower-deallocs",
    "Lower bufferization.dealloc and bufferization.clone">;

def PlanMemoryPass : Hone_ModulePass<"plan-memory",
    "Pack temporaries into one arena per call graph"> {
  let options = [
    Option<"stackLimit", "stack-limit", "int64_t", "-1",
           "An arena of at most this many bytes goes on the stack">,
    Option<"asArgument", "as-argument", "bool", "false",
           "The same as storage=argument">,
    Option<"storage", "storage", "std::string", "",
           "heap, stack, argument, global or workgroup">,
    Option<"capacity", "capacity", "int64_t", "-1",
           "The most bytes that an arena may have; negative for no limit">,
    Option<"memorySpace", "memory-space", "std::string", "",
           "The only memory space to plan, as an attribute">,
  ];
}

def EliminateCopiesPass : Hone_ModulePass<"eliminate-copies",
    "Eliminate staging copies and forward stores">;

def PromoteToStackPass : Hone_ModulePass<"promote-to-stack",
    "Move small temporaries to the stack"> {
  let options = [
    Option<"maxBufferBytes", "max-buffer-bytes", "unsigned", "65536",
           "Larger buffers remain on the heap">,
    Option<"maxFrameBytes", "max-frame-bytes", "unsigned", "262144",
           "The most stack that a function and its callees may use">,
  ];
}

def AssumeDistinctBuffersPass : Hone_ModulePass<"assume-distinct-buffers",
    "Tell LLVM which buffers are distinct">;

def LowerCopiesPass : Hone_ModulePass<"lower-copies",
    "Lower copies without the runtime library">;

def ReportPass : Hone_ModulePass<"report",
    "Write an HTML page on buffer lifetimes, copies and checks"> {
  let description = [{
    Describes the IR at its place in the pipeline, with the reasons that the
    Hone passes and transform ops before it gave.
  }];
  let options = [
    Option<"file", "file", "std::string", "\"hone-report.html\"",
           "The page to write">,
  ];
}

#endif // HONE_PASSES_TD
