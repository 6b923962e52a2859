//===- CaptureTracker.cpp - References that outlive a use -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Semantics/CaptureTracker.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Interfaces/Corrections.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/VectorInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::hone;

/// A buffer whose derived values have more uses counts as escaped, which bounds
/// the work.
static constexpr unsigned kMaxDerivedUses = 4096;

/// Whether a value of `type` may be an address, or hold one.
static bool canHoldReference(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    type = vector.getElementType();
  return !isPointerFreeType(type) || type.isIndex() ||
         (type.isInteger() && type.getIntOrFloatBitWidth() >= 32);
}

static bool isMemRefOrTensor(Type type) {
  return isa<BaseMemRefType, TensorType>(type);
}

/// Whether the integer results of `op`, which takes a memref or a tensor and
/// does not access it, are known to be no address.
static bool returnsOnlyMetadata(Operation *op) {
  return !isa<memref::ExtractAlignedPointerAsIndexOp>(op) &&
         llvm::is_contained({"bufferization", "memref", "shape", "tensor"},
                            op->getName().getDialectNamespace());
}

bool hone::isPlainAccess(OpOperand &use) {
  Operation *op = use.getOwner();
  // A memref may itself be the element that is stored.
  return isa<memref::LoadOp, memref::StoreOp, memref::CopyOp, memref::DeallocOp,

             VectorTransferOpInterface, linalg::LinalgOp>(op) &&
         llvm::none_of(op->getOperandTypes(), [&](Type type) {
           return getElementTypeOrSelf(type) == use.get().getType();
         });
}

bool hone::mayCaptureArgument(CallOpInterface call, FunctionOpInterface callee,
                              unsigned index) {
  if (isRunnerUtilityCall(call))
    return false;
  return !callee || index >= callee.getNumArguments() ||
         (!callee.getArgAttr(index, kNoCaptureAttrName) &&
          !callee.getArgAttr(index, "llvm.nocapture"));
}

/// The search from one use of a buffer.
class CaptureTracker::Search {
public:
  Search(CaptureTracker &tracker, Block *definingBlock,
         function_ref<bool(Value)> isKnownAlias, Captures &captures)
      : tracker(tracker), definingBlock(definingBlock),
        isKnownAlias(isKnownAlias), captures(captures) {}

  void run(OpOperand &start);

private:
  /// How a value leads to the buffer, as a set of bits.
  enum Relation : uint8_t {
    /// It points into the buffer.
    Reference = 1 << 0,
    /// It points to memory that holds such a value.
    Table = 1 << 1,
  };

  struct DerivedValue {
    Value value;
    uint8_t relation;
    /// For a value in a callee, the call in the buffer's own function.
    Operation *call;
  };

  void add(Value value, uint8_t relation);
  void addStoredInto(Operation *op);
  void visitUse(OpOperand &use);
  void visitCall(CallOpInterface call, OpOperand &use);
  void visitRegionEdge(Operation *regionOp, OpOperand &use);
  void visitResults(OpOperand &use, bool isAccessed);
  void escape(Operation *op) {
    if (!captures.escape)
      captures.escape = current.call ? current.call : op;
  }

  /// The block whose execution bounds the values that `current` leads to.
  Block *getDefiningBlock() {
    if (!current.call)
      return definingBlock;
    return &current.value.getParentRegion()
                ->getParentOfType<FunctionOpInterface>()
                .front();
  }

  CaptureTracker &tracker;
  Block *definingBlock;
  function_ref<bool(Value)> isKnownAlias;
  Captures &captures;
  DerivedValue current = {};
  bool isAtStart = true;
  /// Until then, no buffer of integers is a table.
  bool hasStoredInteger = false;
  SmallVector<DerivedValue, 4> worklist;
  llvm::SmallDenseMap<Value, uint8_t, 4> relations;
};

void CaptureTracker::Search::run(OpOperand &start) {
  current = {start.get(), Reference, nullptr};
  visitUse(start);
  isAtStart = false;

  unsigned useCount = 0;
  while (!worklist.empty() && !captures.escape) {
    current = worklist.pop_back_val();
    for (OpOperand &use : current.value.getUses()) {
      Operation *op = use.getOwner();
      if (++useCount > kMaxDerivedUses)
        return escape(start.getOwner());
      Captures enclosing;
      tracker.trackEnclosingOps(op, getDefiningBlock(), enclosing);
      tracker.trackCompletion(op, getDefiningBlock(), enclosing);
      if (enclosing.escape)
        return escape(enclosing.escape);
      if (!current.call) {
        captures.users.push_back(op);
        captures.users.append(enclosing.users);
      }
      visitUse(use);
    }
  }
}

