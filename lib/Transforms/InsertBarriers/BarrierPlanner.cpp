//===- BarrierPlanner.cpp - Where barriers are needed ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// In one block, each conflict needs a barrier in an interval of the gaps
// between ops; in the body of a loop the intervals are arcs of a circle. Both
// problems are solved exactly, inner blocks first, and the enclosing block then
// sees only the accesses that the inner barriers leave exposed.

#include "Transforms/InsertBarriers/BarrierPlanner.h"
#include "Analysis/Device/Mapping.h"
#include "Analysis/Device/ThreadAccesses.h"
#include "Interfaces/Corrections.h"
#include "Transforms/InsertBarriers/SplitLoop.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::hone;

/// After this many comparisons for one op, the next one counts as a conflict.
static constexpr int64_t kMaxComparisons = 1 << 12;
/// The most positions that are tried for the first barrier in a loop.
static constexpr size_t kMaxFirstGaps = 64;

namespace {
using AccessList = SmallVector<ThreadAccess *, 2>;

/// The accesses of an op or block that its own barriers do not separate from
/// the ops before it, and from those after it.
struct Exposure {
  void add(const Exposure &other) {
    entry.append(other.entry);
    exit.append(other.exit);
  }

  AccessList entry, exit;
  /// Whether it may run without reaching a barrier.
  bool isTransparent = true;
};

struct Item {
  Operation *op;
  Exposure exposure;
};

/// The gaps from `first` to `last`, of which one needs a barrier for `cause`.
/// Gap `i` is before item `i`, modulo the number of items.
struct Arc {
  size_t first, last;
  Operation *cause;
};

/// Where the threads of a block are.
enum class Control { Uniform, InWarpLoop, Divergent };

class BarrierPlanner {
public:
  explicit BarrierPlanner(Operation *kernel);

  /// With `prefersLoopStart`, a barrier between two iterations starts the
  /// second.
  LogicalResult run(bool prefersLoopStart);

  SmallVector<Operation *> positions;
  /// After a failure, an access that needs a barrier where none can be.
  Operation *unorderedOp = nullptr;

private:
  void collect(Operation *op, AccessList &found);
  void addAsynchronousAccesses();
  Exposure planOp(Operation *op, Control control);
  Exposure planRegions(Operation *op, Control control);
  Exposure planBlock(Block &block, Control control, bool isLoopBody);
  Operation *findConflict(ArrayRef<ThreadAccess *> earlier,
                          ArrayRef<ThreadAccess *> later, unsigned depth,
                          bool ignoresSameOp, int64_t &remainingSteps);
  SmallVector<Arc> findArcs(ArrayRef<Item> items, unsigned depth,
                            Control control, bool isLoopBody);
  void addBarrier(Operation *before, Control control, Operation *cause);

  Operation *kernel;
  ThreadAccesses accesses;
  /// By wait, the accesses that may last until it returns.
  DenseMap<Operation *, AccessList> completedAccesses;
  bool prefersLoopStart = false;
};
} // namespace

BarrierPlanner::BarrierPlanner(Operation *kernel)
    : kernel(kernel), accesses(kernel) {
  addAsynchronousAccesses();
}

/// Adds the accesses of `op` itself that barriers order.
void BarrierPlanner::collect(Operation *op, AccessList &found) {
  AccessList all;
  accesses.collect(op, all);
  KernelMemory &memory = accesses.memory;
  // A kernel that is written for one thread orders its global accesses itself.
  for (ThreadAccess *access : all)
    if (!access->memref ||
        (memory.usesMappedLoops() ? !memory.isPrivate(access->memref)
                                  : memory.mayBeWorkgroup(access->memref)))
      found.push_back(access);
}

