//===- ReplaceOwnership.cpp - Starting over on ownership ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/OwnershipProver.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Transforms/Deallocation/DeallocPlacement.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::hone;
using bufferization::DeallocOp;

/// Whether `op` returns a buffer or its clone from `scope`, as upstream's
/// ownership pass does. That says nothing yet of its condition.
static bool isReturnClone(Operation *op, Operation *scope) {
  if (!isConditionalCopy(op) || op->getParentOp() != scope)
    return false;
  auto conditional = cast<scf::IfOp>(op);
  auto clone =
      dyn_cast<bufferization::CloneOp>(conditional.elseBlock()->front());
  return clone && clone->getNextNode() == conditional.elseYield() &&
         conditional.elseYield().getOperand(0) == clone &&
         conditional.thenYield().getOperand(0) == clone.getInput() &&
         llvm::all_of(op->getUsers(), [](Operation *user) {
           if (isa<memref::ExtractStridedMetadataOp>(user))
             return llvm::all_of(user->getUsers(), llvm::IsaPred<DeallocOp>);
           return isa<DeallocOp>(user) || isa<func::ReturnOp>(user);
         });
}

namespace {
/// The flags of the deallocs of one scope.
class OwnershipFlags {
public:
  explicit OwnershipFlags(const BufferOrigins &origins)
      : origins(origins),
        flow(origins.getScope(), [](Type type) { return type.isInteger(1); }) {}

  /// Assumes that `flag` is true only if `buffer` is on the scope's own heap.
  void assumeOwnership(Value buffer, Value flag) {
    if (!matchPattern(flag, m_Zero()))
      invariants.insert(
          {origins.findBaseBuffer(buffer).value_or(kNoBase), flag});
  }

  /// Proves all invariants, each from the others, and collects their flags.
  bool verifyInvariants();

  /// Whether the flags steer nothing but deallocs and copies for the caller.
  bool haveOnlyOwnershipUses(ArrayRef<DeallocOp> deallocs);

  ArrayRef<Value> getFlags() const { return flags.getArrayRef(); }

private:
  static constexpr unsigned kNoBase = ~0u - 2;
  bool verifyInvariant(BaseId base, Value flag);

  const BufferOrigins &origins;
  ValueFlow flow;
  SetVector<std::pair<unsigned, Value>> invariants;
  SetVector<Value> flags;
};
} // namespace

bool OwnershipFlags::verifyInvariant(BaseId base, Value flag) {
  if (base == kNoBase)
    return false;
  const BufferOrigins::BaseBuffer &buffer = origins[base];
  // The condition of a copy for the caller is among the invariants.
  bool isOnHeap =
      buffer.origins == BufferOrigins::Heap ||
      isReturnClone(buffer.value.getDefiningOp(), origins.getScope());
  if (matchPattern(flag, m_One()))
    return isOnHeap;
  flags.insert(flag);
  if (auto dealloc = flag.getDefiningOp<DeallocOp>()) {
    Value retained =
        dealloc.getRetained()[cast<OpResult>(flag).getResultNumber()];
    return isOnHeap || origins.findBaseBuffer(retained) == base;
  }
  if (auto either = flag.getDefiningOp<arith::OrIOp>()) {
    assumeOwnership(buffer.value, either.getLhs());
    assumeOwnership(buffer.value, either.getRhs());
    return true;
  }
  if (!flow.isForwarded(flag))
    return false;
  ArrayRef<FlowEdge> edges = flow.getIncoming(flag);
  auto select = flag.getDefiningOp<arith::SelectOp>();
  auto bufferSelect = buffer.value.getDefiningOp<arith::SelectOp>();
  bool areChosenTogether =
      edges.size() == buffer.inputs.size() &&
      (select
           ? bufferSelect &&
                 bufferSelect.getCondition() == select.getCondition()
           : getDefiningOpOrBlock(flag) == getDefiningOpOrBlock(buffer.value));
  for (auto [index, edge] : llvm::enumerate(edges))
    assumeOwnership(areChosenTogether ? origins[buffer.inputs[index].base].value
                                      : buffer.value,
                    edge.from->get());
  return true;
}

bool OwnershipFlags::verifyInvariants() {
  for (unsigned next = 0; next < invariants.size(); ++next)
    if (auto [base, flag] = invariants[next]; !verifyInvariant(base, flag))
      return false;
  return true;
}

bool OwnershipFlags::haveOnlyOwnershipUses(ArrayRef<DeallocOp> deallocs) {
  for (DeallocOp dealloc : deallocs)
    flags.insert_range(dealloc.getResults());
  DenseMap<OpOperand *, SmallVector<Value, 2>> phiUsers;
  for (const FlowEdge &edge : flow.getEdges())
    phiUsers[edge.from].push_back(edge.to);
  for (unsigned next = 0; next < flags.size(); ++next) {
    for (OpOperand &use : flags[next].getUses()) {
      Operation *user = use.getOwner();
      if (auto found = phiUsers.find(&use); found != phiUsers.end())
        flags.insert_range(found->second);
      else if (isa<arith::OrIOp>(user))
        flags.insert(user->getResult(0));
      else if (!isa<DeallocOp>(user) &&
               !isReturnClone(user, origins.getScope()))
        return false;
    }
  }
  return true;
}

