//===- Targets.h - The payload ops that a handle names ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_ANALYSIS_TARGETS_H
#define HONE_ANALYSIS_TARGETS_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseSet.h"

namespace mlir::hone {

/// Regions may nest this deep. Walks may recurse over regions because of it.
constexpr unsigned kMaxNestingDepth = 1000;

/// Whether `op` is part of a transform script, which is never payload.
bool isTransformOp(Operation *op);

/// Visits `root` and the ops in it in pre-order, skipping scripts. The callback
/// must not erase or move ops.
void walkPayload(Operation *root, function_ref<void(Operation *)> callback);

/// `op` if it is isolated from above or has no parent; else the nearest such
/// ancestor.
Operation *getScope(Operation *op);

/// Gives the op, `root` or one around it, beyond which a rewrite of `root` need
/// not look. Null stands for `getScope(root)`.
using FindScopeFn = function_ref<Operation *(Operation *root)>;
/// For the rewrites that only look at their targets.
inline Operation *getRootAsScope(Operation *root) { return root; }
/// For those that look around a named op, but not around a named region.
inline Operation *findRegionScope(Operation *root) {
  return root->getNumRegions() ? root : nullptr;
}
/// For the rewrites of allocations: an op that no buffer is passed out of.
Operation *findBufferScope(Operation *root);
/// For the rewrites of tensors: a loop whose inits need no further analysis.
Operation *findTensorScope(Operation *root);

/// The ops that a rewrite may edit: those named, and everything in them.
class Targets {
public:
  /// Drops repeated ops, ops nested in other targets, and scripts.
  explicit Targets(ArrayRef<Operation *> ops, FindScopeFn findScope = nullptr);

  /// The outermost targets, in the order given. A rewrite that replaces a root
  /// must not look at the stale entry afterwards.
  ArrayRef<Operation *> getRoots() const { return roots; }

  /// These targets without the ops that `isAllowed` rejects: an op around such
  /// an op gives way to the other ops in it.
  Targets filter(function_ref<bool(Operation *)> isAllowed) const;
  /// The roots from before `filter`, for a rewrite that needs whole functions
  /// and applies the filter itself.
  ArrayRef<Operation *> getUnfilteredRoots() const {
    return unfilteredRoots.empty() ? roots : unfilteredRoots;
  }

  /// Whether `op` is a root or is in one. Takes time linear in the depth, so
  /// ask once for a scope before asking for each op in it.
  bool contains(Operation *op) const;

  /// The units of analysis: the isolated ops other than symbol tables, usually
  /// functions, that are in a target or around one. A symbol table is a scope
  /// only if it directly holds ops with operands or results; `walkScope` then
  /// leaves out the scopes in it.
  ///
  /// What `findScope` gave takes the place of the isolated op around a target.
  SmallVector<Operation *> getScopes() const;
  /// The one of `getScopes` that holds `op`, which is in the targets.
  Operation *getScopeOf(Operation *op) const;

  /// Visits every op in the targets in pre-order.
  void walk(function_ref<void(Operation *)> callback) const;

  /// Ops in or around a target that a rewrite rejects or must preserve.
  struct Preconditions {
    /// Nests deeper than `kMaxNestingDepth`.
    Operation *tooDeepOp = nullptr;
    /// Computes a tensor, a buffer or an index from itself, as graph regions
    /// and unreachable blocks allow.
    Operation *opInUseDefCycle = nullptr;
    /// The `cf.switch` ops whose custom form parses, as it must after a
    /// rewrite.
    DenseSet<Operation *> parsableSwitches = {};
  };
  Preconditions checkPreconditions() const;

  /// The outermost ops that analyses read.
  SmallVector<Operation *> getAnalyzedOps() const;

private:
  SmallVector<Operation *> roots, unfilteredRoots;
  DenseSet<Operation *> rootSet, localScopes;
};

/// Visits the values from around `op` that it or the ops in it use.
void forEachCapturedValue(Operation *op, function_ref<void(Value)> callback);

/// Visits the ops in `scope` in pre-order. Nested isolated ops are visited but
/// not entered: they are scopes of their own.
void walkScope(Operation *scope, function_ref<void(Operation *)> callback);

} // namespace mlir::hone

#endif // HONE_ANALYSIS_TARGETS_H
