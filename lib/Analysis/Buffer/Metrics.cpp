//===- Metrics.cpp - What buffer IR costs ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Analysis/Metrics.h"
#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/Buffer/BufferLiveIntervals.h"
#include "Analysis/Buffer/ExecutedCosts.h"
#include "Analysis/Buffer/LiveBytes.h"
#include "Analysis/Buffer/OpCosts.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/ControlFlow/ProgramOrder.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::hone;

std::optional<Figure> hone::parseFigure(StringRef name) {
  const auto *found = llvm::find(kFigureNames, name);
  if (found == std::end(kFigureNames))
    return std::nullopt;
  return Figure(found - std::begin(kFigureNames));
}

static bool isAllocation(Operation *op) {
  if (op->getNumResults() == 0 || !isBuffer(op->getResult(0)))
    return false;
  return getAllocationKind(op->getResult(0)) == BufferOrigins::Heap;
}

SmallVector<MemoryProfile, 0>
hone::getMemoryProfiles(const Targets &targets,
                        std::optional<Attribute> memorySpace) {
  SmallVector<MemoryProfile, 0> profiles;
  BufferFunctionSummaries::analyze(
      targets.getScopes(), [&](BufferAnalysis &analysis) {
        MemoryProfile &profile = profiles.emplace_back();
        BufferLiveIntervals intervals(analysis.origins, analysis.uses,
                                      /*extendToDealloc=*/true);
        profile.scope = analysis.origins.getScope();
        for (ProgramIndex point : llvm::seq(intervals.getOrder().size()))
          profile.ops.push_back(point ? intervals.getOrder()[point].op
                                      : profile.scope);
        LiveBytes liveBytes({0, intervals.getOrder().size() - 1});
        for (HeapBuffer buffer : getHeapBuffers(analysis, intervals)) {
          Operation *op = buffer.value.getDefiningOp();
          if (!targets.contains(op) ||
              !isInMemorySpace(buffer.value.getType(), memorySpace))
            continue;
          profile.allocations.push_back({op, buffer.interval, buffer.bytes});
          liveBytes.add(buffer.interval, buffer.bytes.value_or(0));
        }
        profile.liveBytes = liveBytes.computeSums();
        return false;
      });
  return profiles;
}

static Measurement measurePeak(const Targets &targets,
                               std::optional<Attribute> memorySpace) {
  Measurement peak;
  peak.isExact = false;
  for (const MemoryProfile &profile : getMemoryProfiles(targets, memorySpace)) {
    for (const MemoryProfile::Allocation &allocation : profile.allocations)
      if (!allocation.bytes && !peak.unknownOp) {
        peak.unknownOp = allocation.op;
        peak.unknownCause = "the size of an allocation is dynamic";
      }
    const int64_t *highest = llvm::max_element(profile.liveBytes);
    if (profile.liveBytes.empty() || *highest <= peak.value)
      continue;
    peak.value = *highest;
    peak.contributions.clear();
    unsigned point = highest - profile.liveBytes.begin();
    for (auto [op, interval, bytes] : profile.allocations)
      if (bytes && interval.first <= point && point <= interval.last)
        peak.contributions.push_back({op, *bytes});
  }
  return peak;
}

/// The allocations that may run more than once in a call of their function.
static DenseSet<Operation *> findAllocationsInLoops(const Targets &targets) {
  DenseSet<Operation *> found;
  for (Operation *scope : targets.getScopes()) {
    // A local scope may itself be in a loop.
    bool isInLoop = false;
    for (Operation *op = scope; op != getScope(scope) && !isInLoop;
         op = op->getParentOp())
      isInLoop = op->getParentOp() != getScope(scope) &&
                 mayRepeatRegions(op->getParentOp());
    ProgramOrder order(scope, isAllocation);
    for (ProgramIndex point : llvm::seq(order.size()))
      if (order[point].kind == ProgramOrder::Step::Op &&
          (isInLoop || order[point].loop) && isAllocation(order[point].op))
        found.insert(order[point].op);
  }
  return found;
}

