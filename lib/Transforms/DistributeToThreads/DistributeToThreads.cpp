//===- DistributeToThreads.cpp - Writes of a block, by thread -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Device/Mapping.h"
#include "Analysis/Device/ThreadAccesses.h"
#include "Interfaces/Corrections.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "Transforms/Utils/KernelUtils.h"
#include "hone/Transforms/Devices.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/Interfaces/MaskingOpInterface.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
/// An op to put into a new mapped loop, or a warp-mapped loop whose whole body
/// goes into one.
struct Distribution {
  Operation *op;
  /// The most threads to use.
  int64_t threadCount;
  bool isInWarp;
};

class DistributionPlanner {
public:
  DistributionPlanner(Operation *kernel,
                      const DistributeToThreadsOptions &options,
                      SmallVectorImpl<Distribution> &plan, Report &report)
      : accesses(kernel), options(options), plan(plan), report(report) {}

  LogicalResult run();

private:
  /// What an op and the ops in it do.
  struct Summary {
    bool writesShared = false;
    /// It must stay where all threads run it, or has an op that they can
    /// divide.
    bool needsAllThreads = false;
  };

  FailureOr<Summary> visitRegions(Operation *op, int64_t threadCount,
                                  bool isInWarp);
  FailureOr<Summary> visit(Operation *op, int64_t threadCount, bool isInWarp);

  ThreadAccesses accesses;
  TransitiveEffects effects;
  const DistributeToThreadsOptions &options;
  SmallVectorImpl<Distribution> &plan;
  Report &report;
};
} // namespace

FailureOr<DistributionPlanner::Summary>
DistributionPlanner::visitRegions(Operation *op, int64_t threadCount,
                                  bool isInWarp) {
  Summary summary;
  for (Region &region : op->getRegions())
    for (Operation &child : region.getOps()) {
      FailureOr<Summary> nested = visit(&child, threadCount, isInWarp);
      if (failed(nested))
        return failure();
      summary.writesShared |= nested->writesShared;
      summary.needsAllThreads |= nested->needsAllThreads;
    }
  return summary;
}

FailureOr<DistributionPlanner::Summary>
DistributionPlanner::visit(Operation *op, int64_t threadCount, bool isInWarp) {
  constexpr Summary kStays{.needsAllThreads = true};
  MappingLevel level = getMappingLevel(op);
  if (level == MappingLevel::Thread)
    return kStays;
  bool isLeaf = !op->getNumRegions() || isa<linalg::LinalgOp>(op) ||
                isa<vector::MaskingOpInterface>(op) ||
                !getMemoryAccesses(op).empty();
  if (!isLeaf) {
    auto loop = level == MappingLevel::Warp ? cast<scf::ForallOp>(op) : nullptr;
    size_t plannedCount = plan.size();
    FailureOr<Summary> summary = visitRegions(
        op, loop ? options.warpSize : threadCount, isInWarp || loop);
    if (failed(summary))
      return failure();
    // Lanes do not tell the warps of a warpgroup apart.
    if (loop && plan.size() > plannedCount &&
        getThreadsPerIteration(loop, options.warpSize) != options.warpSize)
      return report.emitSilenceableError(
          plan.back().op, "all threads of a warpgroup would repeat this write; "
                          "put it into a thread-mapped loop of its own");
    summary->needsAllThreads |= getMappingLevel(op) == MappingLevel::Block ||
                                accesses.uniformity.hasDivergentControl(op);
    // One thread runs all of it, which needs no barrier inside.
    if (summary->writesShared && !summary->needsAllThreads &&
        !op->getNumResults()) {
      plan.resize(plannedCount);
      plan.push_back({op, 1, isInWarp || loop});
    }
    return loop ? kStays : *summary;
  }

  bool writesShared = false, writesPrivate = false;
  SmallVector<ThreadAccess *> found;
  op->walk([&](Operation *nested) { accesses.collect(nested, found); });
  for (ThreadAccess *access : found) {
    if (access->isWrite && access->memref &&
        accesses.memory.isPrivate(access->memref))
      writesPrivate = true;
    // An op that gives a result and names no buffer is taken for a computation.
    else if (access->isWrite)
      writesShared |= access->memref || !op->getNumResults();
  }
  if (effects.mayRunConvergentOp(op) || isAsynchronous(op) ||
      hasProperty(op, OpProperty::Waits) || hasMappedLoops(op) ||
      isa<memref::DeallocOp>(op) || accesses.uniformity.isThreadSpecific(op) ||
      (writesPrivate && !writesShared))
    return kStays;
  if (!writesShared)
    return Summary{.needsAllThreads =
                       llvm::any_of(op->getResults(), isHeapAllocation)};
  if (writesPrivate || !op->use_empty() ||
      op->hasTrait<OpTrait::IsTerminator>())
    return report.emitSilenceableError(
        op, "all threads would repeat this write, and each needs its result or "
            "its write to private memory; put it into a thread-mapped loop");
  bool isDivided = isDistributable(op);
  plan.push_back({op, isDivided ? threadCount : 1, isInWarp});
  return Summary{.writesShared = true, .needsAllThreads = isDivided};
}

