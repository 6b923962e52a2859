//===- CarriedValues.cpp - What control flow carries ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/CarriedValues.h"
#include "Support/BranchUtils.h"
#include "Support/GraphAlgorithms.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

Operation *CarriedValues::CarriedValueOwner::getOp() const {
  if (auto *block = dyn_cast<Block *>(owner))
    return &block->front();
  return cast<Operation *>(owner);
}

CarriedValues::CarriedValues(const Targets &targets,
                             function_ref<bool(Type)> typeFilter,
                             bool blocksOnly) {
  targets.walk([&](Operation *op) {
    if (op->getNumRegions() == 0)
      return;
    auto model = blocksOnly ? nullptr : dyn_cast<CarriedValuesOpInterface>(op);
    if (model) {
      unsigned begin = size();
      bool isIsolated = op->hasTrait<OpTrait::IsIsolatedFromAbove>();
      model.forEachCarriedValue([&](CarriedValue value) {
        // No outside value can take the place of one in an isolated op.
        if (isIsolated && value.kind == CarriedValue::Forwarded)
          value.kind = CarriedValue::Combined;
        carried.push_back(std::move(value));
      });
      if (begin != size())
        ownerOps.push_back({op, begin, size()});
    }
    for (Region &region : op->getRegions())
      if (!region.empty() && !region.hasOneBlock())
        addBlockArguments(region);
  });

  indexOf.reserve(2 * size());
  for (auto [index, entry] : llvm::enumerate(carried)) {
    assert(!entry.values.empty() && "expected an argument or a result");
    if (typeFilter && !typeFilter(entry.values.front().getType()))
      entry.kind = CarriedValue::Fixed;
    if (entry.kind != CarriedValue::Fixed)
      for (Value value : entry.values)
        indexOf[value] = index;
  }
}

void CarriedValues::addBlockArguments(Region &region) {
  DenseMap<Block *, unsigned> beginOf;
  for (Block &block : llvm::drop_begin(region))
    if (!block.args_empty())
      beginOf[&block] = 0;
  if (beginOf.empty())
    return;

  BlockSet reachable = getReachableBlocks(region);
  for (Block &block : llvm::drop_begin(region)) {
    if (block.args_empty())
      continue;
    beginOf[&block] = size();
    ownerOps.push_back({&block, size(), size() + block.getNumArguments()});
    // What enters a block that never runs need not dominate it.
    auto kind = reachable.contains(&block) ? CarriedValue::Forwarded
                                           : CarriedValue::Combined;
    for (Value argument : block.getArguments())
      carried.push_back({kind, {argument}, {}, {}});
  }

  for (Block &block : region) {
    if (block.hasNoSuccessors())
      continue;
    SmallVector<OperandRange, 2> forwarded;
    if (auto branch = dyn_cast<BranchOpInterface>(block.back()))
      forwarded = getForwardedOperands(branch);
    for (auto [edge, successor] : llvm::enumerate(block.getSuccessors())) {
      unsigned numArguments = successor->getNumArguments();
      unsigned numProduced =
          numArguments - (forwarded.empty() ? 0 : forwarded[edge].size());
      for (unsigned position : llvm::seq(numArguments)) {
        CarriedValue &entry = carried[beginOf[successor] + position];
        if (position < numProduced)
          entry.kind = CarriedValue::Fixed;
        else
          entry.sources.push_back(forwarded[edge].getBase() + position -
                                  numProduced);
      }
    }
  }
}

std::optional<unsigned> CarriedValues::find(Value value) const {
  if (Operation *op = value.getDefiningOp(); op && op->getNumRegions() == 0)
    return std::nullopt;
  auto found = indexOf.find(value);
  return found == indexOf.end() ? std::nullopt : std::optional(found->second);
}

namespace {
/// The graph of what some carried values are made from. Their values are the
/// first nodes, in order.
class SourceGraph {
public:
  SourceGraph(const CarriedValues &carried, ArrayRef<unsigned> indices) {
    nodeOf.reserve(3 * indices.size());
    for (unsigned index : indices)
      for (Value value : carried[index].values)
        getNode(value);
    for (unsigned index : indices)
      for (size_t left = carried[index].values.size(); left; --left) {
        for (OpOperand *source : carried[index].sources)
          edges.addEdge(getNode(source->get()));
        edges.finishNode();
      }
  }

  /// Adds the remaining nodes. `getInputs` gives the edges of each.
  void complete(function_ref<ValueRange(Value)> getInputs) {
    while (edges.size() < values.size()) {
      for (Value input : getInputs(values[edges.size()]))
        edges.addEdge(getNode(input));
      edges.finishNode();
    }
  }

