//===- RewritePasses.cpp - The rewrites as passes -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/BuiltinSequences.h"
#include "Transforms/Utils/RunRewrite.h"
#include "hone/Passes.h"
#include "hone/Registration.h"
#include "hone/Transforms/Allocations.h"
#include "hone/Transforms/Bufferize.h"
#include "hone/Transforms/ConvertResults.h"
#include "hone/Transforms/Copies.h"
#include "hone/Transforms/Deallocation.h"
#include "hone/Transforms/Devices.h"
#include "hone/Transforms/DropDeadLoopCycles.h"
#include "hone/Transforms/EliminateEmptyTensors.h"
#include "hone/Transforms/FoldDataMovement.h"
#include "hone/Transforms/MergeBlocks.h"
#include "hone/Transforms/PrepareTensors.h"
#include "mlir/AsmParser/AsmParser.h"

namespace mlir::hone {
#define GEN_PASS_DEF_ASSIGNMEMORYSPACESPASS
#define GEN_PASS_DEF_ASSUMEDISTINCTBUFFERSPASS
#define GEN_PASS_DEF_BUFFERIZEPASS
#define GEN_PASS_DEF_CONVERTRESULTSTOARGUMENTSPASS
#define GEN_PASS_DEF_CPUPIPELINEPASS
#define GEN_PASS_DEF_DISTRIBUTETOTHREADSPASS
#define GEN_PASS_DEF_DROPDEADBUFFERSPASS
#define GEN_PASS_DEF_DROPDEADLOOPCYCLESPASS
#define GEN_PASS_DEF_ELIMINATECOPIESPASS
#define GEN_PASS_DEF_ELIMINATEEMPTYTENSORSPASS
#define GEN_PASS_DEF_FOLDDATAMOVEMENTPASS
#define GEN_PASS_DEF_GPUPIPELINEPASS
#define GEN_PASS_DEF_HOISTALLOCATIONSPASS
#define GEN_PASS_DEF_INSERTBARRIERSPASS
#define GEN_PASS_DEF_INSERTDEALLOCSPASS
#define GEN_PASS_DEF_LOWERCOPIESPASS
#define GEN_PASS_DEF_LOWERDEALLOCSPASS
#define GEN_PASS_DEF_MARKDISTINCTARGUMENTSPASS
#define GEN_PASS_DEF_MERGEBLOCKSPASS
#define GEN_PASS_DEF_PIPELINEPASS
#define GEN_PASS_DEF_PLANMEMORYPASS
#define GEN_PASS_DEF_PREPARETENSORSPASS
#define GEN_PASS_DEF_PROMOTETOSTACKPASS
#define GEN_PASS_DEF_SIMPLIFYDEALLOCSPASS
#define GEN_PASS_DEF_SINKALLOCATIONSPASS
#define GEN_PASS_DEF_STATICPIPELINEPASS
#define GEN_PASS_DEF_SWAPLOOPBUFFERSPASS
#include "hone/Passes.h.inc"
} // namespace mlir::hone

using namespace mlir;
using namespace mlir::hone;

namespace {
/// Runs `Derived::rewrite` on the op of the pass.
template <typename Derived, template <typename> class Generated>
struct RewritePass : Generated<Derived> {
  using Generated<Derived>::Generated;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerPayloadDialects(registry);
  }

  void runOnOperation() override {
    // Remarks name a rewrite as its transform op does.
    std::string name = this->getArgument().drop_front(strlen("hone-")).str();
    llvm::replace(name, '-', '_');
    MLIRContext *context = &this->getContext();
    Report report(context, StringAttr::get(context, name));
    Rewriter rewriter(context);
    Operation *root = this->getOperation();
    if (succeeded(runRewrite(
            rewriter, root, report,
            [&](Rewriter &rewriter, const Targets &targets, Report &report) {
              return static_cast<Derived *>(this)->rewrite(rewriter, targets,
                                                           report);
            })))
      return;
    if (std::optional<Diagnostic> error = report.getError(root->getLoc()))
      context->getDiagEngine().emit(std::move(*error));
    this->signalPassFailure();
  }
};

