//===- BufferSubset.cpp - Parts of buffers --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Subset/BufferSubset.h"

using namespace mlir;
using namespace mlir::hone;

/// Stands for the shape of an unranked tensor and of a part.
static constexpr int64_t kUnknownShape[] = {ShapedType::kDynamic};

static ArrayRef<int64_t> getShape(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && shaped.hasRank() ? shaped.getShape() : kUnknownShape;
}

const BufferSubset *BufferSubsetTable::getFullBuffer(unsigned buffer,
                                                     Type type) {
  return new (allocator.Allocate<BufferSubset>()) BufferSubset{
      BufferSubset::FullBuffer, buffer, nullptr, 0, 0, getShape(type), {}};
}

const BufferSubset *
BufferSubsetTable::create(BufferSubset::Kind kind, const BufferSubset *parent,
                          ArrayRef<int64_t> shape,
                          ArrayRef<BufferSubset::Range> ranges) {
  if (parent->depth >= kMaxDepth)
    return getUnknownSubset(parent->parent);
  unsigned point = parent->point;
  if (getPoint)
    for (const BufferSubset::Range &range : ranges)
      for (LinearIndex index : {range.offset, range.size, range.stride})
        indices.forEachLeaf(index, [&](Value leaf) {
          point = std::max(point, getPoint(leaf));
        });
  return new (allocator.Allocate<BufferSubset>())
      BufferSubset{kind,
                   parent->buffer,
                   parent,
                   parent->depth + 1,
                   point,
                   shape.copy(allocator),
                   ranges.copy(allocator)};
}

const BufferSubset *BufferSubsetTable::getUnique(
    BufferSubset::Kind kind, const BufferSubset *parent,
    ArrayRef<int64_t> shape, ArrayRef<BufferSubset::Range> ranges) {
  SmallVector<int64_t, 32> key{kind, reinterpret_cast<intptr_t>(parent)};
  llvm::append_range(key, shape);
  for (const BufferSubset::Range &range : ranges)
    for (LinearIndex index : {range.offset, range.size, range.stride})
      key.append(
          {reinterpret_cast<intptr_t>(index.terms.data()), index.constant});
  if (const BufferSubset *found = uniqued.lookup(key))
    return found;
  return uniqued[ArrayRef(key).copy(allocator)] =
             create(kind, parent, shape, ranges);
}

const BufferSubset *
BufferSubsetTable::getUnknownSubset(const BufferSubset *parent) {
  return create(BufferSubset::UnknownSubset, parent, kUnknownShape, {});
}

const BufferSubset *BufferSubsetTable::getSlice(const BufferSubset *parent,
                                                const SliceRanges &box) {
  SmallVector<BufferSubset::Range, 4> ranges;
  SmallVector<int64_t, 4> shape;
  bool isWhole = true;
  for (auto [offset, size, stride] : box) {
    BufferSubset::Range range{indices.get(offset), indices.get(size),
                              indices.get(stride)};
    if (range.size.is(1))
      range.stride = {{}, 1};
    isWhole &=
        range.offset.is(0) && range.stride.is(1) && range.size.isConstant();
    shape.push_back(range.size.isConstant() ? range.size.constant
                                            : ShapedType::kDynamic);
    ranges.push_back(range);
  }
  if (isWhole && parent->shape == ArrayRef(shape))
    return parent;
  return getUnique(BufferSubset::Slice, parent, shape, ranges);
}

const BufferSubset *BufferSubsetTable::getRankReduced(const BufferSubset *slice,
                                                      ShapedType type) {
  if (slice->kind != BufferSubset::Slice || type.hasStaticShape())
    return getReshape(slice, type);
  return getUnique(BufferSubset::Reshape, slice, type.getShape(), {});
}

const BufferSubset *BufferSubsetTable::getReshape(const BufferSubset *parent,
                                                  Type type) {
  parent = parent->stripReshape();
  ArrayRef<int64_t> shape = getShape(type);
  if (ShapedType::isDynamicShape(shape))
    return create(BufferSubset::Reshape, parent, shape, {});
  if (parent->shape == shape)
    return parent;
  return getUnique(BufferSubset::Reshape, parent, shape, {});
}

