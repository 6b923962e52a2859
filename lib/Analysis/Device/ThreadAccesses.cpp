//===- ThreadAccesses.cpp - Conflicts between threads ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Device/ThreadAccesses.h"
#include "Analysis/Device/Mapping.h"
#include "Interfaces/Corrections.h"
#include "Support/IndexBounds.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/MapVector.h"

#include <numeric>

using namespace mlir;
using namespace mlir::hone;
using Coordinate = ThreadFootprint::Coordinate;
using Dimension = ThreadFootprint::Dimension;
using Term = ThreadFootprint::Term;

/// Factors stay below this, and a count this large stands for any. Their
/// products and the sums of those therefore do not overflow.
static constexpr int64_t kUnbounded = 1 << 28;
static constexpr size_t kMaxTermCount = 16, kMaxSubviewCount = 16;
static constexpr int64_t kMaxBlockDimension = 1024, kDefaultLaneCount = 32;

/// The greatest value of the sum of `terms`, or INT64_MAX / 2 if it has none.
static int64_t getSpan(ArrayRef<Term> terms) {
  int64_t span = 0;
  for (const Term &term : terms) {
    if (term.count >= kUnbounded)
      return INT64_MAX / 2;
    span += term.factor * (term.count - 1);
  }
  return span;
}

static bool isSmall(int64_t value) {
  return value > -kUnbounded && value < kUnbounded;
}

class ThreadAccesses::FootprintBuilder {
public:
  FootprintBuilder(ThreadAccesses &owner, const ThreadAccess &access,
                   unsigned depth, ThreadFootprint &footprint)
      : indices(owner.indices), uniformity(owner.uniformity),
        kernel(owner.memory.getKernel()),
        isMapped(owner.memory.usesMappedLoops()), access(access), depth(depth),
        footprint(footprint) {}

  void build();

private:
  /// A dimension of a view: `offset + terms + stride * index` in the base.
  struct ViewDimension {
    unsigned position;
    int64_t stride = 1, size;
    /// No further slice narrows it.
    bool isFinal = false;
  };

  void addCoordinates();
  void addGuard(Value condition);
  Coordinate *findCoordinate(Value value);
  bool isInvariant(LinearIndex index) const;
  bool decompose(LinearIndex index, int64_t factor, Dimension &dimension);
  std::optional<ThreadFootprint::Residue> matchResidue(OpFoldResult index);
  void narrow(ViewDimension &view, const Range &range);
  void finish(const ViewDimension &view);

  LinearIndexTable &indices;
  const Uniformity &uniformity;
  Operation *kernel;
  bool isMapped;
  const ThreadAccess &access;
  unsigned depth;
  ThreadFootprint &footprint;
  /// The mapping attribute of each induction variable around the op.
  llvm::SmallDenseMap<Value, Attribute, 4> mappedIds;
  llvm::SmallDenseMap<Attribute, LinearIndex, 2> upperBounds;
};

void ThreadAccesses::FootprintBuilder::addCoordinates() {
  bool isInMappedLoop = false;
  for (scf::ForallOp loop = getEnclosingMappedLoop(access.op); loop;
       loop = getEnclosingMappedLoop(loop)) {
    isInMappedLoop = true;
    if (uniformity.getDepth(&loop.getRegion()) <= depth)
      break;
    // With a mask, an id depends on more than these attributes.
    if (!getIterationCount(loop) ||
        loop.getMapping()->size() != size_t(loop.getRank())) {
      footprint.coordinates = {{UnitAttr::get(loop.getContext()), kUnbounded}};
      mappedIds.clear();
      return;
    }
    footprint.identifiesThread |= getMappingLevel(loop) == MappingLevel::Thread;
    for (auto [id, variable, bound] :
         llvm::zip_equal(*loop.getMapping(), loop.getInductionVars(),
                         loop.getMixedUpperBound())) {
      mappedIds[variable] = id;
      footprint.coordinates.push_back({id, *getConstantIntValue(bound)});
    }
  }
  // A collective op, such as the load of a matrix fragment, acts as its warp.
  if (footprint.identifiesThread ||
      (isInMappedLoop && isConvergent(access.op) && !isAsynchronous(access.op)))
    return;
  footprint.identifiesThread = true;
  Builder builder(kernel->getContext());
  if (isInMappedLoop) {
    footprint.coordinates.push_back(
        {builder.getStringAttr("lane"), kDefaultLaneCount});
    return;
  }
  // The mapping may still change the block size of a kernel with mapped loops.
  std::optional<std::array<int64_t, 3>> sizes =
      isMapped ? std::nullopt : getBlockSize(kernel);
  for (auto [index, name] : llvm::enumerate(ArrayRef<StringRef>{"x", "y", "z"}))
    footprint.coordinates.push_back(
        {builder.getStringAttr(name),
         sizes ? (*sizes)[index] : kMaxBlockDimension});
}

