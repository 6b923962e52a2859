//===- VirtualBuffers.cpp - Buffers, and which may be the same ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Tensor/VirtualBuffers.h"

using namespace mlir;
using namespace mlir::hone;

const BufferSubset *VirtualBuffers::add(Type type, ProgramIndex start) {
  const BufferSubset *whole = subsets.getFullBuffer(buffers.size(), type);
  buffers.push_back({whole, start, start});
  return whole;
}

SmallVector<const BufferSubset *, 4>
VirtualBuffers::getAliases(const BufferSubset *subset) {
  SmallVector<const BufferSubset *, 4> aliases{subset};
  llvm::erase_if((*this)[subset].links, [&](const MayAliasEdge &link) {
    const VirtualBuffer &other = (*this)[link.there];
    if (!other.isAlwaysLive && other.end < currentPoint)
      return true;
    if (subsets.mayOverlap(link.here, subset))
      aliases.push_back(link.there);
    return false;
  });
  return aliases;
}

void VirtualBuffers::collect(AliasInfo &sources, const BufferSubset *subset,
                             ProgramIndex point) {
  const VirtualBuffer &buffer = (*this)[subset];
  sources.start = std::min(sources.start, buffer.start);
  sources.isSaturated |= buffer.isSaturated;
  if (!sources.readOnlySource)
    sources.readOnlySource = buffer.readOnlySource;
  for (const BufferSubset *alias : getAliases(subset)) {
    VirtualBuffer &other = (*this)[alias];
    if (!other.isAliveAfter(point) ||
        llvm::is_contained(sources.subsets, alias))
      continue;
    if (sources.subsets.size() < kMaxAliasEdges)
      sources.subsets.push_back(alias);
    else
      sources.isSaturated = other.isSaturated = true;
  }
}

void VirtualBuffers::mergeAliasInfo(const BufferSubset *target,
                                    const AliasInfo &sources) {
  VirtualBuffer &buffer = (*this)[target];
  buffer.start = std::min(buffer.start, sources.start);
  buffer.isSaturated |= sources.isSaturated;
  if (!buffer.readOnlySource)
    buffer.readOnlySource = sources.readOnlySource;
  for (const BufferSubset *subset : sources.subsets)
    link(target, subset);
}

void VirtualBuffers::link(const BufferSubset *lhs, const BufferSubset *rhs) {
  VirtualBuffer &left = (*this)[lhs], &right = (*this)[rhs];
  if (&left == &right)
    return;
  auto addLink = [&](VirtualBuffer &from, VirtualBuffer &to,
                     MayAliasEdge link) {
    // Pruning keeps a virtual buffer that many choose from in turn from filling
    // up.
    if (from.links.size() >= kMaxAliasEdges)
      getAliases(from.whole);
    if (from.links.size() < kMaxAliasEdges)
      from.links.push_back(link);
    else
      from.isSaturated = to.isSaturated = true;
  };
  addLink(left, right, {lhs, rhs});
  addLink(right, left, {rhs, lhs});
}

void VirtualBuffers::forEachOverlap(
    ArrayRef<const BufferSubset *> group,
    function_ref<void(unsigned, unsigned)> callback) {
  if (group.size() < 2)
    return;
  DenseMap<unsigned, SubsetIndex> earlierInBuffer;
  for (auto [position, subset] : llvm::enumerate(group)) {
    SmallVector<const BufferSubset *, 4> aliases = getAliases(subset);
    unsigned overlapCount = 0;
    for (const BufferSubset *alias : aliases)
      if (auto found = earlierInBuffer.find(alias->buffer);
          found != earlierInBuffer.end())
        found->second.visitOverlapping(alias, [&](unsigned earlier) {
          if (!subsets.mayOverlap(group[earlier], alias))
            return SubsetIndex::Keep;
          if (++overlapCount > kMaxAliasEdges)
            return SubsetIndex::Stop;
          callback(earlier, position);
          return SubsetIndex::Keep;
        });
    if (overlapCount > kMaxAliasEdges)
      for (const BufferSubset *alias : aliases)
        (*this)[alias].isSaturated = true;
    earlierInBuffer[subset->buffer].insert(subset, position);
  }
}

void VirtualBuffers::markWritten(const BufferSubset *subset) {
  for (const BufferSubset *alias : getAliases(subset))
    (*this)[alias].mayBeWritten = true;
}
