//===- Foreach.cpp - A cache for the iterations of a foreach --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/ModuleCache.h"
#include "Support/Workarounds.h"
#include "TransformOps/ApplyRewrite.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"

using namespace mlir;
using namespace mlir::hone;

/// Whether only Hone's ops edit the payload while `step` runs.
static bool reportsAllEdits(Operation *step) {
  SetVector<Operation *> reached;
  reached.insert(step);
  auto visit = [&](Operation *op) {
    if (auto include = dyn_cast<transform::IncludeOp>(op)) {
      Operation *callee =
          SymbolTable::lookupNearestSymbolFrom(op, include.getTarget());
      if (callee)
        reached.insert(callee);
      return callee != nullptr;
    }
    if (op->getName().getStringRef().starts_with("transform.hone.") ||
        isa<transform::ForeachOp, transform::SequenceOp,
            transform::NamedSequenceOp, transform::YieldOp>(op))
      return true;
    // An op that names a sequence may run it.
    auto interface = dyn_cast<MemoryEffectOpInterface>(op);
    if (!interface || isa<SymbolUserOpInterface>(op))
      return false;
    SmallVector<MemoryEffects::EffectInstance> effects;
    interface.getEffectsOnResource(transform::PayloadIRResource::get(),
                                   effects);
    return llvm::all_of(effects,
                        [](const MemoryEffects::EffectInstance &effect) {
                          return isa<MemoryEffects::Read>(effect.getEffect());
                        });
  };
  for (size_t next = 0; next < reached.size(); ++next)
    if (reached[next]
            ->walk([&](Operation *op) {
              return visit(op) ? WalkResult::advance()
                               : WalkResult::interrupt();
            })
            .wasInterrupted())
      return false;
  return true;
}

DiagnosedSilenceableFailure hone::applyForeachWithCache(
    const transform::TransformOpInterface::Concept *, Operation *op,
    transform::TransformRewriter &rewriter,
    transform::TransformResults &results, transform::TransformState &state) {
  ModuleCache own;
  ModuleCache *cache =
      ModuleCache::getActive() ? ModuleCache::getActive() : &own;
  DenseMap<Operation *, bool> keepsCache;
  return applyForeach(op, rewriter, results, state, [&](Operation *step) {
    auto [entry, isNew] = keepsCache.try_emplace(step);
    if (isNew)
      entry->second = reportsAllEdits(step);
    if (!entry->second)
      cache->clear();
    ModuleCache::Activation activation(entry->second ? cache : nullptr);
    return state.applyTransform(cast<transform::TransformOpInterface>(step));
  });
}