Coordinate *ThreadAccesses::FootprintBuilder::findCoordinate(Value value) {
  Attribute id = mappedIds.lookup(value);
  StringRef name;
  if (auto read = value.getDefiningOp<gpu::ThreadIdOp>()) {
    name = gpu::stringifyDimension(read.getDimension());
  } else if (value.getDefiningOp<gpu::LaneIdOp>()) {
    name = "lane";
  } else if (auto launch = dyn_cast<gpu::LaunchOp>(kernel)) {
    auto [x, y, z] = launch.getThreadIds();
    name = value == x ? "x" : value == y ? "y" : value == z ? "z" : "";
  }
  if (!name.empty())
    id = StringAttr::get(kernel->getContext(), name);
  auto *found = llvm::find_if(footprint.coordinates,
                              [&](Coordinate &each) { return each.id == id; });
  return found == footprint.coordinates.end() ? nullptr : found;
}

bool ThreadAccesses::FootprintBuilder::isInvariant(LinearIndex index) const {
  bool result = true;
  indices.forEachLeaf(index, [&](Value leaf) {
    result &= uniformity.isInvariant(leaf, depth);
  });
  return result;
}

/// Records `coordinate == constant` and `coordinate < bound`.
void ThreadAccesses::FootprintBuilder::addGuard(Value condition) {
  auto comparison = condition.getDefiningOp<arith::CmpIOp>();
  Coordinate *coordinate =
      comparison ? findCoordinate(comparison.getLhs()) : nullptr;
  if (!coordinate)
    return;
  LinearIndex bound = indices.get(comparison.getRhs());
  arith::CmpIPredicate predicate = comparison.getPredicate();
  if (predicate == arith::CmpIPredicate::eq && bound.isConstant())
    coordinate->constant = bound.constant;
  else if ((predicate == arith::CmpIPredicate::slt ||
            predicate == arith::CmpIPredicate::ult) &&
           isInvariant(bound) && isSmall(bound.constant) &&
           (!bound.isConstant() || bound.constant >= 0))
    upperBounds.try_emplace(coordinate->id, bound);
}

/// Adds `factor * index` to `dimension`. Fails unless that is linear in the
/// coordinates and in the induction variables that vary at `depth`.
bool ThreadAccesses::FootprintBuilder::decompose(LinearIndex index,
                                                 int64_t factor,
                                                 Dimension &dimension) {
  if (!isSmall(index.constant))
    return false;
  for (size_t step = 0; step < kMaxTermCount; ++step) {
    Value variable;
    indices.forEachLeaf(index, [&](Value leaf) {
      if (!uniformity.isInvariant(leaf, depth))
        variable = leaf;
    });
    if (!variable) {
      dimension.offset = indices.add(dimension.offset, index, factor);
      return dimension.terms.size() <= kMaxTermCount &&
             isSmall(dimension.offset.constant);
    }
    LinearIndex symbol = indices.get(variable);
    int64_t multiple = symbol.isConstant() ? 0 : index.getFactor(symbol);
    if (multiple <= 0 || !isSmall(multiple) || !isSmall(multiple * factor))
      return false;
    index = indices.add(index, symbol, -multiple);
    if (const Coordinate *coordinate = findCoordinate(variable)) {
      dimension.terms.push_back(
          {multiple * factor, coordinate->count, coordinate->id});
      continue;
    }
    scf::ForOp loop = scf::getForInductionVarOwner(variable);
    int64_t stride = loop ? getConstantIntValue(loop.getStep()).value_or(0) : 0;
    if (stride <= 0 || !isSmall(stride) || !isSmall(multiple * factor * stride))
      return false;
    LinearIndex lower = indices.get(loop.getLowerBound());
    LinearIndex length =
        indices.add(indices.get(loop.getUpperBound()), lower, -1);
    dimension.terms.push_back(
        {multiple * factor * stride,
         length.isConstant() && isSmall(length.constant)
             ? std::max<int64_t>(
                   1, llvm::divideCeilSigned(length.constant, stride))
             : kUnbounded});
    index = indices.add(index, lower, multiple);
  }
  return false;
}