/// Moves both subsets up until they are equal or siblings.
static void ascendToCommonParent(const BufferSubset *&lhs,
                                 const BufferSubset *&rhs) {
  assert(lhs->buffer == rhs->buffer && "expected subsets of one buffer");
  while (lhs->depth > rhs->depth)
    lhs = lhs->parent;
  while (rhs->depth > lhs->depth)
    rhs = rhs->parent;
  while (lhs->parent != rhs->parent) {
    lhs = lhs->parent;
    rhs = rhs->parent;
  }
}

static bool areComparableSlices(const BufferSubset *lhs,
                                const BufferSubset *rhs) {
  return lhs->kind == BufferSubset::Slice && rhs->kind == BufferSubset::Slice &&
         lhs->ranges.size() == rhs->ranges.size();
}

bool BufferSubsetTable::areDisjoint(const BufferSubset::Range &lhs,
                                    const BufferSubset::Range &rhs) {
  if (lhs.size.is(0) || rhs.size.is(0))
    return true;
  auto isForward = [](const BufferSubset::Range &range) {
    return range.stride.isConstant() && range.stride.constant > 0;
  };
  if (!isForward(lhs) || !isForward(rhs))
    return false;
  auto endsBefore = [&](const BufferSubset::Range &first,
                        const BufferSubset::Range &second) {
    int64_t stride = first.stride.constant;
    LinearIndex end = indices.add(first.offset, first.size, stride);
    return indices.isKnownLessOrEqual(indices.add(end, {{}, 1 - stride}),
                                      second.offset);
  };
  if (endsBefore(lhs, rhs) || endsBefore(rhs, lhs))
    return true;
  LinearIndex distance = indices.add(lhs.offset, rhs.offset, -1);
  return lhs.stride == rhs.stride && distance.isConstant() &&
         distance.constant % lhs.stride.constant != 0;
}

bool BufferSubsetTable::mayOverlap(const BufferSubset *lhs,
                                   const BufferSubset *rhs) {
  if (lhs->buffer != rhs->buffer)
    return false;
  ascendToCommonParent(lhs, rhs);
  if (lhs == rhs || !areComparableSlices(lhs, rhs))
    return true;
  return llvm::none_of(llvm::zip(lhs->ranges, rhs->ranges), [&](auto pair) {
    return areDisjoint(std::get<0>(pair), std::get<1>(pair));
  });
}

bool BufferSubsetTable::contains(const BufferSubset *outer,
                                 const BufferSubset *inner) {
  outer = outer->stripReshape();
  if (outer->buffer != inner->buffer)
    return false;
  while (inner->depth > outer->depth)
    inner = inner->parent;
  if (inner == outer)
    return true;
  if (inner->parent != outer->parent || !areComparableSlices(outer, inner))
    return false;
  return llvm::all_of(llvm::zip(outer->ranges, inner->ranges), [&](auto pair) {
    auto [big, small] = pair;
    return big.stride.is(1) && small.stride.is(1) &&
           indices.isKnownLessOrEqual(big.offset, small.offset) &&
           indices.isKnownLessOrEqual(indices.add(small.offset, small.size),
                                      indices.add(big.offset, big.size));
  });
}

bool BufferSubsetTable::areSameOrDisjoint(const BufferSubset *lhs,
                                          const BufferSubset *rhs) {
  if (lhs == rhs)
    return true;
  if (lhs->shape != rhs->shape || ShapedType::isDynamicShape(lhs->shape))
    return false;
  lhs = lhs->stripReshape();
  rhs = rhs->stripReshape();
  if (lhs->parent != rhs->parent || !areComparableSlices(lhs, rhs))
    return false;
  return llvm::all_of(llvm::zip(lhs->ranges, rhs->ranges), [](auto pair) {
    auto [left, right] = pair;
    return left.size == right.size && left.stride == right.stride &&
           (left.size.is(1) || left.offset == right.offset);
  });
}

const BufferSubset *
BufferSubsetTable::getInvariantSuperset(const BufferSubset *subset,
                                        unsigned point) {
  while (subset->parent && subset->point >= point)
    subset = subset->parent;
  return subset;
}
