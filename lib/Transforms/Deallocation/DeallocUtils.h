//===- DeallocUtils.h - IR for deallocs, copies and flags -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_DEALLOCATION_DEALLOCUTILS_H
#define HONE_LIB_TRANSFORMS_DEALLOCATION_DEALLOCUTILS_H

#include "hone/Transforms/Report.h"
#include "mlir/IR/Builders.h"

namespace mlir::hone {

/// Builds `i1` logic and folds it. A flag is a value or a `BoolAttr`.
class FlagBuilder {
public:
  FlagBuilder(OpBuilder &builder, Location loc) : builder(builder), loc(loc) {}

  OpFoldResult getConstant(bool value) { return builder.getBoolAttr(value); }
  OpFoldResult createAnd(OpFoldResult lhs, OpFoldResult rhs);
  OpFoldResult createOr(OpFoldResult lhs, OpFoldResult rhs);
  OpFoldResult createNot(OpFoldResult flag);
  OpFoldResult createSelect(Value condition, OpFoldResult ifTrue,
                            OpFoldResult ifFalse);
  Value materialize(OpFoldResult flag);

private:
  OpBuilder &builder;
  Location loc;
};

/// Whether `flag` is the attribute `value`.
bool isConstant(OpFoldResult flag, bool value);

/// Frees the allocation of `buffer` if `condition` holds. Returns the
/// `memref.dealloc`, or null if the condition is false.
Operation *createDealloc(OpBuilder &builder, Location loc, Value buffer,
                         OpFoldResult condition);

/// Allocates a buffer of `type` with the sizes of `source`, and copies that
/// into it if it `hasContents`.
Value createCopy(OpBuilder &builder, Location loc, Value source, Type type,
                 bool hasContents = true);

/// Gives the allocation and the copy that have just made `copy` one remark.
void addCopyRemark(Value copy, Report &report,
                   function_ref<void(Remark &)> describe);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_DEALLOCATION_DEALLOCUTILS_H
