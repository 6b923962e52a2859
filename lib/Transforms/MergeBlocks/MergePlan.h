//===- MergePlan.h - Which blocks to merge ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_MERGEBLOCKS_MERGEPLAN_H
#define HONE_LIB_TRANSFORMS_MERGEBLOCKS_MERGEPLAN_H

#include "Transforms/MergeBlocks/BlockClasses.h"

namespace mlir::hone {

/// How many arguments the blocks that have gained some may have in all.
using ArgumentLimits = DenseMap<Block *, unsigned>;

/// The legal and profitable merges of one region.
///
/// Blocks merge only if their successors do, so groups form from the exits
/// upwards. Operands that differ within a group become its parameters, which
/// its predecessors must pass: if they merge too, that makes parameters of
/// theirs. Only a parameter that receives several values needs an argument.
class MergePlan {
public:
  /// One value for each member of a group.
  using Tuple = SmallVector<Value, 2>;

  /// A value, or if that is null, the number of a parameter of the group.
  struct Source {
    Value value;
    unsigned parameter = 0;
  };

  struct Group {
    /// The first one stays.
    SmallVector<unsigned, 2> members;
    SmallVector<Tuple, 0> parameters;
    /// For each free operand.
    SmallVector<Source, 0> operands;
    /// For each successor, what to pass for each of its parameters.
    SmallVector<SmallVector<Source, 0>, 2> passed;
    /// The parameters' numbers in the whole plan start here.
    unsigned firstParameter = 0;
    /// The parameters that no merge of their defining blocks can make local.
    unsigned numRequiredArguments = 0;
  };

  struct RejectedMerge {
    Block *block;
    StringRef cause;
  };

  MergePlan(const BlockClasses &blocks, MergeLegality &legality,
            const ArgumentLimits &limits, unsigned maxNewArguments);

  /// One block of each set of equivalent blocks that stays apart.
  ArrayRef<RejectedMerge> getRejectedMerges() const { return rejectedMerges; }

  /// Edits the region. Returns whether anything was merged.
  bool apply(Rewriter &rewriter, Region &region, ArgumentLimits &newLimits,
             Report &report);

private:
  void formGroups(ArrayRef<unsigned> classIds);
  void bisectAndMerge(ArrayRef<unsigned> members);
  /// Adds all of the groups, or returns why none was added.
  StringRef tryGroups(ArrayRef<SmallVector<unsigned, 2>> memberLists);
  StringRef checkLegality(const Group &group);
  StringRef findParameters(unsigned firstGroup);
  StringRef addSource(Group &group, const Tuple &tuple,
                      SmallVectorImpl<Source> &sources);
  void addExternalUses(Value value, int count);
  void pruneUnprofitableEntryGroups();
  void resolveParameters();
  void pruneUnprofitableComponents();
  void rejectGroup(Group &group, StringRef cause);

  Group *getGroup(Block *block);
  Group *getGroup(unsigned block) {
    return groupOf[block] < groups.size() ? &groups[groupOf[block]] : nullptr;
  }
  Block *getLeader(const Group &group) const {
    return blocks[group.members.front()].block;
  }
  /// Whether `block` is merged into another.
  bool isNonLeader(Block *block);
  unsigned getRemainingArgumentCount(const Group &group) const;
  size_t getSavedOps(const Group &group) const;
  /// What `from` passes along its edge number `edge` for each parameter.
  SmallVector<Source> getPassed(Block *from, unsigned edge);
  bool needsArgument(unsigned parameter) const {
    return resolved[parameter] == parameter;
  }
  void mergeInto(Rewriter &rewriter, const Group &group);

  static constexpr unsigned kUndecided = ~0u, kUnmerged = ~1u;

  const BlockClasses &blocks;
  MergeLegality &legality;
  const ArgumentLimits &limits;
  unsigned maxNewArguments;

  /// Successors come first, but for cycles. A rejected group has no members.
  SmallVector<Group, 0> groups;
  SmallVector<unsigned> groupOf, indexInGroup;
  /// For each block, how many uses of its values no merged block groups for,
  /// less those that it had at the start.
  SmallVector<int> externalUseCounts;
  SmallVector<std::pair<unsigned, int>> externalUseLog;
  /// The nodes are the parameters, and then the values passed for them.
  SmallVector<Value> nodeValues;
  SmallVector<unsigned> resolved;
  SmallVector<RejectedMerge> rejectedMerges;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_MERGEBLOCKS_MERGEPLAN_H