/// Matches the index of a buffer that `memref.multibuffer` has expanded.
std::optional<ThreadFootprint::Residue>
ThreadAccesses::FootprintBuilder::matchResidue(OpFoldResult index) {
  auto value = dyn_cast<Value>(index);
  if (!value || !uniformity.isInvariant(value, depth))
    return std::nullopt;
  if (auto remainder = value.getDefiningOp<arith::RemUIOp>()) {
    LinearIndex dividend = indices.get(remainder.getLhs());
    // The unsigned value of a negative sum has another remainder.
    if (dividend.constant < 0)
      return std::nullopt;
    return ThreadFootprint::Residue{
        AffineExpr(),
        {LinearIndex{dividend.terms}},
        dividend.constant,
        getConstantIntValue(remainder.getRhs()).value_or(0)};
  }
  auto apply = value.getDefiningOp<affine::AffineApplyOp>();
  auto modulo = apply
                    ? dyn_cast<AffineBinaryOpExpr>(apply.getMap().getResult(0))
                    : nullptr;
  if (!modulo || modulo.getKind() != AffineExprKind::Mod ||
      !isa<AffineConstantExpr>(modulo.getRHS()))
    return std::nullopt;
  ThreadFootprint::Residue residue{
      modulo.getLHS(),
      {},
      0,
      cast<AffineConstantExpr>(modulo.getRHS()).getValue()};
  if (auto sum = dyn_cast<AffineBinaryOpExpr>(residue.expression);
      sum && sum.getKind() == AffineExprKind::Add &&
      isa<AffineConstantExpr>(sum.getRHS())) {
    residue.expression = sum.getLHS();
    residue.constant = cast<AffineConstantExpr>(sum.getRHS()).getValue();
  }
  for (Value operand : apply.getOperands())
    residue.operands.push_back(indices.get(operand));
  return residue;
}

void ThreadAccesses::FootprintBuilder::narrow(ViewDimension &view,
                                              const Range &range) {
  if (view.isFinal)
    return;
  Dimension dimension = footprint.dimensions[view.position];
  bool isWhole = dimension.offset.is(0) && dimension.terms.empty();
  int64_t stride = getConstantIntValue(range.stride).value_or(0);
  view.isFinal = stride <= 0 || !isSmall(stride) ||
                 !isSmall(stride * view.stride) ||
                 !decompose(indices.get(range.offset), view.stride, dimension);
  if (view.isFinal)
    return;
  view.size = std::clamp<int64_t>(
      getUpperBound(range.size).value_or(kUnbounded), 1, kUnbounded);
  if (isWhole && view.stride == 1 && view.size == 1)
    dimension.residue = matchResidue(range.offset);
  view.stride *= stride;
  footprint.dimensions[view.position] = std::move(dimension);
}

void ThreadAccesses::FootprintBuilder::finish(const ViewDimension &view) {
  Dimension &dimension = footprint.dimensions[view.position];
  dimension.terms.push_back({view.stride, view.size});
  llvm::erase_if(dimension.terms, [](Term term) { return term.count <= 1; });
  if (dimension.terms.size() != 1 || dimension.terms[0].factor != 1)
    return;
  if (auto bound = upperBounds.find(dimension.terms[0].id);
      bound != upperBounds.end())
    dimension.end = indices.add(dimension.offset, bound->second);
}