// The pass of a rewrite without options, whose list of ops it discards.
#define DEFINE_PASS(Name, function)                                            \
  struct Name : RewritePass<Name, hone::impl::Name##Base> {                    \
    static LogicalResult rewrite(Rewriter &rewriter, const Targets &targets,   \
                                 Report &report) {                             \
      SmallVector<Operation *> resultOps;                                      \
      return function(rewriter, targets, report, resultOps);                   \
    }                                                                          \
  }
DEFINE_PASS(DropDeadBuffersPass, dropDeadBuffers);
DEFINE_PASS(EliminateEmptyTensorsPass, eliminateEmptyTensors);
DEFINE_PASS(EliminateCopiesPass, eliminateCopies);
DEFINE_PASS(HoistAllocationsPass, hoistAllocations);
DEFINE_PASS(InsertBarriersPass, insertBarriers);
DEFINE_PASS(InsertDeallocsPass, insertDeallocs);
DEFINE_PASS(LowerDeallocsPass, lowerDeallocs);
DEFINE_PASS(SimplifyDeallocsPass, simplifyDeallocs);
DEFINE_PASS(SinkAllocationsPass, sinkAllocations);
DEFINE_PASS(SwapLoopBuffersPass, swapLoopBuffers);

struct PrepareTensorsPass
    : RewritePass<PrepareTensorsPass, hone::impl::PrepareTensorsPassBase> {
  static constexpr auto rewrite = prepareTensors;
};

struct FoldDataMovementPass
    : RewritePass<FoldDataMovementPass, hone::impl::FoldDataMovementPassBase> {
  static constexpr auto rewrite = foldDataMovement;
};

struct LowerCopiesPass
    : RewritePass<LowerCopiesPass, hone::impl::LowerCopiesPassBase> {
  static constexpr auto rewrite = lowerCopies;
};

struct AssumeDistinctBuffersPass
    : RewritePass<AssumeDistinctBuffersPass,
                  hone::impl::AssumeDistinctBuffersPassBase> {
  static constexpr auto rewrite = assumeDistinctBuffers;
};

struct AssignMemorySpacesPass
    : RewritePass<AssignMemorySpacesPass,
                  hone::impl::AssignMemorySpacesPassBase> {
  static constexpr auto rewrite = assignMemorySpaces;
};

struct MarkDistinctArgumentsPass
    : RewritePass<MarkDistinctArgumentsPass,
                  hone::impl::MarkDistinctArgumentsPassBase> {
  static constexpr auto rewrite = markDistinctArguments;
};

struct DistributeToThreadsPass
    : RewritePass<DistributeToThreadsPass,
                  hone::impl::DistributeToThreadsPassBase> {
  static LogicalResult rewrite(Rewriter &rewriter, const Targets &targets,
                               Report &report) {
    SmallVector<Operation *> loops;
    return distributeToThreads(rewriter, targets, {}, report, loops);
  }
};

struct PromoteToStackPass
    : RewritePass<PromoteToStackPass, hone::impl::PromoteToStackPassBase> {
  using RewritePass::RewritePass;

  LogicalResult rewrite(Rewriter &rewriter, const Targets &targets,
                        Report &report) {
    SmallVector<Operation *> allocas;
    return promoteToStack(rewriter, targets, {maxBufferBytes, maxFrameBytes},
                          report, allocas);
  }
};

struct ConvertResultsToArgumentsPass
    : RewritePass<ConvertResultsToArgumentsPass,
                  hone::impl::ConvertResultsToArgumentsPassBase> {
  using RewritePass::RewritePass;

  LogicalResult rewrite(Rewriter &rewriter, const Targets &targets,
                        Report &report) {
    return convertResultsToArguments(
        rewriter, targets, {llvm::to_vector(donatedArguments), entryPointsOnly},
        report);
  }
};