void BarrierPlanner::addAsynchronousAccesses() {
  SmallVector<Operation *> waits;
  // Each asynchronous op, and the number of waits before it.
  SmallVector<std::pair<Operation *, size_t>> started;
  walkScope(kernel, [&](Operation *op) {
    if (hasProperty(op, OpProperty::Waits))
      waits.push_back(op);
    else if (isAsynchronous(op))
      started.emplace_back(op, waits.size());
  });
  bool isMatched = true;
  for (auto [op, waitCount] : started) {
    AccessList found;
    collect(op, found);
    if (found.empty())
      continue;
    // No other wait may complete the op first, also in a later iteration.
    Operation *wait = findMatchingWait(op, &kernel->getRegion(0));
    Operation *ancestor =
        wait ? wait->getBlock()->findAncestorOpInBlock(*op) : nullptr;
    if (ancestor && waitCount < waits.size() && waits[waitCount] == wait &&
        (!waitCount || !ancestor->isAncestor(waits[waitCount - 1])))
      completedAccesses[wait].append(found);
    else
      isMatched = false;
  }
  if (!isMatched)
    for (Operation *wait : waits)
      completedAccesses[wait] = {accesses.getUnknownWrite(wait)};
}

Operation *BarrierPlanner::findConflict(ArrayRef<ThreadAccess *> earlier,
                                        ArrayRef<ThreadAccess *> later,
                                        unsigned depth, bool ignoresSameOp,
                                        int64_t &remainingSteps) {
  for (ThreadAccess *second : later)
    for (ThreadAccess *first : earlier)
      if (--remainingSteps < 0 ||
          (!(ignoresSameOp && first->op == second->op) &&
           accesses.mayConflict(*first, *second, depth)))
        return second->op;
  return nullptr;
}

/// The arcs that contain no other, by their last gap.
SmallVector<Arc> BarrierPlanner::findArcs(ArrayRef<Item> items, unsigned depth,
                                          Control control, bool isLoopBody) {
  auto hasWrite = [](ArrayRef<ThreadAccess *> list) {
    return llvm::any_of(list, std::mem_fn(&ThreadAccess::isWrite));
  };
  size_t count = items.size();
  SmallVector<Arc> arcs;
  // The items since the last barrier or the start of the last arc, and those of
  // them that write. Indices from `count` on are in a later iteration.
  SmallVector<size_t> pending, pendingWriters;
  size_t oldest = 0;
  for (size_t index : llvm::seq(isLoopBody ? 2 * count : count)) {
    const Exposure &exposure = items[index % count].exposure;
    int64_t remainingSteps = kMaxComparisons;
    for (size_t earlier :
         llvm::reverse(hasWrite(exposure.entry) ? pending : pendingWriters)) {
      if (earlier < oldest || exposure.entry.empty())
        break;
      bool isAcrossIterations = earlier < count && index >= count;
      // No barrier could order the threads of a divergent loop, whose author
      // has given each its own elements.
      Operation *cause =
          findConflict(items[earlier % count].exposure.exit, exposure.entry,
                       depth - isAcrossIterations,
                       /*ignoresSameOp=*/control != Control::Uniform &&
                           !accesses.memory.usesMappedLoops(),
                       remainingSteps);
      if (!cause)
        continue;
      oldest = earlier + 1;
      if (earlier < count)
        arcs.push_back(
            {std::max(oldest + count, index + 1) - count, index, cause});
      break;
    }
    if (!exposure.isTransparent)
      oldest = index;
    if (!exposure.exit.empty())
      pending.push_back(index);
    if (hasWrite(exposure.exit))
      pendingWriters.push_back(index);
  }
  return arcs;
}

/// The fewest gaps such that each of `arcs`, which do not wrap, has one.
static SmallVector<Arc> coverIntervals(SmallVector<Arc> arcs) {
  std::ranges::stable_sort(arcs, {}, &Arc::last);
  SmallVector<Arc> chosen;
  for (const Arc &arc : arcs)
    if (chosen.empty() || chosen.back().last < arc.first)
      chosen.push_back(arc);
  return chosen;
}

