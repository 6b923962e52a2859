//===- PlanningContext.cpp - Which sizes can be planned -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Semantics/OpSemantics.h"
#include "Transforms/Allocations/Speculation.h"
#include "Transforms/PlanMemory/MemoryPlan.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

PlanningContext::PlanningContext(const Targets &targets,
                                 const PlanMemoryOptions &options,
                                 Report &report)
    : targets(targets), options(options), report(report),
      sizes(table,
            /*prefersBounds=*/!maySplitArenas() || options.stackLimit >= 0) {}

bool PlanningContext::requiresStaticSizes(FunctionOpInterface function) const {
  // The callers of a private function may know its sizes.
  if (options.storage != ArenaStorage::Workgroup &&
      !isExternallyCallable(function) && targets.contains(function))
    return false;
  return options.capacity || (options.storage != ArenaStorage::Heap &&
                              options.storage != ArenaStorage::Argument);
}

/// Whether `slot` is so large that the program may rely on not allocating it.
static bool isSpeculationExcessive(const Slot &slot, bool isOnHeap) {
  // Where the storage is requested, only an absurd size stays.
  constexpr int64_t kMaxReservedBytes = int64_t(1) << 31;
  bool isBound = isa<memref::AllocOp>(slot.op) && slot.op->getNumOperands();
  return (isBound || slot.isConditional) &&
         slot.bytes->constant > (isOnHeap && (isBound || slot.isUnderBranch)
                                     ? kMaxSpeculatedBytes
                                     : kMaxReservedBytes);
}

StringRef PlanningContext::checkSize(const Slot &slot) {
  StringRef cause;
  if (!slot.bytes)
    cause = "its size neither has a constant bound nor follows from the "
            "arguments of its function";
  else if (!hasCoefficientsWithin(slot.bytes, kMaxSlotBytes))
    cause = "its size is too large";
  else if (slot.bytes->isConstant())
    return !options.capacity && isSpeculationExcessive(slot, maySplitArenas())
               ? "it would reserve many bytes that the program may not need"
               : "";
  else if (requiresStaticSizes(slot.op->getParentOfType<FunctionOpInterface>()))
    cause = "its size has no constant bound";
  // The condition may be what excludes an absurd value of the argument.
  else if ((slot.isConditional && slot.bytes->dependsOnScalar) ||
           (slot.isUnderBranch && maySplitArenas()))
    cause = "its size is dynamic, and its op may not run";
  if (!cause.empty() && options.capacity && !unboundedOp)
    unboundedOp = slot.op;
  return cause;
}
