//===- BufferLiveIntervals.cpp - When allocations are in use --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferLiveIntervals.h"
#include "Analysis/ControlFlow/Kernels.h"
#include "Analysis/ControlFlow/ProgramOrder.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Interfaces/Corrections.h"
#include "Support/GraphAlgorithms.h"
#include "hone/Analysis/Targets.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::hone;

LiveInterval BufferLiveIntervals::getInterval(Operation *op) const {
  const ProgramOrder::Step &step = order[order.findEnd(op)];
  return {step.begin, step.end};
}

LiveInterval BufferLiveIntervals::getOwnInterval(BaseId base,
                                                 const BufferUses &uses,
                                                 bool extendToDealloc) const {
  Value value = origins[base].value;
  Block *definingBlock = value.getParentBlock();
  ProgramIndex definition = order.getStart(definingBlock);
  LiveInterval interval = {definition, definition};
  if (Operation *op = value.getDefiningOp()) {
    interval = getInterval(op);
    definition = interval.last;
    // A result exists from the end of its op.
    if (origins[base].kind == BufferOrigins::Phi)
      interval.first = interval.last;
  } else if (const ProgramOrder::Loop &loop = order.getLoopAt(definition);
             loop.start == definition) {
    // An iter_arg may hold a buffer of any earlier iteration.
    interval = {loop.start, loop.end};
  }

  // Where the program may depend on an address, the lifetime that it states
  // holds.
  extendToDealloc |= uses.isRetained(base) ||
                     (uses.getEffects(base) & BufferEffect::AddressTaken);
  for (BufferUses::Use use : uses[base]) {
    if (!extendToDealloc && use.kind == BufferUses::Free)
      continue;
    // A use in a loop that the definition is outside lasts through it.
    ProgramIndex point = order.findEnd(use.op);
    const ProgramOrder::Loop *loop =
        order.getOutermostLoopAfter(point, definition);
    interval.last = std::max({interval.last, point, loop ? loop->end : 0});
  }
  return interval;
}

/// Other threads may use a buffer of `block` until all have reached a barrier.
LiveInterval BufferLiveIntervals::extendToBarrier(LiveInterval interval,
                                                  Block *block) {
  Operation *kernel = findKernel(block->getParentOp());
  if (kernel) {
    auto [entry, isNew] = sequentialKernels.try_emplace(kernel);
    if (isNew)
      entry->second = hasSequentialSemantics(kernel);
    if (entry->second)
      return interval;
  }
  while (true) {
    if (auto found = barriers.find(block); found != barriers.end())
      if (const unsigned *next =
              llvm::upper_bound(found->second, interval.last);
          next != found->second.end())
        return {interval.first, *next};
    Operation *parent = block->getParentOp();
    if (parent == kernel && parent->getRegion(0).hasOneBlock())
      return {interval.first,
              std::max(interval.last, getInterval(kernel).last - 1)};
    // A fast thread may start the next iteration.
    if (const ProgramOrder::Loop *loop = order.getOutermostLoopAfter(
            order.getStart(block), getInterval(parent).first))
      interval.add({loop->start, loop->end});
    if (parent == origins.getScope())
      return {interval.first, order.size() - 2};
    block = parent->getBlock();
  }
}

BufferLiveIntervals::BufferLiveIntervals(const BufferOrigins &origins,
                                         const BufferUses &uses,
                                         bool extendToDealloc)
    : origins(origins),
      order(origins.getScope(), [](Operation *) { return true; }),
      baseIntervals(origins.size()) {
  SmallVector<SmallVector<unsigned, 2>, 0> outputs(origins.size());
  for (BaseId base : llvm::seq(origins.size()))
    for (BufferOrigins::Output output : origins[base].outputs)
      outputs[base].push_back(output.base);
  auto isWorkgroupMemory = [](const BufferOrigins::BaseBuffer &base) {
    return mayBeWorkgroupMemory(cast<BaseMemRefType>(base.value.getType()));
  };
  bool hasSharedBuffers =
      llvm::any_of(
          llvm::seq(origins.size()),
          [&](BaseId base) { return isWorkgroupMemory(origins[base]); }) &&
      mayRunAsWorkgroup(getScope(origins.getScope()));
  for (ProgramIndex point :
       llvm::seq<ProgramIndex>(1, hasSharedBuffers ? order.size() : 1))
    if (Operation *op = order[point].op;
        order[point].kind == ProgramOrder::Step::Op &&
        hasProperty(op, OpProperty::Barrier))
      barriers[op->getBlock()].push_back(point);
  forEachSCC(
      origins.size(),
      [&](BaseId base) -> ArrayRef<unsigned> { return outputs[base]; },
      [&](ArrayRef<unsigned> component) {
        LiveInterval interval;
        for (BaseId base : component) {
          if (origins.isDefinedOutside(base))
            continue;
          LiveInterval own = getOwnInterval(base, uses, extendToDealloc);
          interval.add(
              hasSharedBuffers && isWorkgroupMemory(origins[base])
                  ? extendToBarrier(own, origins[base].value.getParentBlock())
                  : own);
          for (unsigned output : outputs[base])
            interval.add(baseIntervals[output]);
        }
        for (BaseId base : component)
          baseIntervals[base] = interval;
      });

  constexpr uint8_t kEnded = BufferEffect::Freed | BufferEffect::FreedIfOwned |
                             BufferEffect::Reallocated;
  for (BaseId base : llvm::seq(origins.size())) {
    uint8_t effects = uses.getEffects(base);
    if (!(effects & kEnded) &&
        (extendToDealloc || (effects & BufferEffect::Escapes)))
      baseIntervals[base].last = order.size() - 2;
  }
}

bool BufferLiveIntervals::isLiveAcrossIterations(BaseId base) const {
  Operation *op = origins[base].value.getDefiningOp();
  return getInterval(base).first < getInterval(op).first;
}
