//===- SinkAllocations.cpp - Allocating just in time ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/IncrementalDominanceInfo.h"
#include "Analysis/Semantics/TransitiveEffects.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "hone/Analysis/Signatures.h"
#include "hone/Transforms/Allocations.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;
using namespace mlir::hone;

/// Whether `op` may write or free memory that its function did not allocate.
static bool mayWriteNonLocalMemory(Operation *op) {
  return llvm::any_of(getMemoryAccesses(op), [](MemoryAccess access) {
    return access.kind != MemoryAccess::Read &&
           (access.isOfUnknownMemory() ||
            getAllocationKind(skipViews(access.value)) ==
                BufferOrigins::Unknown);
  });
}

namespace {
class AllocationSinking {
public:
  explicit AllocationSinking(Rewriter &rewriter) : rewriter(rewriter) {}

  /// `root` is an allocation or a destination argument. Returns whether it, or
  /// an op that fills it, passed an op.
  bool sink(Value root);

private:
  /// Whether `buffer` has the same contents throughout its function.
  bool isConstant(Value buffer);

  Rewriter &rewriter;
  IncrementalDominanceInfo order;
  DenseMap<Operation *, bool> writesNonLocalMemory;
  TransitiveEffects effects;
  /// The ops that may let other threads run.
  OpFilter synchronizations{order, [this](Operation *op) {
                              return effects.mayAccessUnknownMemory(op);
                            }};
};
} // namespace

bool AllocationSinking::isConstant(Value buffer) {
  buffer = skipViews(buffer);
  Block *block = buffer.getParentBlock();
  bool isArgument = isa<BlockArgument>(buffer) && block->isEntryBlock() &&
                    isa<FunctionOpInterface>(block->getParentOp());
  auto function = block->getParent()->getParentOfType<FunctionOpInterface>();
  if (!function ||
      (!isArgument && !buffer.getDefiningOp<memref::GetGlobalOp>()))
    return false;
  auto [entry, isNew] = writesNonLocalMemory.try_emplace(function, false);
  if (isNew)
    entry->second = function.getFunctionBody()
                        .walk([](Operation *op) {
                          return mayWriteNonLocalMemory(op)
                                     ? WalkResult::interrupt()
                                     : WalkResult::advance();
                        })
                        .wasInterrupted();
  return !entry->second;
}

bool AllocationSinking::sink(Value root) {
  Block *block = root.getParentBlock();
  Operation *allocation = root.getDefiningOp();
  auto type = cast<BaseMemRefType>(root.getType());
  if (!mayHaveSSADominance(*block->getParent()))
    return false;
  BufferUsers buffer(root);
  SmallVector<Operation *> moving;
  // Other threads may read what this one wrote before a barrier.
  Operation *firstUse = &block->back();
  if (!allocation || mayBeWorkgroupMemory(type))
    if (auto next = synchronizations.getRange(allocation ? allocation
                                                         : &block->front());
        !next.empty())
      firstUse = next.front();
  auto add = [&](Operation *op, bool mayMove) {
    Operation *ancestor = block->findAncestorOpInBlock(*op);
    if (ancestor == op && mayMove)
      moving.push_back(op);
    else if (ancestor && order.isBeforeInBlock(ancestor, firstUse))
      firstUse = ancestor;
  };
  for (Value value : buffer.values)
    if (Operation *op = value.getDefiningOp())
      add(op, true);
  for (Operation *user : buffer.users)
    add(user,
        buffer.onlyWrites(user, [&](Value read) { return isConstant(read); }) &&
            // Moving a store of another buffer would extend the lifetime of
            // that one.
            !isa<BaseMemRefType>(type.getElementType()));
  llvm::erase_if(moving, [&](Operation *op) {
    return !order.isBeforeInBlock(op, firstUse);
  });
  llvm::sort(moving, [&](Operation *lhs, Operation *rhs) {
    return order.isBeforeInBlock(lhs, rhs);
  });

  bool moved = false;
  for (Operation *op : llvm::reverse(moving)) {
    if (op->getNextNode() != firstUse) {
      rewriter.moveOpBefore(op, firstUse);
      order.invalidate(op);
      moved = true;
    }
    firstUse = op;
  }
  return moved;
}

LogicalResult hone::sinkAllocations(Rewriter &rewriter, const Targets &targets,
                                    Report &report,
                                    SmallVectorImpl<Operation *> &moved) {
  AllocationSinking sinking(rewriter);
  for (Operation *allocation : findAllocations(targets)) {
    if (!sinking.sink(allocation->getResult(0)))
      continue;
    moved.push_back(allocation);
    report.addPassedRemark(allocation, "moved down to its first use");
  }
  // Until it is filled, `plan_memory` can use a destination for temporaries.
  SmallVector<Value> destinations;
  targets.walk([&](Operation *op) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!function || function.isExternal())
      return;
    for (unsigned index : llvm::seq(function.getNumArguments()))
      if (isBuffer(function.getArgument(index)) &&
          function.getArgAttr(index, kResultAttrName))
        destinations.push_back(function.getArgument(index));
  });
  for (Value destination : destinations)
    sinking.sink(destination);
  return success();
}