void CaptureTracker::Search::add(Value value, uint8_t relation) {
  if (isAtStart && relation == Reference && isKnownAlias(value))
    return;
  if (!hasStoredInteger && isMemRefOrTensor(value.getType()) &&
      isPointerFreeType(getElementTypeOrSelf(value)))
    relation &= ~Table;
  uint8_t &known = relations[value];
  if ((known | relation) != known)
    worklist.push_back({value, known |= relation, current.call});
}

/// `op` copies a reference into the memory that it writes.
void CaptureTracker::Search::addStoredInto(Operation *op) {
  hasStoredInteger |= isPointerFreeType(current.value.getType());
  for (MemoryAccess access : getMemoryAccesses(op)) {
    if (access.kind != MemoryAccess::Write)
      continue;
    Value table = access.value ? skipViews(access.value) : nullptr;
    // A table that outlives the buffer's block could be read after it.
    Operation *allocation = table ? table.getDefiningOp() : nullptr;
    if (!allocation || !hasEffect<MemoryEffects::Allocate>(allocation, table) ||
        !tracker.dominance.dominates(getDefiningBlock(),
                                     allocation->getBlock()))
      return escape(op);
    add(table, Table);
  }
}

void CaptureTracker::Search::visitUse(OpOperand &use) {
  Operation *op = use.getOwner();
  if (op->hasTrait<OpTrait::IsTerminator>()) {
    // `visitCall` has assumed that the callee returns the reference.
    if (current.call && op->hasTrait<OpTrait::ReturnLike>() &&
        isa<FunctionOpInterface>(op->getParentOp()))
      return;
    // A block that the buffer's own dominates cannot outlive it.
    if (auto branch = dyn_cast<BranchOpInterface>(op))
      if (std::optional<BlockArgument> argument =
              branch.getSuccessorBlockArgument(use.getOperandNumber());
          argument && tracker.dominance.properlyDominates(getDefiningBlock(),
                                                          argument->getOwner()))
        return add(*argument, current.relation);
    if (op->getParentRegion() == getDefiningBlock()->getParent() ||
        op->getNumSuccessors() || op->getNumRegions())
      return escape(op);
    return visitRegionEdge(op->getParentOp(), use);
  }
  if (auto call = dyn_cast<CallOpInterface>(op))
    return visitCall(call, use);
  if (isOpaque(op))
    return escape(op);
  if (op->getNumRegions() && !isa<MemoryEffectOpInterface>(op))
    return visitRegionEdge(op, use);

  bool isRead = false, isAccessed = isa<TensorType>(use.get().getType());
  for (MemoryAccess access : getMemoryAccesses(op)) {
    if (access.value != use.get())
      continue;
    isAccessed = true;
    isRead |= access.kind == MemoryAccess::Read;
    if (isAtStart || !(current.relation & Reference))
      continue;
    captures.isWritten |= access.kind == MemoryAccess::Write;
    if (access.kind == MemoryAccess::Free)
      captures.deallocOp = current.call ? current.call : op;
  }
  // An op that writes, and does not access the operand, may store it.
  if (!isAccessed || (isRead && (current.relation & Table)))
    addStoredInto(op);
  if (op->getNumRegions() && (current.relation & Table))
    for (Region &region : op->getRegions())
      for (Value argument : region.getArguments())
        if (canHoldReference(argument.getType()))
          add(argument, Reference | Table);
  visitResults(use, isAccessed);
}

void CaptureTracker::Search::visitResults(OpOperand &use, bool isAccessed) {
  Operation *op = use.getOwner();
  Type type = use.get().getType();
  if (auto dps = dyn_cast<DestinationStyleOpInterface>(op);
      dps && current.relation == Reference && isMemRefOrTensor(type)) {
    if (isa<TensorType>(type) && dps.isDpsInit(&use))
      add(dps.getTiedOpResult(&use), Reference);
    return;
  }
  for (Value result : op->getResults()) {
    Type resultType = result.getType();
    if (!canHoldReference(resultType) ||
        (isTokenType(resultType) && isAsynchronous(op)))
      continue;
    if (isAccessed && (current.relation & Table)) {
      add(result, Reference | Table);
    } else if (isAccessed) {
      // A load gives data, but `to_tensor` or a descriptor refers to the
      // buffer.
      if (!isPointerFreeType(resultType) && isMemRefOrTensor(type) &&
          resultType != getElementTypeOrSelf(type) &&
          !hasEffect<MemoryEffects::Allocate>(op, result))
        add(result, Reference);
    } else if (!isMemRefOrTensor(type) || isMemRefOrTensor(resultType)) {
      add(result, current.relation);
    } else if (!isPointerFreeType(resultType) || !returnsOnlyMetadata(op)) {
      captures.isAddressTaken |= !current.call && current.relation == Reference;
      add(result, current.relation);
    }
  }
}

