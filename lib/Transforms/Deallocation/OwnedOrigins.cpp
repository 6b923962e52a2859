//===- OwnedOrigins.cpp - Which buffers to free ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/Deallocation/DeallocPlacement.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

/// Whether the ops that are there end `base` in a way that deallocs could clash
/// with. Sets `isFreed` if one of them is a plain dealloc.
static bool isManuallyDeallocated(const BufferAnalysis &analysis, BaseId base,
                                  bool &isFreed) {
  const BufferLiveness &liveness = analysis.liveness;
  ArrayRef<unsigned> mayAliases = analysis.aliasing.getMayAliases(base);
  return llvm::any_of(analysis.uses[base], [&](BufferUses::Use use) {
    if (use.kind != BufferUses::Free && use.kind != BufferUses::Reallocate)
      return use.kind == BufferUses::MayFree;
    if (!liveness.endsAt(base, use.op) || analysis.aliasing.isSaturated(base))
      return true;
    isFreed |= use.kind == BufferUses::Free;
    // A guard may be the very condition that this rewrite would add.
    if (use.kind == BufferUses::Free && !mayAliases.empty() &&
        isConditionalDealloc(use.op))
      return true;
    return llvm::any_of(mayAliases, [&](BaseId mayAlias) {
      return liveness.getState(mayAlias, DeallocPoint::afterOp(use.op)) !=
             BufferLiveness::Dead;
    });
  });
}

/// Whether the op that allocates `base` can build its deallocation. No value
/// may hold both its buffer and one of another allocator.
static bool isFreedByAllocator(const BufferAnalysis &analysis, BaseId base) {
  const BufferOrigins::BaseBuffer &buffer = analysis.origins[base];
  Operation *allocator = buffer.value.getDefiningOp();
  return allocator && hasOwnDealloc(allocator) &&
         !allocator->hasAttr(
             bufferization::BufferizationDialect::kManualDeallocation) &&
         llvm::all_of(buffer.outputs, [&](BufferOrigins::Output output) {
           return analysis.uses.isFoldedIntoInputs(output.base);
         });
}

BitVector hone::findOwnedOrigins(const BufferAnalysis &analysis,
                                 DeallocPlacementOptions scope) {
  const BufferOrigins &origins = analysis.origins;
  BitVector owned(origins.size()), freed(origins.size());
  // The buffers that reach a base buffer in `unmanaged` are left alone. A base
  // buffer in `mayHoldUnmanaged` may hold such a buffer, so deallocs that it
  // has must decide for themselves.
  BitVector unmanaged(origins.size()), mayHoldUnmanaged(origins.size());
  SmallVector<std::pair<unsigned, BitVector *>> worklist;
  auto add = [&](BaseId base, BitVector &set) {
    if (!set.test(base))
      worklist.push_back({base, &set});
    set.set(base);
  };
  for (BaseId base : llvm::seq(origins.size())) {
    Value value = origins[base].value;
    owned[base] = analysis.uses.isHeapOrigin(base) &&
                  (analysis.uses.isConsumedArgument(base) ||
                   isFreedByDealloc(value, analysis.calls) ||
                   isFreedByAllocator(analysis, base)) &&
                  scope.shouldFree(value);
    if ((origins[base].ownOrigins && !owned[base]) ||
        analysis.uses.isNonHeapOrigin(base))
      add(base, mayHoldUnmanaged);
    if (!analysis.liveness.isTracked(base))
      continue;
    bool isFreed = false;
    if (analysis.uses.getEscape(base) ||
        analysis.liveness.hasNoDeallocPoint(base) ||
        isManuallyDeallocated(analysis, base, isFreed))
      add(base, unmanaged);
    freed[base] = isFreed;
  }
  while (!worklist.empty()) {
    auto [base, set] = worklist.pop_back_val();
    if (set == &unmanaged) {
      for (const BufferOrigins::Input &input : origins[base].inputs)
        add(input.base, unmanaged);
      if (origins[base].ownOrigins)
        add(base, mayHoldUnmanaged);
      continue;
    }
    for (BufferOrigins::Output output : origins[base].outputs)
      add(output.base, mayHoldUnmanaged);
    if (freed.test(base))
      add(base, unmanaged);
  }
  return owned.reset(unmanaged);
}

void hone::reportLeak(const BufferAnalysis &analysis, BaseId base,
                      Report &report) {
  Value value = analysis.origins[base].value;
  uint8_t effects = analysis.uses.getEffects(base);
  if (analysis.origins[base].kind == BufferOrigins::Argument) {
    bool isAlwaysReallocated =
        llvm::any_of(analysis.uses[base], [&](BufferUses::Use use) {
          return use.kind == BufferUses::Reallocate &&
                 use.op->getBlock() == value.getParentBlock();
        });
    if ((effects & BufferEffect::Reallocated) &&
        !(effects & BufferEffect::Freed) &&
        !(effects & BufferEffect::FreedIfOwned) &&
        !analysis.uses.isConsumedArgument(base) && !isAlwaysReallocated)
      emitWarning(value.getLoc())
          << "this argument is never freed on the paths that do not reallocate "
             "it; return the buffer that remains";
    return;
  }
  if (effects & (BufferEffect::Freed | BufferEffect::FreedIfOwned))
    return;

  Operation *op = bufferization::getOwnerOfValue(value);
  Operation *escape = analysis.uses.getEscape(base);
  auto result = dyn_cast<OpResult>(value);
  bool isCaptured = result && analysis.calls.getResult(result).isCaptured;
  if ((effects & (BufferEffect::Returned | BufferEffect::Reallocated)) ||
      op->hasAttr(bufferization::BufferizationDialect::kManualDeallocation)) {
    if (!escape && !isCaptured)
      report.addMissedRemark(op, "this buffer is deallocated by the program");
    return;
  }
  InFlightDiagnostic warning = emitWarning(op->getLoc())
                               << "this buffer is never freed, because ";
  if (!escape && !isCaptured) {
    warning << (isFreedByDealloc(value, analysis.calls)
                    ? "no point after its last use can hold a 'memref.dealloc'"
                    : "it may not come from 'memref.alloc'");
    return;
  }
  warning << "it may still be reachable after its last use";
  if (escape)
    warning.attachNote(escape->getLoc())
        << "'" << escape->getName() << "' may keep a reference to it";
  else
    warning.attachNote(op->getLoc()) << "the callee may keep a reference to it";
}
