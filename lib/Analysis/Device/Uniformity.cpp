//===- Uniformity.cpp - Values that all threads agree on ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Device/Uniformity.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

/// Whether threads may get different results from `op` for equal operands, even
/// if their private memory is equal.
static bool isSourceOfDivergence(Operation *op, const KernelMemory &memory,
                                 TransitiveEffects &effects) {
  if (op->getNumRegions() ? isThreadDependent(op)
                          : effects.mayRunThreadDependentOp(op))
    return true;
  // Outside its mapped loops, such a kernel states what one thread would do.
  if (memory.usesMappedLoops())
    return false;
  return llvm::any_of(getMemoryAccesses(op), [&](MemoryAccess access) {
    return access.kind != MemoryAccess::Read || access.isOfUnknownMemory();
  });
}

void Uniformity::computeDepths(Operation *op, unsigned depth) {
  for (Region &region : op->getRegions()) {
    regionDepths[&region] = depth;
    for (Block &block : region) {
      for (Value argument : block.getArguments())
        valueDepths[argument] = depth;
      for (Operation &child : block) {
        // A buffer that an op allocates in a loop stays at one address.
        bool dependsOnOperandsAlone =
            region.hasOneBlock() && !child.getNumRegions() &&
            (isMemoryEffectFree(&child) ||
             isa<memref::AllocOp, memref::AllocaOp>(child));
        unsigned resultDepth = dependsOnOperandsAlone ? 0 : depth;
        for (Value operand : child.getOperands())
          resultDepth = std::max(resultDepth, valueDepths.lookup(operand));
        for (Value result : child.getResults())
          valueDepths[result] = resultDepth;
        computeDepths(&child, depth + 1);
      }
    }
  }
}

Uniformity::Uniformity(KernelMemory &memory) : kernel(memory.getKernel()) {
  computeDepths(kernel, 1);
  SmallVector<Value> worklist;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      if (divergentValues.insert(value).second)
        worklist.push_back(value);
  };
  if (auto launch = dyn_cast<gpu::LaunchOp>(kernel)) {
    auto [x, y, z] = launch.getThreadIds();
    add({x, y, z});
  }
  DenseMap<OpOperand *, SmallVector<Value, 1>> forwardedTo;
  SmallVector<Operation *> privateReads, privateWrites;
  TransitiveEffects effects;
  walkScope(kernel, [&](Operation *op) {
    if (op->getNumResults() && isSourceOfDivergence(op, memory, effects))
      add(op->getResults());
    for (MemoryAccess access : getMemoryAccesses(op))
      if (!access.isOfUnknownMemory() && memory.isPrivate(access.value))
        (access.kind == MemoryAccess::Read ? privateReads : privateWrites)
            .push_back(op);
    forEachFlowEdge(op, [&](FlowEdge edge) {
      if (edge.kind == FlowEdge::Control)
        forwardedTo[edge.from].push_back(edge.to);
    });
  });

  auto addOp = [&](Operation *op) {
    if (!divergentOps.insert(op).second)
      return;
    if (op != kernel)
      add(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (op != kernel || !block.isEntryBlock())
          add(block.getArguments());
  };
  auto propagate = [&] {
    while (!worklist.empty())
      for (OpOperand &use : worklist.pop_back_val().getUses()) {
        Operation *op = use.getOwner();
        if (auto found = forwardedTo.find(&use); found != forwardedTo.end())
          add(found->second);
        else // Any other operand of a terminator may decide the path.
          addOp(op->hasTrait<OpTrait::IsTerminator>() ? op->getParentOp() : op);
      }
  };
  propagate();
  if (llvm::any_of(privateWrites, [&](Operation *op) {
        return isThreadSpecific(op) ||
               (op->getNumResults() && isDivergent(op->getResult(0)));
      })) {
    llvm::for_each(privateReads, addOp);
    propagate();
  }
}

bool Uniformity::isThreadSpecific(Operation *op) const {
  // `divergentOps` also has each op without regions that has such an operand.
  for (; !divergentOps.contains(op); op = op->getParentOp())
    if (op == kernel)
      return false;
  return true;
}