void ThreadAccesses::FootprintBuilder::build() {
  addCoordinates();
  for (Operation *op = access.op; op != kernel; op = op->getParentOp())
    if (auto condition = getEntryCondition(op->getBlock());
        condition && condition->second)
      addGuard(condition->first);
  llvm::sort(footprint.coordinates, [](Coordinate lhs, Coordinate rhs) {
    return lhs.id.getAsOpaquePointer() < rhs.id.getAsOpaquePointer();
  });
  if (!access.memref)
    return;

  SmallVector<memref::SubViewOp> subviews;
  Value base = access.memref;
  for (size_t count = 0; count < kMaxSubviewCount; ++count) {
    Operation *op = base.getDefiningOp();
    if (!isa_and_present<memref::SubViewOp, memref::CastOp>(op) ||
        !isa<MemRefType>(op->getOperand(0).getType()))
      break;
    if (auto subview = dyn_cast<memref::SubViewOp>(op))
      subviews.push_back(subview);
    base = op->getOperand(0);
  }
  auto type = dyn_cast<MemRefType>(base.getType());
  if (!type || !uniformity.isInvariant(base, depth) || !isInjective(type))
    return;
  footprint.base = base;
  footprint.dimensions.resize(type.getRank());
  SmallVector<ViewDimension, 0> views;
  for (auto [position, size] : llvm::enumerate(type.getShape()))
    views.push_back({unsigned(position), 1,
                     size >= 0 && isSmall(size) ? size : kUnbounded});
  for (memref::SubViewOp subview : llvm::reverse(subviews)) {
    SliceRanges ranges = *getAccessedSlice(subview.getSourceMutable());
    llvm::SmallBitVector dropped = subview.getDroppedDims();
    SmallVector<ViewDimension, 0> kept;
    for (auto [index, view] : llvm::enumerate(views)) {
      narrow(view, ranges[index]);
      if (dropped.test(index))
        finish(view);
      else
        kept.push_back(view);
    }
    views = std::move(kept);
  }
  if (llvm::count(access.op->getOperands(), access.memref) == 1)
    for (OpOperand &operand : access.op->getOpOperands())
      if (operand.get() == access.memref)
        if (std::optional<SliceRanges> ranges = getAccessedSlice(operand);
            ranges && ranges->size() == views.size())
          for (auto [view, range] : llvm::zip_equal(views, *ranges))
            narrow(view, range);
  for (const ViewDimension &view : views)
    finish(view);
}

const ThreadFootprint &ThreadAccesses::getFootprint(ThreadAccess &access,
                                                    unsigned depth) {
  // Clients go from inner to outer regions, and compare at two depths in each.
  for (auto [known, footprint] : ArrayRef(access.footprints).take_back(2))
    if (known == depth)
      return *footprint;
  ThreadFootprint &footprint = footprints.emplace_back();
  FootprintBuilder(*this, access, depth, footprint).build();
  access.footprints.emplace_back(depth, &footprint);
  return footprint;
}

void ThreadAccesses::collect(Operation *op,
                             SmallVectorImpl<ThreadAccess *> &found) {
  if (hasProperty(op, OpProperty::Barrier | OpProperty::Waits))
    return;
  llvm::SmallMapVector<Value, bool, 4> isWritten;
  for (MemoryAccess access : getMemoryAccesses(op)) {
    if (access.kind == MemoryAccess::Free ||
        (!access.value && isa<CallOpInterface>(op) &&
         !effects.mayAccessNonArgumentMemory(op)))
      continue;
    isWritten[access.isOfUnknownMemory() ? nullptr : access.value] |=
        access.kind == MemoryAccess::Write;
  }
  for (auto [memref, isWrite] : isWritten)
    found.push_back(&accesses.emplace_back(op, memref, isWrite));
}

bool ThreadAccesses::areDisjoint(const Dimension &lhs, const Dimension &rhs) {
  if (auto a = lhs.residue, b = rhs.residue;
      a && b && a->expression == b->expression && a->operands == b->operands &&
      a->modulus == b->modulus && a->modulus > 0 && isSmall(a->constant) &&
      isSmall(b->constant) && (a->constant - b->constant) % a->modulus)
    return true;
  auto precedes = [&](const Dimension &first, const Dimension &second) {
    LinearIndex distance = indices.add(second.offset, first.offset, -1);
    return (distance.isConstant() &&
            distance.constant > getSpan(first.terms)) ||
           (first.end && indices.isKnownLessOrEqual(*first.end, second.offset));
  };
  return precedes(lhs, rhs) || precedes(rhs, lhs);
}