/// As `coverIntervals`, on a circle of `count` gaps. One of the gaps is in the
/// shortest arc, and cuts the circle.
static SmallVector<Arc> coverArcs(ArrayRef<Arc> arcs, size_t count) {
  if (arcs.empty())
    return {};
  Arc shortest = std::ranges::min(
      arcs, {}, [](const Arc &arc) { return arc.last - arc.first; });
  SmallVector<size_t> firstGaps;
  for (size_t gap = shortest.last; firstGaps.size() < kMaxFirstGaps; --gap) {
    firstGaps.push_back(gap % count);
    if (gap == shortest.first)
      break;
  }
  // A barrier between iterations may also serve the ops around the loop.
  firstGaps.push_back(0);
  SmallVector<Arc> best;
  for (size_t cut : firstGaps) {
    SmallVector<Arc> remaining;
    for (const Arc &arc : arcs) {
      size_t first = (arc.first + count - cut) % count;
      size_t last = first + arc.last - arc.first;
      if (first && last < count)
        remaining.push_back({first + cut, last + cut, arc.cause});
    }
    SmallVector<Arc> chosen = coverIntervals(std::move(remaining));
    chosen.push_back({cut, cut, shortest.cause});
    if (best.empty() || chosen.size() < best.size() ||
        (chosen.size() == best.size() && cut == 0))
      best = std::move(chosen);
  }
  return best;
}

void BarrierPlanner::addBarrier(Operation *before, Control control,
                                Operation *cause) {
  positions.push_back(before);
  if (control == Control::Divergent && !unorderedOp)
    unorderedOp = cause;
}

Exposure BarrierPlanner::planBlock(Block &block, Control control,
                                   bool isLoopBody) {
  SmallVector<Item, 0> items;
  for (Operation &op : block) {
    Exposure exposure =
        planOp(&op, control == Control::Uniform ? control : Control::Divergent);
    if (!exposure.entry.empty() || !exposure.exit.empty() ||
        !exposure.isTransparent)
      items.push_back({&op, std::move(exposure)});
  }
  size_t count = items.size();
  SmallVector<Arc> arcs =
      findArcs(items, accesses.uniformity.getDepth(block.getParent()), control,
               isLoopBody);
  // Gap `count` is after the last item.
  SmallVector<Operation *> causes(count + 1);
  for (const Arc &arc :
       isLoopBody ? coverArcs(arcs, count) : coverIntervals(arcs)) {
    size_t gap = arc.last % count;
    causes[gap || prefersLoopStart ? gap : count] = arc.cause;
  }
  BitVector splittable;
  if (control == Control::InWarpLoop && !arcs.empty())
    splittable = findSplitPositions(block);
  size_t opIndex = 0;
  Block::iterator cursor = block.begin();
  for (auto [gap, cause] : llvm::enumerate(causes)) {
    if (!cause)
      continue;
    // Here it merges with the barrier that MLIR's mapping may add after a loop.
    Operation *before = gap ? items[gap - 1].op->getNextNode() : items[0].op;
    if (!before)
      before = &block.back();
    for (; &*cursor != before; ++cursor)
      ++opIndex;
    addBarrier(before,
               control == Control::InWarpLoop && !splittable.test(opIndex)
                   ? Control::Divergent
                   : control,
               cause);
  }

  Exposure exposure;
  for (size_t index = 0; index <= count && exposure.isTransparent; ++index) {
    if (index < count && !causes[index])
      exposure.entry.append(items[index].exposure.entry);
    exposure.isTransparent =
        !causes[index] &&
        (index == count || items[index].exposure.isTransparent);
  }
  for (size_t index = count; index && !causes[index]; --index) {
    exposure.exit.append(items[index - 1].exposure.exit);
    if (!items[index - 1].exposure.isTransparent)
      break;
  }
  return exposure;
}

static bool mayIterateTwice(Operation *loop) {
  std::optional<APInt> tripCount =
      cast<LoopLikeOpInterface>(loop).getStaticTripCount();
  return !tripCount || tripCount->ugt(1);
}