/// Follows an operand of `regionOp`, or of a terminator in it.
void CaptureTracker::Search::visitRegionEdge(Operation *regionOp,
                                             OpOperand &use) {
  if (tracker.regionOpsWithEdges.insert(regionOp).second)
    forEachFlowEdge(regionOp, [&](FlowEdge edge) {
      tracker.flowTargets[{regionOp, edge.from}].push_back(edge.to);
    });
  if (auto found = tracker.flowTargets.find({regionOp, &use});
      found != tracker.flowTargets.end()) {
    for (Value target : found->second)
      add(target, current.relation);
    return;
  }
  // The op may pass it to any of its values, and a linalg op stores it.
  addStoredInto(regionOp);
  auto addAll = [&](ValueRange values) {
    for (Value value : values)
      if (value.getType() == use.get().getType())
        add(value, current.relation);
      else if (!isPointerFreeType(value.getType()))
        add(value, current.relation |
                       (isa<TensorType>(use.get().getType()) ? 0 : Table));
  };
  addAll(regionOp->getResults());
  for (Region &region : regionOp->getRegions())
    addAll(region.getArguments());
}

void CaptureTracker::Search::visitCall(CallOpInterface call, OpOperand &use) {
  OperandRange arguments = call.getArgOperands();
  size_t index = &use - arguments.getBase();
  FunctionOpInterface callee = tracker.effects.resolveCallee(call);
  if (!callee || index >= arguments.size())
    return escape(call);
  Operation *outermostCall = current.call ? current.call : call;
  captures.isWritten = true;

  if (callee.isExternal()) {
    if (isFreeCall(call))
      captures.deallocOp = outermostCall;
    if (!mayCaptureArgument(call, callee, index))
      return;
    // A tensor is a value, to which a callee keeps no reference.
    if (!isa<TensorType>(use.get().getType()))
      tracker.trackRetention(outermostCall, definingBlock, captures);
  } else {
    if (index >= callee.getNumArguments())
      return escape(call);
    llvm::SaveAndRestore inCallee(current.call, outermostCall);
    llvm::SaveAndRestore notAtStart(isAtStart, false);
    add(callee.getArgument(index), current.relation);
  }
  // An integer is taken for an address only if the operand may be one.
  for (Value result : call->getResults())
    if (isMemRefOrTensor(result.getType()) ||
        (!callee.isExternal() &&
         (!isPointerFreeType(result.getType()) || result.getType().isIndex() ||
          result.getType().isInteger(64))))
      add(result,
          current.relation == Reference ? Reference : Reference | Table);
}

void CaptureTracker::trackOperand(OpOperand &use, Block *definingBlock,
                                  function_ref<bool(Value)> isKnownAlias,
                                  Captures &captures) {
  if (isPlainAccess(use))
    return;
  trackCompletion(use.getOwner(), definingBlock, captures);
  Search(*this, definingBlock, isKnownAlias, captures).run(use);
}

void CaptureTracker::trackCompletion(Operation *op, Block *definingBlock,
                                     Captures &captures) {
  // A call may have as many results as operands.
  if (op == lastSynchronousOp)
    return;
  if (!isAsynchronous(op)) {
    lastSynchronousOp = op;
    return;
  }
  if (Operation *wait = findMatchingWait(op, definingBlock->getParent()))
    captures.users.push_back(wait);
  else if (!captures.escape)
    captures.escape = op;
}

void CaptureTracker::trackEnclosingOps(Operation *op, Block *definingBlock,
                                       Captures &captures) {
  while (op->getParentRegion() != definingBlock->getParent() &&
         op->getParentOp()) {
    op = op->getParentOp();
    if (executesRegionsSynchronously(op))
      continue;
    if (isAsynchronous(op))
      trackCompletion(op, definingBlock, captures);
    else if (!captures.escape)
      captures.escape = op;
  }
}

void CaptureTracker::trackRetention(Operation *op, Block *definingBlock,
                                    Captures &captures) {
  captures.isRetained = true;
  for (; op && op->getBlock(); op = op->getParentOp()) {
    if (auto later = unknownAccesses.getRange(op);
        !later.empty() && later.back() != op)
      captures.users.push_back(later.back());
    if (op->getParentRegion() == definingBlock->getParent())
      return;
  }
}
