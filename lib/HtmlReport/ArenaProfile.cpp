//===- ArenaProfile.cpp - The buffers in an arena -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HtmlReport/ArenaProfile.h"
#include "Analysis/Buffer/OpCosts.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::hone;

static bool isArena(Value buffer) {
  Operation *op = buffer.getDefiningOp();
  return op ? op->hasAttr(kArenaAttrName)
            : bool(getArgumentAttr(buffer, kArenaAttrName));
}

SmallVector<ArenaProfile, 0>
hone::getArenaProfiles(const MemoryProfile &profile) {
  // An op with regions spans the ops in them.
  DenseMap<Operation *, LiveInterval> spans;
  llvm::MapVector<Value, ArenaProfile> arenas;
  for (auto [point, op] : llvm::enumerate(profile.ops))
    spans[op].add({unsigned(point), unsigned(point)});
  profile.scope->walk([&](Operation *op) {
    if (op != profile.scope) {
      LiveInterval span = spans.lookup(op);
      spans[op->getParentOp()].add(span);
    }
  });
  walkScope(profile.scope, [&](Operation *op) {
    auto view = dyn_cast<memref::ViewOp>(op);
    if (!view || !isArena(view.getSource()))
      return;
    std::optional<int64_t> offset = getConstantIntValue(view.getByteShift());
    Amount bytes = getBufferBytes(view, op);
    if (!offset || bytes.unknownOp)
      return;
    LiveInterval interval;
    SetVector<Value> aliases;
    aliases.insert(view);
    for (size_t next = 0; next < aliases.size(); ++next)
      for (Operation *user : aliases[next].getUsers()) {
        Operation *ancestor =
            view->getParentRegion()->findAncestorOpInRegion(*user);
        interval.add(spans.lookup(ancestor ? ancestor : user));

        aliases.insert_range(
            llvm::make_filter_range(user->getResults(), isBuffer));
      }
    if (interval.first > interval.last)
      return;
    ArenaProfile &arena = arenas[view.getSource()];
    arena.slots.push_back({op, *offset, bytes.value, interval});
    arena.bytes = std::max(arena.bytes, (Amount{*offset} + bytes).value);
  });
  return llvm::to_vector<0>(llvm::make_second_range(arenas));
}
