//===- Targets.cpp - The payload ops that a handle names ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Analysis/Targets.h"
#include "Support/BranchUtils.h"
#include "Support/GraphAlgorithms.h"
#include "Support/Workarounds.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::hone;

bool hone::isTransformOp(Operation *op) {
  return isa_and_nonnull<transform::TransformDialect>(op->getDialect());
}

static bool isIsolated(Operation *op) {
  return op->getNumRegions() && op->hasTrait<OpTrait::IsIsolatedFromAbove>();
}

Operation *hone::getScope(Operation *op) {
  while (!isIsolated(op) && op->getParentOp())
    op = op->getParentOp();
  return op;
}

template <bool EnterIsolated>
static void walkChildren(Operation *parent,
                         function_ref<void(Operation *)> callback) {
  for (Region &region : parent->getRegions())
    for (Block &block : region)
      for (Operation &op : block) {
        if (isTransformOp(&op))
          continue;
        callback(&op);
        if (op.getNumRegions() && (EnterIsolated || !isIsolated(&op)))
          walkChildren<EnterIsolated>(&op, callback);
      }
}

void hone::walkPayload(Operation *root,
                       function_ref<void(Operation *)> callback) {
  if (isTransformOp(root))
    return;
  callback(root);
  walkChildren<true>(root, callback);
}

void hone::walkScope(Operation *scope,
                     function_ref<void(Operation *)> callback) {
  walkChildren<false>(scope, callback);
}

void hone::forEachCapturedValue(Operation *op,
                                function_ref<void(Value)> callback) {
  llvm::for_each(op->getOperands(), callback);
  visitUsedValuesDefinedAbove(op->getRegions(),
                              [&](OpOperand *use) { callback(use->get()); });
}

/// Whether dominance orders the values that `op` may use. Only then does a walk
/// along their definitions end.
static bool hasOrderedOperands(Operation *op) {
  for (; !isIsolated(op) && op->getParentOp(); op = op->getParentOp()) {
    Region &region = *op->getParentRegion();
    if (region.hasOneBlock()
            ? !mayHaveSSADominance(region) || !op->getParentOp()->isRegistered()
            : !getReachableBlocks(region).contains(op->getBlock()))
      return false;
  }
  return true;
}

Targets::Targets(ArrayRef<Operation *> ops, FindScopeFn findScope) {
  DenseSet<Operation *> named(ops.begin(), ops.end());
  for (Operation *op : ops) {
    bool isRoot = !isTransformOp(op);
    for (Operation *parent = op->getParentOp(); parent && isRoot;
         parent = parent->getParentOp())
      isRoot = !named.contains(parent) && !isTransformOp(parent);
    if (isRoot && rootSet.insert(op).second)
      roots.push_back(op);
  }
  // Many local scopes together cost no less than their function.
  constexpr size_t kMaxLocalScopes = 16;
  if (!findScope || roots.size() > kMaxLocalScopes)
    return;
  for (Operation *root : roots) {
    Operation *scope = isIsolated(root)           ? root
                       : hasOrderedOperands(root) ? findScope(root)
                                                  : nullptr;
    if (!scope) {
      localScopes.clear();
      return;
    }
    localScopes.insert(scope);
  }
  for (Operation *scope : llvm::to_vector(localScopes))
    for (Operation *op = scope; !isIsolated(op) && op->getParentOp();)
      if (localScopes.contains(op = op->getParentOp()))
        localScopes.erase(scope);
}

Targets Targets::filter(function_ref<bool(Operation *)> isAllowed) const {
  // The rejected ops, and the ops around them.
  DenseSet<Operation *> rejected, enclosing;
  auto check = [&](Operation *op) {
    if (isAllowed(op))
      return;
    rejected.insert(op);
    while ((op = op->getParentOp()) && enclosing.insert(op).second)
      ;
  };
  walk(check);
  SmallVector<Operation *> allowed, worklist(llvm::reverse(roots));
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    // A terminator is part of the op around it.
    if (rejected.contains(op) || (op->hasTrait<OpTrait::IsTerminator>() &&
                                  enclosing.contains(op->getParentOp())))
      continue;
    if (!enclosing.contains(op)) {
      allowed.push_back(op);
      continue;
    }
    size_t size = worklist.size();
    for (Region &region : op->getRegions())
      llvm::append_range(worklist, llvm::make_pointer_range(region.getOps()));
    std::reverse(worklist.begin() + size, worklist.end());
  }
  Targets filtered(allowed);
  filtered.unfilteredRoots = roots;
  return filtered;
}