/// Whether the buffers in `freed` can get new deallocs once the deallocs are
/// gone.
static bool canReinsertDeallocs(const BufferAnalysis &analysis,
                                const BitVector &freed) {
  const BufferOrigins &origins = analysis.origins;
  BitVector components(origins.size());
  for (BaseId base : freed.set_bits())
    components.set(origins[base].component);
  return llvm::all_of(llvm::seq(origins.size()), [&](BaseId base) {
    if (!components.test(origins[base].component))
      return true;
    // An external function may use a buffer until the program frees it, and a
    // new
    // free waits only for the calls in the block of its base buffer.
    bool mayFreeEarly =
        (analysis.uses.getEffects(base) & BufferEffect::Retained) &&
        (!analysis.uses.isRetained(base) ||
         !origins[base].value.getParentRegion()->hasOneBlock());
    if (analysis.liveness.hasNoDeallocPoint(base) ||
        (freed.test(base) && mayFreeEarly) ||
        (freed.test(base) && (origins[base].ownOrigins & BufferOrigins::Heap) &&
         !isFreedByDealloc(origins[base].value, analysis.calls)))
      return false;
    return !analysis.liveness.isTracked(base) ||
           llvm::all_of(analysis.uses[base], [&](BufferUses::Use use) {
             return use.kind < BufferUses::Free || isa<DeallocOp>(use.op);
           });
  });
}

LogicalResult hone::replaceOwnership(Rewriter &rewriter,
                                     const BufferAnalysis &analysis,
                                     ArrayRef<DeallocOp> deallocs,
                                     Report &report,
                                     SmallVectorImpl<Operation *> &inserted) {
  const BufferOrigins &origins = analysis.origins;
  Operation *scope = origins.getScope();
  OwnershipFlags ownership(origins);
  BitVector freed(origins.size());
  auto addEntry = [&](Value buffer, Value flag) {
    ownership.assumeOwnership(buffer, flag);
    if (auto base = origins.findBaseBuffer(buffer);
        base && !matchPattern(flag, m_Zero()))
      freed.set(*base);
  };
  for (DeallocOp dealloc : deallocs)
    for (auto [buffer, flag] :
         llvm::zip(dealloc.getMemrefs(), dealloc.getConditions()))
      addEntry(buffer, flag);
  SetVector<Operation *> copies;
  for (BaseId base : llvm::seq(origins.size())) {
    auto phi = origins[base].value.getDefiningOp<scf::IfOp>();
    if (!isReturnClone(phi, scope))
      continue;
    copies.insert(phi);
    addEntry(phi.thenYield().getOperand(0), phi.getCondition());
  }
  origins.propagateBackward(freed);
  if (!ownership.verifyInvariants() ||
      !ownership.haveOnlyOwnershipUses(deallocs) ||
      !canReinsertDeallocs(analysis, freed))
    return failure();

  DenseSet<Value> toFree;
  for (BaseId base : freed.set_bits())
    if (origins[base].ownOrigins)
      toFree.insert(origins[base].value);

  rewriter.setInsertionPointToStart(&scope->getRegion(0).front());
  Value falseValue = arith::ConstantOp::create(rewriter, scope->getLoc(),
                                               rewriter.getBoolAttr(false));
  SmallVector<Value> maybeDeadValues = {falseValue};
  for (Value flag : ownership.getFlags()) {
    rewriter.replaceAllUsesWith(flag, falseValue);
    if (!flag.getDefiningOp<DeallocOp>())
      maybeDeadValues.push_back(flag);
  }
  for (DeallocOp dealloc : deallocs) {
    report.addPassedRemark(dealloc, "replaced by deallocs after the last uses");
    llvm::copy_if(dealloc->getOperands(), std::back_inserter(maybeDeadValues),
                  [&](Value operand) {
                    return !copies.contains(operand.getDefiningOp());
                  });
    rewriter.eraseOp(dealloc);
  }
  DenseSet<OpOperand *> mustBeOwned;
  for (Operation *copy : copies) {
    mustBeOwned.insert_range(llvm::make_pointer_range(copy->getUses()));
    toFree.erase(cast<scf::IfOp>(copy).elseYield().getOperand(0));
    rewriter.replaceOp(copy, cast<scf::IfOp>(copy).thenYield().getOperand(0));
  }
  eraseUnusedProducers(rewriter, maybeDeadValues);

  placeDeallocs(
      rewriter, BufferAnalysis(scope, analysis.calls),
      {[&](Value origin) { return toFree.contains(origin); },
       [&](OpOperand &operand) { return mustBeOwned.contains(&operand); }},
      report, inserted);
  return success();
}