LogicalResult DistributionPlanner::run() {
  Operation *kernel = accesses.memory.getKernel();
  if (!accesses.memory.usesMappedLoops())
    return success();
  // The mapping accepts no block with fewer threads than this.
  int64_t threadCount = 1;
  kernel->walk([&](scf::ForallOp loop) {
    if (isMappedWithinBlock(loop))
      threadCount = std::max(
          threadCount, getIterationCount(loop).value_or(1) *
                           getThreadsPerIteration(loop, options.warpSize));
  });
  return visitRegions(kernel, options.threadCount.value_or(threadCount),
                      /*isInWarp=*/false);
}

/// Creates a loop whose last dimension is mapped to consecutive threads, and
/// sets the insertion point in it.
static scf::ForallOp createMappedLoop(Rewriter &rewriter, Location loc,
                                      ArrayRef<int64_t> counts, bool isInWarp) {
  MLIRContext *context = rewriter.getContext();
  SmallVector<Attribute> mapping;
  for (size_t index : llvm::reverse(llvm::seq(counts.size()))) {
    auto id = gpu::MappingId(size_t(gpu::MappingId::LinearDim0) + index);
    mapping.push_back(isInWarp
                          ? Attribute(gpu::GPULaneMappingAttr::get(context, id))
                          : gpu::GPUThreadMappingAttr::get(context, id));
  }
  auto loop = scf::ForallOp::create(
      rewriter, loc, getAsIndexOpFoldResult(context, counts), ValueRange(),
      rewriter.getArrayAttr(mapping));
  rewriter.setInsertionPoint(loop.getTerminator());
  return loop;
}

/// For each dimension that threads divide, their number in it. Inner dimensions
/// come first, so that the accesses of a warp coalesce.
static SmallVector<std::pair<unsigned, int64_t>>
chooseThreadGrid(Operation *op, const Distribution &distribution,
                 int64_t warpSize) {
  constexpr size_t kMaxLinearMappings = 10;
  SmallVector<std::pair<unsigned, int64_t>> grid;
  SmallVector<unsigned> dims = getDistributableDims(op);
  if (dims.empty())
    return grid;
  SmallVector<int64_t> sizes = cast<linalg::LinalgOp>(op).getStaticLoopRanges();
  int64_t remaining = distribution.threadCount;
  for (unsigned dim : llvm::reverse(dims)) {
    int64_t count =
        std::min(remaining, ShapedType::isStatic(sizes[dim]) ? sizes[dim]
                            : dim == dims.front()            ? remaining
                                                             : warpSize);
    if (count <= 1 || grid.size() == kMaxLinearMappings)
      continue;
    grid.insert(grid.begin(), {dim, count});
    remaining /= count;
  }
  return grid;
}

/// Makes `op` work on the indices `first, first + step, ...` of each of its
/// dimensions in `steps`.
static void sliceOperands(
    Rewriter &rewriter, linalg::LinalgOp op,
    const llvm::SmallDenseMap<unsigned, std::pair<Value, int64_t>> &steps) {
  Location loc = op.getLoc();
  AffineExpr index, first;
  bindDims(rewriter.getContext(), index, first);
  for (OpOperand &operand : op->getOpOperands()) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    if (!type || !op.getMatchingIndexingMap(&operand).getNumResults())
      continue;
    SmallVector<OpFoldResult> offsets(type.getRank(), rewriter.getIndexAttr(0)),
        strides(type.getRank(), rewriter.getIndexAttr(1)),
        sizes = getBufferSizes(rewriter, loc, operand.get());
    bool isSliced = false;
    for (auto [position, expression] :
         llvm::enumerate(op.getMatchingIndexingMap(&operand).getResults())) {
      auto dim = dyn_cast<AffineDimExpr>(expression);
      if (!dim || !steps.contains(dim.getPosition()))
        continue;
      auto [start, step] = steps.at(dim.getPosition());
      isSliced = true;
      offsets[position] = start;
      strides[position] = rewriter.getIndexAttr(step);
      int64_t size = type.getDimSize(position);
      sizes[position] =
          ShapedType::isStatic(size) && size % step == 0
              ? rewriter.getIndexAttr(size / step)
              : affine::makeComposedFoldedAffineApply(
                    rewriter, loc, (index - first + step - 1).floorDiv(step),
                    {sizes[position], start});
    }
    if (isSliced)
      rewriter.modifyOpInPlace(op, [&] {
        operand.set(memref::SubViewOp::create(rewriter, loc, operand.get(),
                                              offsets, sizes, strides));
      });
  }
  SmallVector<linalg::IndexOp> reads;
  op->walk([&](linalg::IndexOp read) { reads.push_back(read); });
  for (linalg::IndexOp read : reads) {
    if (!steps.contains(read.getDim()))
      continue;
    auto [start, step] = steps.at(read.getDim());
    OpBuilder::InsertionGuard guard(rewriter);
    rewriter.setInsertionPointAfter(read);
    auto global = affine::AffineApplyOp::create(
        rewriter, loc, AffineMap::get(2, 0, index * step + first),
        ValueRange{read, start});
    rewriter.replaceAllUsesExcept(read, global, global);
  }
}

