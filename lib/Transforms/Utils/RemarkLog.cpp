//===- RemarkLog.cpp - Remarks that outlive a rewrite ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Transforms/RemarkLog.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinDialect.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
/// An interface of the builtin dialect lives as long as its context.
struct ContextLog : DialectInterface::Base<ContextLog> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ContextLog)
  explicit ContextLog(Dialect *dialect) : Base(dialect) {}

  RemarkLog log;
};
} // namespace

RemarkLog &RemarkLog::getOrCreate(MLIRContext *context) {
  if (RemarkLog *log = lookup(context))
    return *log;
  return context->getLoadedDialect<BuiltinDialect>()
      ->addInterface<ContextLog>()
      .log;
}

RemarkLog *RemarkLog::lookup(MLIRContext *context) {
  auto *interface = context->getLoadedDialect<BuiltinDialect>()
                        ->getRegisteredInterface<ContextLog>();
  return interface ? &interface->log : nullptr;
}

static bool areRemarksEqual(ArrayRef<Remark> lhs, ArrayRef<Remark> rhs) {
  return llvm::equal(lhs, rhs, [](const Remark &a, const Remark &b) {
    return a.message == b.message && a.notes == b.notes;
  });
}

void RemarkLog::add(const Report &report) {
  llvm::MapVector<std::pair<const Operation *, Key>, RemarkGroup> given;
  for (const Remark &remark : report.getRemarks()) {
    Key key{remark.function, remark.location, remark.opName.getStringRef()};
    if (remark.isMissed)
      given[{remark.op, key}].push_back(remark);
  }

  constexpr size_t kMaxCandidates = 3;
  std::scoped_lock lock(mutex);
  ++numApplications;
  rewrites.insert(report.getRewriteName());
  for (auto &[subject, remarks] : given) {
    const RemarkGroup &group = groups.emplace_back(std::move(remarks));
    Entry &entry = entries[subject.second][report.getRewriteName()];
    if (std::exchange(entry.application, numApplications) != numApplications)
      entry.latest.clear();
    entry.byOp[subject.first] = &group;
    if (entry.latest.size() < kMaxCandidates &&
        llvm::none_of(entry.latest, [&](const RemarkGroup *other) {
          return areRemarksEqual(group, *other);
        }))
      entry.latest.push_back(&group);
  }
}

bool RemarkLog::hasApplied(StringRef name) const {
  std::scoped_lock lock(mutex);
  return rewrites.contains(name);
}

SmallVector<Remark, 2> RemarkLog::find(const Operation *op, Key key) const {
  SmallVector<Remark, 2> found;
  auto byRewrite = entries.find(key);
  if (byRewrite == entries.end())
    return found;
  for (const Entry &entry : llvm::make_second_range(byRewrite->second)) {
    if (const RemarkGroup *exact = entry.byOp.lookup(op)) {
      found.append(*exact);
      continue;
    }
    bool isAmbiguous =
        entry.latest.size() > 1 || isa<UnknownLoc>(std::get<Location>(key));
    for (const RemarkGroup *candidate : entry.latest)
      for (const Remark &remark : *candidate) {
        found.push_back(remark);
        if (isAmbiguous)
          found.back().message.insert(0, "possibly, ");
      }
  }
  return found;
}

SmallVector<Remark, 2> RemarkLog::explain(Operation *op) const {
  std::scoped_lock lock(mutex);
  SmallVector<Remark, 2> found;
  for (Remark &remark : find(op, {getFunctionName(op), op->getLoc(),
                                  op->getName().getStringRef()})) {
    SmallVector<Remark, 2> rootCauses;
    if (auto empty = remark.emptyTensor)
      rootCauses = find(empty->op, {remark.function, empty->location,
                                    tensor::EmptyOp::getOperationName()});
    if (!rootCauses.empty())
      remark.suggestion.clear();
    // The allocation for an empty tensor has no more to say than that tensor.
    if (rootCauses.empty() || !remark.notes.empty())
      found.push_back(std::move(remark));
    found.append(rootCauses);
  }
  if (found.empty())
    found.emplace_back(op, /*isMissed=*/true).message =
        "it was in the input, or no Hone op of this run made it";
  return found;
}