/// Adds the coordinates that two threads have in common if they access the same
/// index, one in `lhs` and one in `rhs`.
static void addEqualCoordinates(const Dimension &lhs, const Dimension &rhs,
                                SmallVectorImpl<Attribute> &ids) {
  if (lhs.offset.terms.data() != rhs.offset.terms.data())
    return;
  // Both are within one set of indices: the common terms of the coordinates,
  // plus any of the other terms.
  SmallVector<Term> terms(lhs.terms), others(rhs.terms);
  for (Term &term : terms) {
    Term *match = llvm::find_if(others, [&](Term other) {
      return other.id == term.id && other.factor == term.factor;
    });
    if (match == others.end()) {
      term.id = nullptr;
      continue;
    }
    term.count = std::max(term.count, match->count);
    others.erase(match);
  }
  for (Term other : others)
    terms.push_back({other.factor, other.count});
  if (int64_t distance = std::abs(lhs.offset.constant - rhs.offset.constant))
    terms.push_back({distance, 2});
  std::ranges::stable_sort(terms, {}, &Term::factor);
  // An index determines the sums before and from `position`, like two digits.
  auto isDigitBoundary = [&](size_t position) {
    int64_t divisor = 0;
    for (Term term : ArrayRef(terms).drop_front(position))
      divisor = std::gcd(divisor, term.factor);
    return !divisor || divisor > getSpan(ArrayRef(terms).take_front(position));
  };
  for (auto [position, term] : llvm::enumerate(terms))
    if (term.id && isDigitBoundary(position) && isDigitBoundary(position + 1))
      ids.push_back(term.id);
}

/// Whether two buffers are different bytes of one byte array, which may itself
/// be at a dynamic offset.
static bool areDisjointViews(Value lhs, Value rhs) {
  auto precedes = [](Value firstBuffer, Value secondBuffer) {
    auto first = firstBuffer.getDefiningOp<memref::ViewOp>(),
         second = secondBuffer.getDefiningOp<memref::ViewOp>();
    if (!first || !second || first.getSource() != second.getSource())
      return false;
    std::optional<int64_t> begin = getConstantIntValue(first.getByteShift()),
                           next = getConstantIntValue(second.getByteShift()),
                           size = getSizeInBytes(first.getType(), first);
    return begin >= 0 && next >= 0 && size && *size <= *next - *begin;
  };
  return precedes(lhs, rhs) || precedes(rhs, lhs);
}

/// Whether the order of two updates cannot matter, but for rounding.
static bool areCommutingAtomics(Operation *lhs, Operation *rhs) {
  auto first = dyn_cast<memref::AtomicRMWOp>(lhs),
       second = dyn_cast<memref::AtomicRMWOp>(rhs);
  return first && second && first.getKind() == second.getKind() &&
         first.getKind() != arith::AtomicRMWKind::assign && lhs->use_empty() &&
         rhs->use_empty();
}

bool ThreadAccesses::mayConflict(ThreadAccess &lhs, ThreadAccess &rhs,
                                 unsigned depth) {
  if ((!lhs.isWrite && !rhs.isWrite) || areCommutingAtomics(lhs.op, rhs.op) ||
      (lhs.memref && rhs.memref && !memory.mayOverlap(lhs.memref, rhs.memref)))
    return false;
  const ThreadFootprint &first = getFootprint(lhs, depth),
                        &second = getFootprint(rhs, depth);
  SmallVector<Attribute> equalIds;
  if (first.base && first.base == second.base) {
    for (auto [left, right] :
         llvm::zip_equal(first.dimensions, second.dimensions)) {
      if (areDisjoint(left, right))
        return false;
      addEqualCoordinates(left, right, equalIds);
    }
  } else if (first.base && second.base &&
             areDisjointViews(first.base, second.base)) {
    return false;
  } else if (auto left = dyn_cast_if_present<BlockArgument>(first.base),
             right = dyn_cast_if_present<BlockArgument>(second.base);
             left && right && memory.areRotatingBuffers(left, right)) {
    return false;
  }
  return first.identifiesThread != second.identifiesThread ||
         first.coordinates != second.coordinates ||
         !llvm::all_of(first.coordinates, [&](const Coordinate &coordinate) {
           return coordinate.count <= 1 || coordinate.constant ||
                  llvm::is_contained(equalIds, coordinate.id);
         });
}