/// Replaces `copy` by a `linalg.copy`. MLIR lowers the other to a call of its
/// runtime library, which a kernel cannot make.
static Operation *convertCopy(Rewriter &rewriter, memref::CopyOp copy) {
  rewriter.setInsertionPoint(copy);
  Operation *converted = linalg::CopyOp::create(
      rewriter, copy.getLoc(), copy.getSource(), copy.getTarget());
  for (NamedAttribute attribute : copy->getDiscardableAttrs())
    converted->setDiscardableAttr(attribute.getName(), attribute.getValue());
  rewriter.remapHandles(copy.getOperation(), converted);
  rewriter.eraseOp(copy);
  return converted;
}

/// Moves the reads just before the single-thread `loop` into it, with the ops
/// that lead from them to it, if nothing else uses them. They then need no
/// barrier before its write.
static void sinkReads(Rewriter &rewriter, scf::ForallOp loop) {
  constexpr unsigned kMaxInspectedOps = 64;
  Operation *op = loop->getPrevNode();
  for (unsigned count = 0; op && count < kMaxInspectedOps; ++count) {
    Operation *current = std::exchange(op, op->getPrevNode());
    if (current->getNumRegions() || isConvergent(current) ||
        isAsynchronous(current) ||
        !llvm::all_of(getMemoryAccesses(current), [](MemoryAccess access) {
          return access.kind == MemoryAccess::Read && access.value;
        }))
      return;
    if (!current->use_empty() &&
        llvm::none_of(current->getResults(), isBuffer) &&
        llvm::all_of(current->getUsers(),
                     [&](Operation *user) { return loop->isAncestor(user); }))
      rewriter.moveOpBefore(current, &loop.getBody()->front());
  }
}

static scf::ForallOp applyDistribution(Rewriter &rewriter,
                                       const Distribution &distribution,
                                       int64_t warpSize) {
  Operation *op = distribution.op;
  if (getMappingLevel(op) == MappingLevel::Warp) {
    Block &body = op->getRegion(0).front();
    rewriter.setInsertionPoint(body.getTerminator());
    scf::ForallOp loop = createMappedLoop(rewriter, op->getLoc(), 1, true);
    while (&body.front() != loop)
      rewriter.moveOpBefore(&body.front(), loop.getTerminator());
    return loop;
  }
  auto grid = chooseThreadGrid(op, distribution, warpSize);
  SmallVector<int64_t> counts(llvm::make_second_range(grid));
  if (counts.empty())
    counts.push_back(1);
  rewriter.setInsertionPoint(op);
  scf::ForallOp loop =
      createMappedLoop(rewriter, op->getLoc(), counts, distribution.isInWarp);
  llvm::SmallDenseMap<unsigned, std::pair<Value, int64_t>> steps;
  for (auto [entry, variable] : llvm::zip(grid, loop.getInductionVars()))
    steps[entry.first] = {variable, entry.second};
  if (!steps.empty())
    sliceOperands(rewriter, cast<linalg::LinalgOp>(op), steps);
  rewriter.moveOpBefore(op, loop.getTerminator());
  if (steps.empty())
    sinkReads(rewriter, loop);
  return loop;
}

LogicalResult
hone::distributeToThreads(Rewriter &rewriter, const Targets &targets,
                          const DistributeToThreadsOptions &options,
                          Report &report, SmallVectorImpl<Operation *> &loops) {
  FailureOr<SmallVector<Operation *>> kernels = findKernels(targets, report);
  if (failed(kernels))
    return failure();
  SmallVector<Distribution> plan;
  SmallVector<memref::CopyOp> copies;
  for (Operation *kernel : *kernels) {
    if (failed(DistributionPlanner(kernel, options, plan, report).run()))
      return failure();
    kernel->walk([&](memref::CopyOp copy) {
      if (llvm::all_of(copy->getOperandTypes(), llvm::IsaPred<MemRefType>))
        copies.push_back(copy);
    });
  }
  DenseMap<Operation *, Operation *> converted;
  for (memref::CopyOp copy : copies)
    converted[copy] = convertCopy(rewriter, copy);
  for (Distribution &distribution : plan) {
    distribution.op = converted.lookup_or(distribution.op, distribution.op);
    scf::ForallOp loop =
        applyDistribution(rewriter, distribution, options.warpSize);
    loops.push_back(loop);
    if (getIterationCount(loop) == 1)
      report.addMissedRemark(
          distribution.op,
          "this op runs in one thread: it writes memory that threads share, "
          "and "
          "no parallel dimension of it is divided",
          "tile it into a thread-mapped scf.forall, or set thread_count");
    else
      report.addPassedRemark(distribution.op, "divided among threads");
  }
  return success();
}