  IndexGraph edges;
  SmallVector<Value> values;

private:
  unsigned getNode(Value value) {
    auto [entry, isNew] = nodeOf.try_emplace(value, values.size());
    if (isNew)
      values.push_back(value);
    return entry->second;
  }

  DenseMap<Value, unsigned> nodeOf;
};
} // namespace

/// Whether `value`, which reaches `phi` along its sources, is visible there.
static bool isVisibleAt(Value phi, Value value) {
  Region *region = value.getParentRegion();
  if (Operation *op = phi.getDefiningOp())
    return region->getParentOp() != op;
  Block *block = phi.getParentBlock();
  return !block->isEntryBlock() ||
         region->getParentOp() != block->getParentOp();
}

void CarriedValues::forEachInvariant(const BitVector &replaced,
                                     ReplaceFn callback) const {
  SmallVector<unsigned> candidates;
  for (unsigned index : llvm::seq(size()))
    if (carried[index].kind == CarriedValue::Forwarded && !replaced[index])
      candidates.push_back(index);
  SourceGraph graph(*this, candidates);
  graph.complete([](Value) { return ValueRange(); });
  SmallVector<unsigned> resolved =
      resolvePhis(graph.edges, [&](unsigned phi, unsigned value) {
        return isVisibleAt(graph.values[phi], graph.values[value]);
      });

  unsigned node = 0;
  for (unsigned index : candidates) {
    SmallVector<Value, 2> replacements;
    for (unsigned end = node + carried[index].values.size(); node < end; ++node)
      if (resolved[node] != node)
        replacements.push_back(graph.values[resolved[node]]);
    if (replacements.size() == carried[index].values.size())
      callback(index, replacements);
  }
}

void CarriedValues::forEachDuplicate(const BitVector &replaced,
                                     ReplaceFn callback) const {
  // Values can be equal only if they have one type and are defined together.
  auto getOwnerAndType = [](Value value) -> std::pair<void *, Type> {
    if (Operation *op = value.getDefiningOp())
      return {op, value.getType()};
    return {value.getParentBlock(), value.getType()};
  };
  SmallVector<unsigned> candidates;
  for (const CarriedValueOwner &ownerOp : ownerOps) {
    llvm::SmallDenseMap<std::pair<void *, Type>, unsigned> counts;
    SmallVector<unsigned> forwarded;
    for (unsigned index : ownerOp.getIndices())
      if (carried[index].kind == CarriedValue::Forwarded && !replaced[index]) {
        forwarded.push_back(index);
        ++counts[getOwnerAndType(carried[index].values.front())];
      }
    for (unsigned index : forwarded)
      if (counts[getOwnerAndType(carried[index].values.front())] > 1)
        candidates.push_back(index);
  }

  SourceGraph graph(*this, candidates);
  SmallVector<unsigned> classOf;
  unsigned numClasses = 0;
  auto classify = [&](auto &classes, auto key) {
    auto [entry, isNew] = classes.try_emplace(key, numClasses);
    numClasses += isNew;
    classOf.push_back(entry->second);
  };
  DenseMap<std::pair<void *, Type>, unsigned> classOfOwner;
  for (Value value : ArrayRef(graph.values).take_front(graph.edges.size()))
    classify(classOfOwner, getOwnerAndType(value));
  DenseMap<Operation *, unsigned, OpStructureInfo> classOfShape;
  graph.complete([&](Value value) -> ValueRange {
    Operation *op = value.getDefiningOp();
    // Equal ops that make a tensor or buffer from nothing but sizes, such as
    // tensor.empty, stand for separate storage.
    auto isShaped = llvm::IsaPred<TensorType, BaseMemRefType>;
    if (!op || op->getNumRegions() || op->getNumResults() != 1 ||
        !isMemoryEffectFree(op) ||
        (isShaped(value.getType()) &&
         llvm::none_of(op->getOperandTypes(), isShaped))) {
      classOf.push_back(numClasses++);
      return {};
    }
    classify(classOfShape, op);
    return op->getOperands();
  });

  SmallVector<std::optional<unsigned>> firstOfClass(
      refinePartition(graph.edges, classOf));
  unsigned node = 0;
  for (unsigned index : candidates) {
    std::optional<unsigned> &first = firstOfClass[classOf[node]];
    if (first)
      callback(index, carried[*first].values);
    else
      first = index;
    node += carried[index].values.size();
  }
}
