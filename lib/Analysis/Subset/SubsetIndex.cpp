//===- SubsetIndex.cpp - Finds overlapping subsets ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Subset/SubsetIndex.h"
#include "llvm/ADT/Sequence.h"
#include <map>
#include <unordered_map>

using namespace mlir;
using namespace mlir::hone;

static constexpr size_t kMaxScannedEntries = 16;

/// The number of indices that `range` spans, if that and its constant offset
/// are known and small enough to add.
static std::optional<int64_t> getExtent(const BufferSubset::Range &range) {
  auto isSmall = [](LinearIndex index) {
    return index.isConstant() && llvm::isUInt<30>(index.constant);
  };
  if (!isSmall(range.size) || !isSmall(range.stride) ||
      !llvm::isInt<60>(range.offset.constant))
    return std::nullopt;
  return std::max<int64_t>(range.size.constant - 1, 0) * range.stride.constant +
         1;
}

/// Mirrors the tree of subsets. The children of a node are sorted by their
/// constant offsets, in groups whose offsets have the same symbols.
class SubsetIndex::Tree {
public:
  void insert(const BufferSubset *subset, unsigned entry);
  void visitOverlapping(const BufferSubset *subset, VisitFn visit);

private:
  using Offsets = SmallVector<int64_t, 3>;
  struct Group {
    /// The largest in each dimension; 0 where offsets say nothing.
    SmallVector<int64_t, 3> extents;
    std::multimap<Offsets, const BufferSubset *> children;
  };
  struct Node {
    SmallVector<unsigned, 1> entries;
    /// By the symbols and the magnitude of the extent in each dimension.
    llvm::SmallMapVector<ArrayRef<int64_t>, Group, 1> groups;
    bool isLinked = false;
  };

  // Each returns false once the visitor has stopped.
  bool visitEntries(Node &node, VisitFn visit);
  /// Visits the children that may overlap `probe`, or all if that is null.
  bool visitChildren(Node &node, const BufferSubset *probe, VisitFn visit);

  /// Pointers to its values are stable.
  std::unordered_map<const BufferSubset *, Node> nodes;
  LinearIndexTable keys;
};

static int64_t getSymbolKey(const BufferSubset::Range &range) {
  return reinterpret_cast<intptr_t>(range.offset.terms.data());
}

void SubsetIndex::Tree::insert(const BufferSubset *subset, unsigned entry) {
  nodes[subset].entries.push_back(entry);
  for (; subset->parent && !std::exchange(nodes[subset].isLinked, true);
       subset = subset->parent) {
    SmallVector<int64_t> key, extents;
    Offsets offsets;
    for (const BufferSubset::Range &range : subset->ranges) {
      int64_t extent = extents.emplace_back(getExtent(range).value_or(0));
      key.append({extent ? getSymbolKey(range) : 0,
                  llvm::bit_width(uint64_t(extent))});
      offsets.push_back(extent ? range.offset.constant : 0);
    }
    Group &group = nodes[subset->parent].groups[keys.intern(key)];
    group.extents.resize(extents.size());
    for (auto [largest, extent] : llvm::zip_equal(group.extents, extents))
      largest = std::max(largest, extent);
    group.children.emplace(std::move(offsets), subset);
  }
}

bool SubsetIndex::Tree::visitEntries(Node &node, VisitFn visit) {
  for (size_t index = node.entries.size(); index-- > 0;) {
    Action action = visit(node.entries[index]);
    if (action == Stop)
      return false;
    if (action == Erase) {
      node.entries[index] = node.entries.back();
      node.entries.pop_back();
    }
  }
  return true;
}

bool SubsetIndex::Tree::visitChildren(Node &node, const BufferSubset *probe,
                                      VisitFn visit) {
  for (auto &[key, group] : node.groups) {
    size_t rank = group.extents.size();
    Offsets lower(rank, INT64_MIN), upper(rank, INT64_MAX);
    for (size_t dim :
         llvm::seq(probe && probe->ranges.size() == rank ? rank : 0)) {
      const BufferSubset::Range &range = probe->ranges[dim];
      std::optional<int64_t> extent = getExtent(range);
      if (extent && group.extents[dim] && key[2 * dim] == getSymbolKey(range)) {
        lower[dim] = range.offset.constant - group.extents[dim] + 1;
        upper[dim] = range.offset.constant + *extent - 1;
      }
    }
    for (auto next = group.children.lower_bound(lower);
         next != group.children.end();) {
      const Offsets &offsets = next->first;
      size_t dim = 0;
      while (dim < rank && lower[dim] <= offsets[dim] &&
             offsets[dim] <= upper[dim])
        ++dim;
      if (dim < rank) {
        // Skips to the next child that may be within the bounds.
        Offsets bound(offsets.begin(), offsets.begin() + dim);
        bool isBelow = offsets[dim] < lower[dim];
        for (size_t later : llvm::seq(dim, rank))
          bound.push_back(isBelow ? lower[later] : INT64_MAX);
        next = isBelow ? group.children.lower_bound(bound)
                       : group.children.upper_bound(bound);
        continue;
      }
      Node &child = nodes[next->second];
      if (next->second == probe) {
        ++next;
        continue;
      }
      if (!visitEntries(child, visit) || !visitChildren(child, nullptr, visit))
        return false;
      child.isLinked =
          !child.entries.empty() || llvm::any_of(child.groups, [](auto &entry) {
            return !entry.second.children.empty();
          });
      next = child.isLinked ? std::next(next) : group.children.erase(next);
    }
  }
  return true;
}

void SubsetIndex::Tree::visitOverlapping(const BufferSubset *subset,
                                         VisitFn visit) {
  for (const BufferSubset *probe = nullptr; subset;
       probe = std::exchange(subset, subset->parent))
    if (auto found = nodes.find(subset); found != nodes.end())
      if (!visitEntries(found->second, visit) ||
          !visitChildren(found->second, probe, visit))
        return;
}

SubsetIndex::SubsetIndex() = default;
SubsetIndex::SubsetIndex(SubsetIndex &&) = default;
SubsetIndex &SubsetIndex::operator=(SubsetIndex &&) = default;
SubsetIndex::~SubsetIndex() = default;

void SubsetIndex::visitOverlapping(const BufferSubset *subset, VisitFn visit) {
  bool isStopped = false;
  for (size_t index = recent.size(); !isStopped && index-- > 0;) {
    Action action = visit(recent[index].second);
    isStopped = action == Stop;
    if (action == Erase) {
      recent[index] = recent.back();
      recent.pop_back();
    }
  }
  if (tree && !isStopped)
    tree->visitOverlapping(subset, visit);
  if (recent.size() <= kMaxScannedEntries)
    return;
  if (!tree)
    tree = std::make_unique<Tree>();
  for (auto [entrySubset, entry] : std::exchange(recent, {}))
    tree->insert(entrySubset, entry);
}