Exposure BarrierPlanner::planRegions(Operation *op, Control control) {
  MappingLevel level = getMappingLevel(op);
  if (accesses.uniformity.hasDivergentControl(op) ||
      (op != kernel && isConvergent(op)))
    control = Control::Divergent;
  if (level == MappingLevel::Warp)
    return planBlock(op->getRegion(0).front(),
                     control == Control::Uniform ? Control::InWarpLoop
                                                 : control,
                     /*isLoopBody=*/false);
  ControlFlowKind kind = getControlFlowKind(op);
  if (kind == ControlFlowKind::ForLoop) {
    Exposure exposure =
        planBlock(op->getRegion(0).front(), control, mayIterateTwice(op));
    exposure.isTransparent |= mayHaveZeroTripCount(op);
    return exposure;
  }

  Exposure all;
  bool runsOnce = op == kernel || level == MappingLevel::Block;
  bool mayRepeat = !runsOnce && mayRepeatRegions(op), hasBranches = false;
  all.isTransparent =
      !runsOnce && (kind != ControlFlowKind::Conditional || maySkipRegions(op));
  SmallVector<std::pair<Block *, Exposure>> blocks;
  for (Region &region : op->getRegions()) {
    hasBranches |= !region.empty() && !region.hasOneBlock();
    for (Block &block : region)
      blocks.emplace_back(&block,
                          planBlock(block, control, /*isLoopBody=*/false));
  }
  for (auto &[block, exposure] : blocks) {
    all.isTransparent |= exposure.isTransparent;
    all.exit.append(exposure.exit);
  }
  // Without a loop or conditional of a known kind, any block may follow any.
  bool isStructured = runsOnce || kind == ControlFlowKind::Conditional;
  for (auto &[block, exposure] : blocks) {
    int64_t remainingSteps = kMaxComparisons;
    Operation *cause = nullptr;
    if (mayRepeat || !block->isEntryBlock() ||
        (!isStructured && blocks.size() > 1))
      cause = findConflict(all.exit, exposure.entry,
                           accesses.uniformity.getDepth(block->getParent()) - 1,
                           /*ignoresSameOp=*/control != Control::Uniform &&
                               !accesses.memory.usesMappedLoops(),
                           remainingSteps);
    if (cause)
      addBarrier(&block->front(), control, cause);
    else
      all.entry.append(exposure.entry);
  }
  all.isTransparent |= hasBranches;
  return all;
}

Exposure BarrierPlanner::planOp(Operation *op, Control control) {
  Exposure exposure;
  if (hasProperty(op, OpProperty::Barrier)) {
    exposure.isTransparent = false;
    return exposure;
  }
  auto addOwnAccesses = [&](Operation *each) {
    Exposure own;
    collect(each, own.entry);
    own.exit = own.entry;
    own.exit.append(completedAccesses.lookup(each));
    exposure.add(own);
  };
  // The iterations of a mapped loop do not conflict with each other.
  if (isa<linalg::LinalgOp>(op) ||
      getMappingLevel(op) == MappingLevel::Thread) {
    op->walk(addOwnAccesses);
    return exposure;
  }
  if (op->getNumRegions())
    exposure = planRegions(op, control);
  addOwnAccesses(op);
  return exposure;
}

LogicalResult BarrierPlanner::run(bool prefersLoopStart) {
  this->prefersLoopStart = prefersLoopStart;
  positions.clear();
  unorderedOp = nullptr;
  planRegions(kernel, Control::Uniform);
  return failure(unorderedOp);
}

FailureOr<SmallVector<Operation *>> hone::planBarriers(Operation *kernel,
                                                       Report &report) {
  BarrierPlanner planner(kernel);
  std::optional<SmallVector<Operation *>> best;
  for (bool prefersLoopStart : {false, true})
    if (succeeded(planner.run(prefersLoopStart)) &&
        (!best || planner.positions.size() < best->size()))
      best = planner.positions;
  if (!best)
    return report.emitSilenceableError(
        planner.unorderedOp,
        "this access may conflict with one of another thread, and a barrier "
        "between them would be in divergent control flow");
  return *best;
}
