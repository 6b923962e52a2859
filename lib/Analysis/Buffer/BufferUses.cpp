//===- BufferUses.cpp - What becomes of buffers ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferUses.h"
#include "Analysis/Semantics/CaptureTracker.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/DebugLog.h"

using namespace mlir;
using namespace mlir::hone;
bool hone::isConditionalDealloc(Operation *deallocOp) {
  return getEntryCondition(deallocOp->getBlock()) &&
         llvm::all_of(deallocOp->getBlock()->without_terminator(),
                      llvm::IsaPred<memref::DeallocOp,
                                    memref::ExtractStridedMetadataOp>) &&
         deallocOp->getParentOp()->getNumResults() == 0;
}

static BufferUses::Kind classifyDealloc(bufferization::DeallocOp dealloc,
                                        OpOperand &use) {
  unsigned index = use.getOperandNumber();
  if (index >= dealloc.getMemrefs().size() ||
      matchPattern(dealloc.getConditions()[index], m_Zero()))
    return BufferUses::IdentityUse;
  return dealloc.getRetained().empty() &&
                 matchPattern(dealloc.getConditions()[index], m_One())
             ? BufferUses::Free
             : BufferUses::MayFree;
}

/// Classifies a use by an op that is neither a call nor a terminator, apart
/// from what it captures.
static BufferUses::Kind classifyByEffects(OpOperand &use) {
  Operation *op = use.getOwner();
  if (isa<memref::DeallocOp>(op))
    return BufferUses::Free;
  if (isa<memref::ReallocOp>(op))
    return BufferUses::Reallocate;
  if (auto dealloc = dyn_cast<bufferization::DeallocOp>(op))
    return classifyDealloc(dealloc, use);
  bool deallocs =
      !isPlainAccess(use) &&
      llvm::any_of(getMemoryAccesses(op), [&](MemoryAccess access) {
        return access.kind == MemoryAccess::Free && access.value == use.get();
      });
  return deallocs ? BufferUses::MayFree : BufferUses::Access;
}

static BufferUses::Kind classifyCall(uint8_t effects) {
  if (effects & BufferEffect::Freed)
    return BufferUses::MayFree;
  if (effects & BufferEffect::Escapes)
    return BufferUses::Escape;
  return effects & BufferEffect::Reallocated ? BufferUses::Reallocate
                                             : BufferUses::Access;
}

/// Adds a use by each of `ops`, but for those after a dealloc in their block,
/// which ends the lifetime that the program states.
static void addAccesses(SmallVectorImpl<BufferUses::Use> &uses,
                        ArrayRef<Operation *> ops,
                        const BufferOrigins &origins) {
  if (ops.empty())
    return;
  llvm::SmallDenseMap<Block *, Operation *> deallocs;
  for (BufferUses::Use use : uses)
    if (use.kind == BufferUses::Free || use.kind == BufferUses::Reallocate)
      deallocs[use.op->getBlock()] = use.op;
  for (Operation *op : ops)
    if (Operation *deallocOp = deallocs.lookup(op->getBlock());
        origins.isReachable(op->getBlock()) &&
        (!deallocOp || op->isBeforeInBlock(deallocOp)))
      uses.push_back({op, BufferUses::Access});
}

void BufferUses::collect(BaseId base, const BufferFunctionSummaries &calls,
                         CaptureTracker &tracker) {
  SmallVector<Use, 3> &found = uses[base];
  Block *definingBlock = origins[base].value.getParentBlock();
  Captures captures;
  auto isKnownAlias = [&](Value value) {
    std::optional<BaseId> other = origins.findBaseBuffer(value);
    return other && (origins[*other].value != value ||
                     origins[*other].kind != BufferOrigins::Unknown);
  };

  auto classify = [&](OpOperand &use) -> std::optional<Kind> {
    Operation *op = use.getOwner();
    if (origins.isForwarded(use))
      return std::nullopt;
    if (op->hasTrait<OpTrait::ReturnLike>() &&
        op->getParentOp() == origins.getScope())
      return Return;
    if (std::optional<Reduction> reduction = findReduction(use);
        reduction && hasOwningCombiner(*reduction))
      return Reallocate;
    if (isa<memref::DistinctObjectsOp>(op))
      baseEffects[base] |= BufferEffect::AssumedDistinct;
    auto call = dyn_cast<CallOpInterface>(op);
    std::optional<uint8_t> kernelEffects = calls.getKernelEffects(use);
    if (!kernelEffects && (!call || op->hasTrait<OpTrait::IsTerminator>())) {
      tracker.trackOperand(use, definingBlock, isKnownAlias, captures);
      return classifyByEffects(use);
    }
    uint8_t effects =
        kernelEffects ? *kernelEffects : calls.getEffects(call, use);
    baseEffects[base] |= effects & BufferEffect::AssumedDistinct;
    if (effects & BufferEffect::Retained)
      tracker.trackRetention(op, definingBlock, captures);
    tracker.trackCompletion(op, definingBlock, captures);
    // An asynchronous result hides the buffer that it holds.
    return (effects & BufferEffect::Returned) &&
                   llvm::none_of(op->getResults(), isBuffer)
               ? Escape
               : classifyCall(effects);
  };

  Block *checkedBlock = nullptr;
  for (Value member : origins[base].members) {
    if (auto result = dyn_cast<OpResult>(member);
        result && isa<CallOpInterface>(result.getOwner()) &&
        calls.getResult(result).isRetained)
      tracker.trackRetention(result.getOwner(), definingBlock, captures);
    for (OpOperand &use : member.getUses()) {
      Operation *op = use.getOwner();
      if (!origins.isReachable(op->getBlock()))
        continue;
      if (std::optional<Kind> kind = classify(use))
        found.push_back({op, *kind});
      if (std::exchange(checkedBlock, op->getBlock()) != op->getBlock())
        tracker.trackEnclosingOps(op, definingBlock, captures);
    }
  }

  addAccesses(found, captures.users, origins);
  if (captures.deallocOp)
    found.push_back({captures.deallocOp, MayFree});
  if (captures.escape)
    found.push_back({captures.escape, Escape});
  if (captures.escape)
    LDBG("hone-buffers") << "base buffer " << base << " escapes at "
                         << captures.escape->getLoc();
  retained[base] = captures.isRetained;
  baseEffects[base] |=
      (captures.isRetained ? BufferEffect::Retained : 0) |
      (captures.isAddressTaken ? BufferEffect::AddressTaken : 0);
}

