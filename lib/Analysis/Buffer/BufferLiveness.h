//===- BufferLiveness.h - Where buffers are killed --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_BUFFER_BUFFERLIVENESS_H
#define HONE_LIB_ANALYSIS_BUFFER_BUFFERLIVENESS_H

#include "Analysis/Buffer/BufferUses.h"
#include "Support/IndexSets.h"
#include <map>

namespace mlir::hone {

/// An insertion point for a dealloc: after an op, at the start of a block, or
/// on an edge.
struct DeallocPoint {
  /// Null for the empty region of a conditional, which `emptyRegion` then
  /// names.
  Block *block = nullptr;
  Operation *after = nullptr;
  BlockOperand *edge = nullptr;
  Region *emptyRegion = nullptr;

  static DeallocPoint afterOp(Operation *op) { return {op->getBlock(), op}; }
  static DeallocPoint afterDefinition(Value value) {
    return {value.getParentBlock(), value.getDefiningOp()};
  }
};

/// The live ranges of the base buffers that may hold a heap buffer.
///
/// On each path a base buffer ends once: it is passed on, returned, freed by an
/// op that is there, or it is killed. A base buffer that ends in a conditional
/// may end in each of its regions instead. It never ends inside a loop that it
/// was defined outside.
class BufferLiveness {
public:
  enum State { Dead, Killed, Live };
  struct KillPoint {
    BaseId base;
    DeallocPoint point;
  };

  /// Many base buffers without aliases that are killed on one edge. They have
  /// no `KillPoint` there.
  struct BulkKill {
    BlockOperand *edge;
    IndexSetTable::Set bases;
  };

  BufferLiveness(const BufferOrigins &origins, const BufferUses &uses);

  bool isTracked(BaseId base) const { return tracked.test(base); }
  ArrayRef<KillPoint> getKillPoints() const { return killPoints; }

  ArrayRef<BulkKill> getBulkKills() const { return bulkKills; }
  IndexSetTable &getSets() const { return sets; }
  State getState(BaseId base, DeallocPoint point) const;

  /// Whether no path from `user` needs `base`, and none frees it again.
  bool endsAt(BaseId base, Operation *user) const;

  /// The ops of the base buffer's own region at which it is defined or live, or
  /// none if there are more than `maxOps`.
  std::optional<SmallVector<Operation *>> getLiveOps(BaseId base,
                                                     size_t maxOps) const;

  /// Whether the base buffer ends where no dealloc can go, as in a graph
  /// region.
  bool hasNoDeallocPoint(BaseId base) const {
    return withoutDeallocPoint.test(base);
  }

private:
  struct Use : BufferUses::Use {
    /// The ops around `op` in the region that is being visited, outermost
    /// first.
    ArrayRef<Operation *> ancestors;
  };
  struct Range {
    /// The last op of the block that uses the base buffer, or holds a use.
    Operation *last = nullptr;
    bool isLiveOut = false;
    /// The base buffer has ended when `last` starts, or in its regions.
    bool isOwnershipTransferred = false;
  };

  /// A base buffer that is defined in `start`, or enters its region there.
  struct RegionEntry {
    BaseId base;
    Block *start;
    struct BlockUses {
      Operation *last = nullptr;
      SmallVector<Use, 2> usesAtLast;
    };
    llvm::SmallMapVector<Block *, BlockUses, 1> blocks = {};
  };
  struct BlockSets {
    IndexSetTable::Set used = 0, defined = 0, liveIn = 0, liveOut = 0;
  };

  void addRanges(BaseId base, Block *start, ArrayRef<Use> uses);
  void solveRegion(Region &region, ArrayRef<RegionEntry> entries);
  void finishRanges(const RegionEntry &entry);
  std::optional<Range> findRange(BaseId base, Block *block) const;
  void endAtOp(BaseId base, Operation *last, ArrayRef<Use> uses);
  bool shouldEndInside(Operation *op, ArrayRef<Use> uses);
  bool isLiveOnEdge(BaseId base, BlockOperand *edge) const;

  const BufferOrigins &origins;
  BitVector tracked, withoutDeallocPoint;
  DenseMap<std::pair<unsigned, Block *>, Range> ranges;
  /// `ranges` omits the blocks that a base buffer only passes through.
  DenseMap<Block *, BlockSets> blockSets;
  mutable IndexSetTable sets;
  /// By depth, the regions with base buffers that are used in several blocks.
  std::map<unsigned, llvm::MapVector<Region *, SmallVector<RegionEntry, 0>>>
      unsolvedRegions;
  SmallVector<BulkKill, 0> bulkKills;
  llvm::BumpPtrAllocator allocator;
  DenseSet<std::pair<unsigned, BlockOperand *>> passed;
  /// The region ops in which a heap buffer is allocated.
  DenseSet<Operation *> allocating;
  SmallVector<KillPoint, 0> killPoints;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_BUFFER_BUFFERLIVENESS_H