Operation *Targets::getScopeOf(Operation *op) const {
  while (!isIsolated(op) && !localScopes.contains(op) && op->getParentOp())
    op = op->getParentOp();
  return op;
}

bool Targets::contains(Operation *op) const {
  for (; op; op = op->getParentOp())
    if (rootSet.contains(op))
      return true;
  return false;
}

SmallVector<Operation *> Targets::getScopes() const {
  SetVector<Operation *> scopes;
  auto hasExecutableBody = [](Operation *op) {
    if (!op->hasTrait<OpTrait::SymbolTable>())
      return llvm::any_of(op->getRegions(),
                          [](Region &region) { return !region.empty(); });
    return llvm::any_of(op->getRegion(0).getOps(), [](Operation &child) {
      return child.getNumOperands() || child.getNumResults() ||
             (child.getNumRegions() && !isIsolated(&child));
    });
  };
  for (Operation *root : roots) {
    if (!isIsolated(root))
      scopes.insert(getScopeOf(root));
    walkPayload(root, [&](Operation *op) {
      if (isIsolated(op) && hasExecutableBody(op))
        scopes.insert(op);
    });
  }
  return scopes.takeVector();
}

void Targets::walk(function_ref<void(Operation *)> callback) const {
  for (Operation *root : roots)
    walkPayload(root, callback);
}

SmallVector<Operation *> Targets::getAnalyzedOps() const {
  SetVector<Operation *> outermost;
  for (Operation *op : roots)
    outermost.insert(getScopeOf(op));
  return outermost.takeVector();
}

/// Collects the ops with results in `parent` that dominance does not order, and
/// stops at an op more than `levelsLeft` below it. One walk does both, since on
/// large IR each walk misses the cache at every op.
static Operation *scanRegions(Operation *parent, unsigned levelsLeft,
                              SetVector<Operation *> &unordered,
                              DenseSet<Operation *> &switches) {
  for (Region &region : parent->getRegions()) {
    if (region.empty())
      continue;
    BlockSet ordered;
    if (!region.hasOneBlock())
      ordered = getReachableBlocks(region);
    else if (mayHaveSSADominance(region) && parent->isRegistered())
      ordered.insert(&region.front());
    for (Block &block : region) {
      bool isOrdered = ordered.contains(&block);
      for (Operation &op : block) {
        if (levelsLeft == 0)
          return &op;
        if (!isOrdered && op.getNumResults())
          unordered.insert(&op);
        if (isa<cf::SwitchOp>(op) && isParsableSwitch(&op))
          switches.insert(&op);
        if (op.getNumRegions())
          if (Operation *found =
                  scanRegions(&op, levelsLeft - 1, unordered, switches))
            return found;
      }
    }
  }
  return nullptr;
}

static Operation *findCircularOp(ArrayRef<Operation *> ops) {
  DenseMap<Operation *, unsigned> indices;
  for (auto [index, op] : llvm::enumerate(ops))
    indices[op] = index;
  SmallVector<SmallVector<unsigned, 2>, 0> users(ops.size());
  for (auto [index, op] : llvm::enumerate(ops))
    for (Operation *user : op->getUsers())
      if (auto found = indices.find(
              op->getParentRegion()->findAncestorOpInRegion(*user));
          found != indices.end())
        users[index].push_back(found->second);

  Operation *opInUseDefCycle = nullptr;
  forEachSCC(
      ops.size(),
      [&](unsigned index) -> ArrayRef<unsigned> { return users[index]; },
      [&](ArrayRef<unsigned> component) {
        if (component.size() == 1 &&
            !llvm::is_contained(users[component[0]], component[0]))
          return;
        for (unsigned index : component)
          if (llvm::any_of(
                  ops[index]->getResultTypes(),
                  llvm::IsaPred<TensorType, BaseMemRefType, IndexType>))
            opInUseDefCycle = ops[index];
      });
  return opInUseDefCycle;
}

Targets::Preconditions Targets::checkPreconditions() const {
  SetVector<Operation *> unordered;
  DenseSet<Operation *> switches;
  for (Operation *op : getAnalyzedOps()) {
    // The module and the function do not count.
    unsigned levelsLeft = kMaxNestingDepth + 2;
    for (Operation *parent = op->getParentOp(); parent && levelsLeft;
         parent = parent->getParentOp())
      --levelsLeft;
    if (Operation *tooDeepOp = scanRegions(op, levelsLeft, unordered, switches))
      return {.tooDeepOp = tooDeepOp};
  }
  return {.opInUseDefCycle = findCircularOp(unordered.getArrayRef()),
          .parsableSwitches = std::move(switches)};
}