/// A pointer that was kept stays valid in the blocks of the base buffers that
/// its buffer flows into.
void BufferUses::addRetainingUses(CaptureTracker &tracker) {
  origins.propagateForward(retained);
  for (BaseId base : retained.set_bits()) {
    Value value = origins[base].value;
    Block *definingBlock = value.getParentBlock();
    if (origins[base].inputs.empty() || definingBlock->empty())
      continue;
    Captures captures;
    Operation *definition = value.getDefiningOp();
    tracker.trackRetention(definition ? definition : &definingBlock->front(),
                           definingBlock, captures);
    addAccesses(uses[base], captures.users, origins);
  }
}

BufferUses::BufferUses(const BufferOrigins &origins,
                       const BufferFunctionSummaries &calls)
    : origins(origins), uses(origins.size()), baseEffects(origins.size()),
      escapes(origins.size()), foldedIntoInputs(origins.size()),
      retained(origins.size()), consumedArguments(origins.size()) {
  CaptureTracker tracker(calls.getTransitiveEffects());
  for (BaseId base : llvm::seq(origins.size()))
    if (!origins.isDefinedOutside(base))
      collect(base, calls, tracker);
  addRetainingUses(tracker);
  for (BaseId base : llvm::seq(origins.size())) {
    const BufferOrigins::BaseBuffer &phi = origins[base];
    foldedIntoInputs[base] =
        phi.kind == BufferOrigins::Select && phi.outputs.empty() &&
        llvm::all_of(uses[base], [](Use use) { return use.kind == Access; });
    for (const BufferOrigins::Input &input : phi.inputs) {
      if (foldedIntoInputs[base])
        llvm::append_range(uses[input.base], uses[base]);
      else if (input.operand)
        uses[input.base].push_back(
            {input.operand->getOwner(),
             phi.kind == BufferOrigins::Phi ? Forward : IdentityUse});
    }
  }
  propagateEffects();

  // If the function returns no buffer that it owns, it must free it, which
  // not every caller expects.
  for (BaseId base : llvm::seq(origins.size()))
    consumedArguments[base] =
        origins[base].kind == BufferOrigins::Argument &&
        (baseEffects[base] & BufferEffect::Reallocated) &&
        ((baseEffects[base] & BufferEffect::Returned) ||
         calls.isLastUseInAllCallers(cast<BlockArgument>(origins[base].value)));
}

static uint8_t getEffectsOf(BufferUses::Use use,
                            const BufferOrigins::BaseBuffer &base) {
  switch (use.kind) {
  case BufferUses::Escape:
    return BufferEffect::Escapes;
  case BufferUses::Return:
    return BufferEffect::Returned;
  case BufferUses::Reallocate:
    return BufferEffect::Reallocated;
  case BufferUses::Free:
    return !base.inputs.empty() && isConditionalDealloc(use.op)
               ? BufferEffect::FreedIfOwned
               : BufferEffect::Freed;
  case BufferUses::MayFree:
    return !base.inputs.empty() && isa<bufferization::DeallocOp>(use.op)
               ? BufferEffect::FreedIfOwned
               : BufferEffect::Freed;
  default:
    return 0;
  }
}

void BufferUses::propagateEffects() {
  SmallVector<unsigned> worklist;
  for (BaseId base : llvm::seq(origins.size())) {
    for (Use use : uses[base]) {
      if (use.kind == Escape)
        escapes[base] = use.op;
      baseEffects[base] |= getEffectsOf(use, origins[base]);
    }
    if (baseEffects[base])
      worklist.push_back(base);
  }
  while (!worklist.empty()) {
    BaseId base = worklist.pop_back_val();
    for (const BufferOrigins::Input &input : origins[base].inputs) {
      if (!(baseEffects[base] & ~baseEffects[input.base]))
        continue;
      baseEffects[input.base] |= baseEffects[base];
      if (!escapes[input.base])
        escapes[input.base] = escapes[base];
      worklist.push_back(input.base);
    }
  }
}