struct BufferizePass
    : RewritePass<BufferizePass, hone::impl::BufferizePassBase> {
  using RewritePass::RewritePass;

  LogicalResult rewrite(Rewriter &rewriter, const Targets &targets,
                        Report &report) {
    if (alignment && !llvm::isPowerOf2_32(alignment))
      return emitError(getOperation().getLoc(),
                       "expected buffer-alignment to be 0 or a power of two");
    BufferizeOptions options;
    if (layout.hasValue() ||
        layout != bufferization::LayoutMapOption::IdentityLayoutMap)
      options.layout = layout.getValue();
    options.bufferizeFunctionBoundaries =
        bufferizeFunctionBoundaries.getValue();
    options.allowUnknownOps = allowUnknownOps;
    options.testAnalysisOnly = testAnalysisOnly;
    options.useLinalgCopy = useLinalgCopy;
    options.useEncodingForMemorySpace = useEncodingForMemorySpace;
    if (defaultMemorySpace)
      options.defaultMemorySpace =
          rewriter.getI64IntegerAttr(defaultMemorySpace);
    options.alignment = alignment;
    BufferizeResult created;
    return bufferize(rewriter, targets, options, report, created);
  }
};

struct DropDeadLoopCyclesPass
    : RewritePass<DropDeadLoopCyclesPass,
                  hone::impl::DropDeadLoopCyclesPassBase> {
  static LogicalResult rewrite(Rewriter &rewriter, const Targets &targets,
                               Report &report) {
    return dropDeadLoopCycles(rewriter, targets, {}, report);
  }
};

struct MergeBlocksPass
    : RewritePass<MergeBlocksPass, hone::impl::MergeBlocksPassBase> {
  using RewritePass::RewritePass;

  LogicalResult rewrite(Rewriter &rewriter, const Targets &targets,
                        Report &report) {
    MergeBlocksOptions options;
    options.maxNewArguments = std::min<unsigned>(maxNewArguments, INT32_MAX);
    options.keepConstants = keepConstants;
    if (!excludeOps.empty())
      options.isExcludedOp = [&](Operation *op) {
        return llvm::is_contained(excludeOps, op->getName().getStringRef());
      };
    return mergeBlocks(rewriter, targets, options, report);
  }
};

struct PlanMemoryPass
    : RewritePass<PlanMemoryPass, hone::impl::PlanMemoryPassBase> {
  using RewritePass::RewritePass;

  LogicalResult rewrite(Rewriter &rewriter, const Targets &targets,
                        Report &report) {
    auto emitError = [&] { return mlir::emitError(getOperation()->getLoc()); };
    FailureOr<ArenaStorage> parsed =
        parseArenaStorage(storage, asArgument, emitError);
    if (failed(parsed))
      return failure();
    PlanMemoryOptions options;
    options.storage = *parsed;
    options.stackLimit = stackLimit;
    if (capacity >= 0)
      options.capacity = capacity;
    if (!memorySpace.empty()) {
      options.memorySpace = parseAttribute(memorySpace, &getContext());
      if (!options.memorySpace)
        return emitError() << "expected an attribute for 'memory-space', got '"
                           << memorySpace << "'";
    }
    SmallVector<Operation *> arenas;
    return planMemory(rewriter, targets, options, report, arenas);
  }
};

/// Runs the built-in sequence that is named like the pass.
template <typename Derived, template <typename> class Generated>
struct SequencePass : Generated<Derived> {
  using Generated<Derived>::Generated;

  LogicalResult initializeOptions(
      StringRef options,
      function_ref<LogicalResult(const Twine &)> errorHandler) override {
    if (options.trim().empty() || options.ltrim().starts_with("step-options="))
      return Pass::initializeOptions(options, errorHandler);
    this->stepOptions = options.str();
    return success();
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    registerExtension(registry);
  }

  void runOnOperation() override {
    std::string name = this->getArgument().str();
    llvm::replace(name, '-', '_');
    if (failed(applyBuiltinSequence(name, this->stepOptions,
                                    this->getOperation())))
      this->signalPassFailure();
  }
};

struct PipelinePass : SequencePass<PipelinePass, hone::impl::PipelinePassBase> {
  using SequencePass::SequencePass;
};

struct CpuPipelinePass
    : SequencePass<CpuPipelinePass, hone::impl::CpuPipelinePassBase> {
  using SequencePass::SequencePass;
};

struct GpuPipelinePass
    : SequencePass<GpuPipelinePass, hone::impl::GpuPipelinePassBase> {
  using SequencePass::SequencePass;
};

struct StaticPipelinePass
    : SequencePass<StaticPipelinePass, hone::impl::StaticPipelinePassBase> {
  using SequencePass::SequencePass;
};

} // namespace
