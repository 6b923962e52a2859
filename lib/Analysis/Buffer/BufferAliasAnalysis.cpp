//===- BufferAliasAnalysis.cpp - Live buffers that may alias --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace mlir::hone;

static constexpr size_t kMaxScannedOutputs = 4;

/// Phis of one site take their inputs together. Any result of a call may be
/// any of its inputs.
static unsigned getIncomingIndex(const BufferOrigins::BaseBuffer &phi,
                                 unsigned index) {
  return phi.kind == BufferOrigins::Call ? 0 : index;
}

BufferAliasAnalysis::BufferAliasAnalysis(const BufferOrigins &origins,
                                         const BufferLiveness &liveness)
    : origins(origins), liveness(liveness), mayAliases(origins.size()),
      earlierAliasCounts(origins.size()), saturated(origins.size()) {
  auto tracked =
      llvm::make_filter_range(llvm::seq(origins.size()), [&](BaseId base) {
        return liveness.isTracked(base);
      });
  for (BaseId base : llvm::seq(origins.size()))
    if (origins[base].isApproximate)
      saturated.set(origins[base].component);
  for (BaseId base : tracked)
    for (auto [phi, index] : origins[base].outputs)
      phiUsers[{base, getDefiningOpOrBlock(origins[phi].value),
                getIncomingIndex(origins[phi], index)}]
          .push_back(phi);
  for (BaseId base : tracked)
    propagateAlias(base, base);
  while (!pending.empty()) {
    auto [later, earlier] = pending.top();
    pending.pop();
    propagateAlias(later, earlier);
    propagateAlias(earlier, later);
  }
  computeMustAliasPairs();
}

void BufferAliasAnalysis::add(BaseId later, BaseId earlier) {
  if (later == earlier ||
      !indexOf.try_emplace(std::minmax(later, earlier), pairs.size()).second)
    return;
  // A result of a call is a phi of the results before it, never after.
  auto laterResult = dyn_cast<OpResult>(origins[later].value);
  auto earlierResult = dyn_cast<OpResult>(origins[earlier].value);
  if (origins[earlier].kind == BufferOrigins::Call && laterResult &&
      laterResult.getOwner() == earlierResult.getOwner() &&
      laterResult.getResultNumber() < earlierResult.getResultNumber())
    std::swap(later, earlier);
  assert(origins[later].component == origins[earlier].component &&
         "only flow makes aliases");
  LDBG("hone-buffers") << "base buffer " << later << " may alias " << earlier;
  pairs.push_back({later, earlier});
  pending.push({later, earlier});
  mayAliases[later].push_back(earlier);
  mayAliases[earlier].push_back(later);
  if (++earlierAliasCounts[later] > kMaxMayAliases)
    saturated.set(origins[later].component);
}

/// The outputs of `base` that may be passed while `mayAlias` is live. A
/// long-lived buffer may have as many outputs as short-lived may-aliases.
SmallVector<BufferOrigins::Output>
BufferAliasAnalysis::getOutputsLiveWith(BaseId base, BaseId mayAlias) {
  ArrayRef<BufferOrigins::Output> outputs = origins[base].outputs;
  std::optional<SmallVector<Operation *>> liveOps;
  if (outputs.size() > kMaxScannedOutputs)
    liveOps = liveness.getLiveOps(mayAlias, outputs.size());
  if (!liveOps)
    return llvm::to_vector(outputs);

  auto [entry, isNew] = outputsByOp.try_emplace(base);
  for (BufferOrigins::Output output :
       outputs.take_front(isNew ? outputs.size() : 0)) {
    const BufferOrigins::BaseBuffer &phi = origins[output.base];
    OpOperand *operand = phi.inputs[output.inputIndex].operand;
    for (Operation *op = operand ? operand->getOwner()
                                 : phi.value.getDefiningOp();
         op != origins.getScope(); op = op->getParentOp())
      entry->second[op].push_back(output);
  }
  SmallVector<BufferOrigins::Output> near;
  for (Operation *op : *liveOps)
    llvm::append_range(near, entry->second.lookup(op));
  return near;
}

/// `base` may share with `mayAlias`, so the phis that it is given to may
/// too.
void BufferAliasAnalysis::propagateAlias(BaseId base, BaseId mayAlias) {
  if (isSaturated(base))
    return;
  for (auto [phi, index] : getOutputsLiveWith(base, mayAlias)) {
    if (isSaturated(base))
      return;
    if (!liveness.isTracked(phi))
      continue;
    Value value = origins[phi].value;
    bool isRedefined = origins[phi].kind == BufferOrigins::Phi &&
                       getDefiningOpOrBlock(origins[mayAlias].value) ==
                           getDefiningOpOrBlock(value);
    if (!isRedefined &&
        liveness.getState(mayAlias, DeallocPoint::afterDefinition(value)) !=
            BufferLiveness::Dead)
      add(phi, mayAlias);
    auto siblings = phiUsers.find({mayAlias, getDefiningOpOrBlock(value),
                                   getIncomingIndex(origins[phi], index)});
    if (siblings != phiUsers.end())
      for (BaseId sibling : siblings->second)
        add(std::max(phi, sibling), std::min(phi, sibling));
  }
}

