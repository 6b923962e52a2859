//===- Concurrency.cpp - Asynchronous ops and threads ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Interfaces/Corrections.h"
#include "hone/Interfaces/CarriedValuesOpInterface.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::hone;

/// The most ops that the search for one wait inspects.
static constexpr unsigned kMaxWaitSearchOps = 1024;

bool hone::isAsynchronous(Operation *op) {
  if (llvm::any_of(op->getResultTypes(), isTokenType))
    // Control flow only forwards the tokens of the ops in it.
    return !isa<CarriedValuesOpInterface>(op);
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
    return launch.getAsyncObject() != nullptr;
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "acc")
    return op->getAttr("asyncOnly") || op->getAttr("asyncOperandsDeviceType");
  if (op->getName().getStringRef().starts_with("omp.target"))
    return op->hasAttr("nowait");
  return hasProperty(op, OpProperty::Asynchronous);
}

bool hone::executesRegionsSynchronously(Operation *op) {
  if (isa<CarriedValuesOpInterface>(op))
    return true;
  if (isOpaque(op) || isAsynchronous(op))
    return false;
  // A result of another type may be a closure.
  return isa<RegionBranchOpInterface>(op) ||
         llvm::all_of(op->getResultTypes(), [](Type type) {
           return isa<ShapedType>(type) || isPointerFreeType(type);
         });
}

static bool isBlockingWait(Operation *op) {
  // `nvgpu.device_async_wait` may leave the latest groups running.
  auto pendingGroups = op->getAttrOfType<IntegerAttr>("numGroups");
  return hasProperty(op, OpProperty::Waits) && !isAsynchronous(op) &&
         (!pendingGroups || pendingGroups.getInt() == 0);
}

/// The op around `op`, if the search for a wait may continue after it.
static Operation *getParentWithin(Operation *op, Region *limit) {
  Operation *parent = op->getParentOp();
  return limit && limit->isProperAncestor(op->getParentRegion()) &&
                 op->getParentRegion()->hasOneBlock() &&
                 executesRegionsSynchronously(parent)
             ? parent
             : nullptr;
}

/// The first op that `matches` accepts among those that always run after `op`.
static Operation *findFollowingOp(Operation *op, Region *limit,
                                  function_ref<bool(Operation *)> matches) {
  for (unsigned count = 0; op && count < kMaxWaitSearchOps; ++count) {
    Operation *next = op->getNextNode();
    if (next && matches(next))
      return next;
    op = next ? next : getParentWithin(op, limit);
  }
  return nullptr;
}

namespace {
/// Follows tokens to a wait. It recurses once for each level of nested loops.
class TokenSearch {
public:
  Operation *findWait(Operation *op, Region *limit);

private:
  OpOperand *findLastUse(ValueRange tokens);
  bool isAwaitedOrForwarded(OpResult loopResult);

  unsigned remainingSteps = kMaxWaitSearchOps;
};
} // namespace

/// The use by a wait in the block of `tokens` after which their ops have
/// finished; else a use by the terminator that passes on that duty; else null.
OpOperand *TokenSearch::findLastUse(ValueRange tokens) {
  SetVector<Value> dependents(llvm::from_range, tokens);
  OpOperand *yielded = nullptr;
  for (unsigned next = 0; next < dependents.size() && remainingSteps; ++next) {
    --remainingSteps;
    Value token = dependents[next];
    if (!isTokenType(token.getType()))
      continue;
    for (OpOperand &use : token.getUses()) {
      Operation *user = use.getOwner();
      if (user->getBlock() != token.getParentBlock())
        continue;
      if (isBlockingWait(user))
        return &use;
      if (user->hasTrait<OpTrait::ReturnLike>()) {
        yielded = &use;
      } else if (getControlFlowKind(user) == ControlFlowKind::ForLoop) {
        OpResult result =
            cast<LoopLikeOpInterface>(user).getTiedLoopResult(&use);
        if (result && isAwaitedOrForwarded(result))
          dependents.insert(result);
      } else if (isAsynchronous(user) &&
                 !isa<CallOpInterface, SelectLikeOpInterface>(user)) {
        // An asynchronous op that takes a token finishes after the token's op.
        // A callee need not wait for a token that it is given.
        dependents.insert_range(user->getResults());
      }
    }
  }
  return yielded;
}

/// Whether each iteration waits for the token that it gets in the iter_arg of
/// `loopResult`, or yields one there that depends on it.
bool TokenSearch::isAwaitedOrForwarded(OpResult loopResult) {
  OpOperand *use = findLastUse(getTiedIterArg(loopResult));
  return use && (isBlockingWait(use->getOwner()) ||
                 use->getOperandNumber() == loopResult.getResultNumber());
}

Operation *TokenSearch::findWait(Operation *op, Region *limit) {
  OpOperand *use = findLastUse(op->getResults());
  while (use && !isBlockingWait(use->getOwner())) {
    Operation *parent = getParentWithin(use->getOwner(), limit);
    if (!parent || use->getOwner()->getNumOperands() != parent->getNumResults())
      return nullptr;
    OpResult result = parent->getResult(use->getOperandNumber());
    ControlFlowKind kind = getControlFlowKind(parent);
    if (kind != ControlFlowKind::Conditional &&
        (kind != ControlFlowKind::ForLoop || !isAwaitedOrForwarded(result)))
      return nullptr;
    use = findLastUse(result);
  }
  return use ? use->getOwner() : nullptr;
}

