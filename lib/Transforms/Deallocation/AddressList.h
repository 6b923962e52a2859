//===- AddressList.h - Searches addresses at run time -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_DEALLOCATION_ADDRESSLIST_H
#define HONE_LIB_TRANSFORMS_DEALLOCATION_ADDRESSLIST_H

#include "Transforms/Deallocation/DeallocUtils.h"

namespace mlir::hone {

/// A list of addresses, each with an optional value. A long one lives on the
/// stack and is searched by a loop, so that the code stays linear in its
/// length. All ops go to the insertion point of `builder`.
class AddressList {
public:
  /// With more comparisons than this for each address, a list needs the loop.
  static constexpr size_t kMaxUnrolledComparisons = 16;

  AddressList(OpBuilder &builder, Location loc, ArrayRef<Value> addresses,
              ArrayRef<Value> values, bool needsLoop);

  /// Whether one of the first `count` entries is `address`, and has no value or
  /// a true one.
  OpFoldResult contains(Value address, size_t count);
  /// The value of an entry that is `address`, or else `fallback`.
  Value lookup(Value address, Value fallback);

private:
  /// Folds the first `count` entries with `update`, which gets the result so
  /// far, whether an entry is `address`, and its value.
  using UpdateFn = function_ref<OpFoldResult(OpFoldResult, Value, Value)>;
  OpFoldResult search(Value address, size_t count, OpFoldResult init,
                      UpdateFn update);
  Value createTable(ArrayRef<Value> entries);

  OpBuilder &builder;
  Location loc;
  SmallVector<Value, 0> addresses, values;
  Value addressTable, valueTable;
};

/// Frees each of `buffers` whose condition holds, unless it is an earlier such
/// buffer or a retained one. Returns the list of `addresses` and `conditions`.
AddressList createDeallocsByAddress(OpBuilder &builder, Location loc,
                                    ValueRange buffers,
                                    ArrayRef<Value> addresses,
                                    ArrayRef<Value> conditions,
                                    ArrayRef<Value> retainedAddresses,
                                    SmallVectorImpl<Operation *> &deallocs);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_DEALLOCATION_ADDRESSLIST_H
