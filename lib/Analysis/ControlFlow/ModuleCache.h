//===- ModuleCache.h - Facts that outlive one rewrite -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_ANALYSIS_CONTROLFLOW_MODULECACHE_H
#define HONE_LIB_ANALYSIS_CONTROLFLOW_MODULECACHE_H

#include "Analysis/ControlFlow/CallSites.h"
#include "mlir/IR/SymbolTable.h"

namespace mlir::hone {

/// What would cost each rewrite a walk of the whole module. Whoever activates
/// one must report every edit to it, or clear it. Symbols are added and erased
/// through its tables.
class ModuleCache {
public:
  /// Null unless an `Activation` exists on this thread.
  static ModuleCache *getActive() { return active; }
  class Activation {
  public:
    explicit Activation(ModuleCache *cache)
        : previous(std::exchange(active, cache)) {}
    Activation(const Activation &) = delete;
    ~Activation() { active = previous; }

  private:
    ModuleCache *previous;
  };

  /// Adds `symbol` to `module`, with a suffix if its name is taken.
  void insertSymbol(Operation *module, Operation *symbol,
                    Block::iterator position);

  void notifyInserted(Operation *op);
  /// Call this while `op` still exists.
  void notifyErased(Operation *op);
  /// Whether an edit was reported that the cache cannot follow. It remains
  /// usable until that rewrite ends.
  bool isStale() const { return stale; }
  void clear() {
    // A `SymbolTableCollection` cannot be assigned.
    std::destroy_at(this);
    std::construct_at(this);
  }
  /// Aborts unless it has what a new cache would find in `root`.
  void verify(Operation *root);

  SymbolTableCollection symbolTables;
  CallSites::Table calls;
  /// The deepest chain of calls through one function, until a call or an alloca
  /// is inserted or erased.
  struct {
    Operation *function = nullptr;
    bool isInRecursion = false;
    int64_t usedBytes = 0;
  } lastStack;
  /// By module and alignment, the constant globals by their value.
  DenseMap<std::pair<Operation *, Attribute>, DenseMap<Attribute, Operation *>>
      constants;

private:
  static inline thread_local ModuleCache *active = nullptr;
  /// By module and name, the next suffix to try.
  DenseMap<std::pair<Operation *, StringAttr>, unsigned> nameCounters;
  bool stale = false;
};

/// The active cache, or else one of its own.
class ModuleCacheRef {
public:
  ModuleCache *operator->() { return get(); }
  ModuleCache *get() {
    if (ModuleCache *cache = ModuleCache::getActive())
      return cache;
    if (!own)
      own = std::make_unique<ModuleCache>();
    return own.get();
  }

private:
  std::unique_ptr<ModuleCache> own;
};

} // namespace mlir::hone

#endif // HONE_LIB_ANALYSIS_CONTROLFLOW_MODULECACHE_H