static int64_t countAliasChecks(Operation *op) {
  // A dealloc of several buffers takes the address of each once it is lowered.
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op)) {
    int64_t count = dealloc.getMemrefs().size() + dealloc.getRetained().size();
    return count > 1 && !dealloc.getMemrefs().empty() ? count : 0;
  }
  return isa<memref::ExtractAlignedPointerAsIndexOp>(op);
}

static int64_t countCarriedValues(Operation *op,
                                  function_ref<bool(Type)> accepts) {
  int64_t count = 0;
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    for (OpOperand &init : loop.getInitsMutable())
      count += accepts(init.get().getType());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (!block.isEntryBlock())
        count += llvm::count_if(block.getArgumentTypes(), accepts);
  return count;
}

static int64_t countArenaBytes(Operation *op, function_ref<bool(Type)> accepts,
                               const Targets &targets, CallSites &callSites) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  if (!function)
    return op->getNumResults() && op->getDiscardableAttr(kArenaAttrName) &&
                   accepts(op->getResult(0).getType())
               ? getSizeInBytes(op->getResult(0).getType(), op).value_or(0)
               : 0;
  int64_t bytes = 0;
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (function.getArgAttr(index, kArenaAttrName) && accepts(type))
      bytes += getSizeInBytes(type, op).value_or(0);
  if (!bytes)
    return 0;
  // What the calls pass is counted where they are.
  ArrayRef<Operation *> calls = callSites.getDirectCalls(op);
  auto isCounted = [&](Operation *call) { return targets.contains(call); };
  return !calls.empty() && llvm::all_of(calls, isCounted) ? 0 : bytes;
}

Measurement hone::measure(Figure metric, const Targets &targets,
                          std::optional<Attribute> memorySpace) {
  if (metric == Figure::PeakBytes)
    return measurePeak(targets, memorySpace);
  if (countsExecutions(metric))
    return measureExecutions(metric, targets, memorySpace);
  auto accepts = [&](Type type) { return isInMemorySpace(type, memorySpace); };
  CallSites callSites;
  DenseSet<Operation *> inLoops;
  if (metric == Figure::AllocsInLoops)
    inLoops = findAllocationsInLoops(targets);
  auto count = [&](Operation *op) -> int64_t {
    switch (metric) {
    case Figure::Allocs:
      return isAllocation(op) && accepts(op->getResult(0).getType());
    case Figure::AllocsInLoops:
      return inLoops.contains(op) && accepts(op->getResult(0).getType());
    case Figure::Copies:
      return isa<memref::CopyOp, linalg::CopyOp, bufferization::CloneOp>(op) &&
             accepts(op->getOperands().back().getType());
    case Figure::AliasChecks:
      return op->getNumOperands() && accepts(op->getOperand(0).getType())
                 ? countAliasChecks(op)
                 : 0;
    case Figure::CarriedValues:
      return countCarriedValues(op, accepts);
    case Figure::ArenaBytes:
      return countArenaBytes(op, accepts, targets, callSites);
    default:
      llvm_unreachable("expected a sum over ops");
    }
  };
  Measurement measurement;
  targets.walk([&](Operation *op) {
    if (int64_t amount = count(op)) {
      measurement.value += amount;
      measurement.contributions.push_back({op, amount});
    }
  });
  return measurement;
}

Operation *hone::findMetricScope(Figure metric, Operation *root) {
  if (metric == Figure::PeakBytes)
    return findBufferScope(root);
  // Only the order of the function shows the cycles of its blocks.
  for (Operation *op = root;
       metric == Figure::AllocsInLoops && op != getScope(root);
       op = op->getParentOp())
    if (!op->getParentRegion()->hasOneBlock())
      return nullptr;
  return root;
}