std::pair<unsigned, unsigned>
BufferAliasAnalysis::getInputs(Pair pair, unsigned index) const {
  const BufferOrigins::BaseBuffer &later = origins[pair.later];
  const BufferOrigins::BaseBuffer &earlier = origins[pair.earlier];
  bool areSiblings =
      later.kind == BufferOrigins::Phi &&
      getDefiningOpOrBlock(later.value) == getDefiningOpOrBlock(earlier.value);
  return {later.inputs[index].base,
          areSiblings ? earlier.inputs[index].base : pair.earlier};
}

/// Assumes that all pairs are the same, and retracts what does not hold.
void BufferAliasAnalysis::computeMustAliasPairs() {
  mayDiffer.resize(pairs.size());
  SmallVector<SmallVector<unsigned, 1>, 0> dependents(pairs.size());
  for (auto [index, pair] : llvm::enumerate(pairs)) {
    const BufferOrigins::BaseBuffer &later = origins[pair.later];
    mayDiffer[index] = later.ownOrigins;
    for (unsigned input : llvm::seq<unsigned>(later.inputs.size())) {
      auto [lhs, rhs] = getInputs(pair, input);
      auto found = indexOf.find(std::minmax(lhs, rhs));
      if (found != indexOf.end())
        dependents[found->second].push_back(index);
      else if (lhs != rhs)
        mayDiffer.set(index);
    }
  }
  SmallVector<unsigned> worklist(mayDiffer.set_bits());
  while (!worklist.empty())
    for (unsigned dependent : dependents[worklist.pop_back_val()])
      if (!mayDiffer.test(dependent)) {
        mayDiffer.set(dependent);
        worklist.push_back(dependent);
      }
}

AliasResult::Kind BufferAliasAnalysis::get(BaseId lhs, BaseId rhs) const {
  if (lhs == rhs)
    return AliasResult::MustAlias;
  if (origins[lhs].component == origins[rhs].component && isSaturated(lhs))
    return AliasResult::MayAlias;
  auto found = indexOf.find(std::minmax(lhs, rhs));
  if (found == indexOf.end())
    return AliasResult::NoAlias;
  return mayDiffer.test(found->second) ? AliasResult::MayAlias
                                       : AliasResult::MustAlias;
}

/// Whether `fresh` is allocated when `other` is already defined. Dominance
/// across blocks is left to the analysis of pairs.
static bool isAllocatedAfter(const BufferOrigins::BaseBuffer &fresh,
                             Value other) {
  // The result of a reduction may be the buffer of its init.
  if (!(fresh.kind & (BufferOrigins::Heap | BufferOrigins::Stack)) ||
      !fresh.value.getDefiningOp() ||
      fresh.value.getDefiningOp()->getNumRegions())
    return false;
  Operation *op = other.getParentBlock()->findAncestorOpInBlock(
      *fresh.value.getDefiningOp());
  Operation *definition = other.getDefiningOp();
  return op && (!definition || definition->isBeforeInBlock(op));
}

AliasResult::Kind BufferAnalysis::compare(Value lhs, Value rhs) const {
  if (lhs == rhs)
    return AliasResult::MustAlias;
  std::optional<BaseId> lhsBase = origins.findBaseBuffer(lhs);
  std::optional<BaseId> rhsBase = origins.findBaseBuffer(rhs);
  if (!lhsBase || !rhsBase)
    return AliasResult::MayAlias;
  if (lhsBase == rhsBase)
    return AliasResult::MustAlias;
  const BufferOrigins::BaseBuffer &a = origins[*lhsBase],
                                  &b = origins[*rhsBase];
  if (!origins.mayAlias(lhs, rhs) || isAllocatedAfter(a, b.value) ||
      isAllocatedAfter(b, a.value))
    return AliasResult::NoAlias;
  if (a.kind == BufferOrigins::Global && b.kind == BufferOrigins::Global)
    return AliasResult::MustAlias;

  auto isLiveAt = [&](BaseId base, Value value) {
    return liveness.getState(base, DeallocPoint::afterDefinition(value)) !=
           BufferLiveness::Dead;
  };
  bool arePaired = liveness.isTracked(*lhsBase) &&
                   liveness.isTracked(*rhsBase) &&
                   !aliasing.isSaturated(*lhsBase) &&
                   (isLiveAt(*lhsBase, b.value) || isLiveAt(*rhsBase, a.value));
  if (arePaired && aliasing.get(*lhsBase, *rhsBase) != AliasResult::NoAlias)
    return aliasing.get(*lhsBase, *rhsBase);

  // The pairs speak only of heap buffers.
  constexpr uint8_t kOutside = BufferOrigins::Argument | BufferOrigins::Global;
  bool areHeapOnly = (a.origins & b.origins) == BufferOrigins::Heap &&
                     !((a.origins | b.origins) & BufferOrigins::Unknown) &&
                     !((a.origins & kOutside) && (b.origins & kOutside));
  return arePaired && areHeapOnly ? AliasResult::NoAlias
                                  : AliasResult::MayAlias;
}
