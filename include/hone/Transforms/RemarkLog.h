//===- RemarkLog.h - Remarks that outlive a rewrite -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_REMARKLOG_H
#define HONE_TRANSFORMS_REMARKLOG_H

#include "hone/Transforms/Report.h"
#include "llvm/ADT/MapVector.h"

#include <deque>
#include <mutex>

namespace mlir::hone {

/// Keeps the remarks of rewrites, to explain ops after the IR has moved on.
/// Other passes replace and clone ops, so an op that no remark names is matched
/// by its function, location and name. Thread-safe.
class RemarkLog {
public:
  /// Makes every later rewrite in `context` add to one log, and returns it.
  /// Must not be called while passes run.
  static RemarkLog &getOrCreate(MLIRContext *context);
  /// The log of `getOrCreate`, or null.
  static RemarkLog *lookup(MLIRContext *context);

  void add(const Report &report);

  /// Whether the rewrite `name` has reported to this log.
  bool hasApplied(StringRef name) const;

  /// Why `op` is there, as told by each rewrite that knows, earliest first.
  /// Never empty: if no rewrite knows, the one remark says so.
  SmallVector<Remark, 2> explain(Operation *op) const;

private:
  /// What one application of a rewrite said about one op.
  using RemarkGroup = SmallVector<Remark, 1>;
  /// What one rewrite said about the ops that look alike.
  struct Entry {
    llvm::SmallDenseMap<const Operation *, const RemarkGroup *, 2> byOp;
    /// The first few distinct groups of its latest application.
    SmallVector<const RemarkGroup *, 1> latest;
    unsigned application = 0;
  };
  /// The function, location and name of an op.
  using Key = std::tuple<StringAttr, Location, StringRef>;

  SmallVector<Remark, 2> find(const Operation *op, Key key) const;

  mutable std::mutex mutex;
  std::deque<RemarkGroup> groups;
  DenseMap<Key, llvm::SmallMapVector<StringRef, Entry, 1>> entries;
  llvm::SmallDenseSet<StringRef> rewrites;
  unsigned numApplications = 0;
};

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_REMARKLOG_H