static bool hasName(Operation *op, StringRef name) {
  return op->getName().getStringRef() == name;
}

Operation *hone::findMatchingWait(Operation *op, Region *limit) {
  if (auto *interface =
          dyn_cast_or_null<OpSemanticsInterface>(op->getDialect()))
    if (Operation *wait = interface->findMatchingWait(op))
      return wait;
  if (std::optional<DmaTag> tag = getDmaTag(op))
    return findFollowingOp(op, /*limit=*/nullptr, [&](Operation *later) {
      return getDmaTag(later) == tag && isBlockingWait(later);
    });
  // With a clause, `omp.taskwait` may leave child tasks running.
  if (hasName(op, "omp.task") ||
      op->getName().getStringRef().starts_with("omp.target"))
    return findFollowingOp(op, /*limit=*/nullptr, [](Operation *later) {
      return hasName(later, "omp.taskwait") && !later->getNumOperands() &&
             !later->hasAttr("nowait");
    });
  if (Operation *wait = TokenSearch().findWait(op, limit))
    return wait;
  // The lowering ignores these tokens, which cannot leave a parallel loop: a
  // group takes all earlier copies of its thread, and a wait all earlier
  // groups.
  if (!hasName(op, "nvgpu.device_async_copy"))
    return nullptr;
  Operation *group = findFollowingOp(op, limit, [](Operation *later) {
    return hasName(later, "nvgpu.device_async_create_group");
  });
  return findFollowingOp(group, limit, [](Operation *later) {
    return hasName(later, "nvgpu.device_async_wait") && isBlockingWait(later);
  });
}

StringRef hone::getIntrinsicName(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (name.consume_front("llvm.intr."))
    return name;
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    name = call.getIntrin();
  else if (auto call = dyn_cast<LLVM::CallOp>(op))
    name = call.getCallee().value_or("");
  else if (auto invoke = dyn_cast<LLVM::InvokeOp>(op))
    name = invoke.getCallee().value_or("");
  else
    return "";
  return name.consume_front("llvm.") ? name : "";
}

bool hone::isMarkedConvergent(Operation *op) {
  for (StringRef mark : {"convergent", "nomerge"}) {
    if (op->getAttr(mark))
      return true;
    if (auto marks = op->getAttrOfType<ArrayAttr>("passthrough"))
      if (llvm::is_contained(marks, StringAttr::get(op->getContext(), mark)))
        return true;
  }
  return false;
}

/// Whether the op or intrinsic `name` is of a dialect or target with threads.
static bool hasParallelPrefix(StringRef name) {
  static constexpr StringLiteral kPrefixes[] = {
      "acc", "amdgcn", "amdgpu", "dx",    "gpu", "mpi",   "nvgpu", "nvvm",
      "omp", "rocdl",  "shard",  "spirv", "spv", "xegpu", "xevm"};
  return llvm::is_contained(kPrefixes, name.split('.').first);
}

bool hone::isConvergent(Operation *op) {
  if (op->hasTrait<OpTrait::IsTerminator>() && !isa<CallOpInterface>(op))
    return false;
  StringRef name = getIntrinsicName(op);
  if (name.empty())
    name = op->getName().getStringRef();
  if (name.contains_insensitive("barrier") || name.contains("convergence") ||
      isMarkedConvergent(op) || hasProperty(op, OpProperty::Barrier))
    return true;
  if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op))
    return assembly.getHasSideEffects();
  // Shuffles and votes may claim to be pure; thread ids have no operands.
  return hasParallelPrefix(name) &&
         (op->getNumOperands() || !isMemoryEffectFree(op));
}

bool hone::isThreadDependent(Operation *op) {
  if (!op->getNumResults() ||
      isa<gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp, gpu::ClusterIdOp,
          gpu::ClusterDimOp, gpu::ClusterDimBlocksOp, gpu::ClusterBlockIdOp,
          gpu::NumSubgroupsOp, gpu::SubgroupSizeOp, gpu::AllReduceOp,
          gpu::DynamicSharedMemoryOp>(op))
    return false;
  return isConvergent(op) || hasProperty(op, OpProperty::ThreadDependent) ||
         hasParallelPrefix(op->getName().getStringRef()) ||
         hasParallelPrefix(getIntrinsicName(op));
}

bool hone::isInDeviceCode(Operation *op) {
  while ((op = op->getParentOp()))
    if (isMarkedConvergent(op) || op->getName().getDialectNamespace() == "gpu")
      return true;
  return false;
}

bool hone::mayRunAsWorkgroup(Operation *scope) {
  return isInDeviceCode(scope) ||
         scope
             ->walk([](Operation *op) {
               return hasParallelPrefix(op->getName().getStringRef()) ||
                              isConvergent(op)
                          ? WalkResult::interrupt()
                          : WalkResult::advance();
             })
             .wasInterrupted();
}

bool hone::mayBeWorkgroupMemory(BaseMemRefType type) {
  if (auto space =
          dyn_cast_if_present<gpu::AddressSpaceAttr>(type.getMemorySpace()))
    return space.getValue() == gpu::AddressSpace::Workgroup;
  // The meaning of any other memory space depends on the target.
  return static_cast<bool>(type.getMemorySpace());
}
