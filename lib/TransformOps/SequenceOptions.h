//===- SequenceOptions.h - Options of whole sequences -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMOPS_SEQUENCEOPTIONS_H
#define HONE_LIB_TRANSFORMOPS_SEQUENCEOPTIONS_H

#include "mlir/Dialect/Transform/IR/TransformOps.h"

namespace mlir::hone {

/// Parses `name=value name ...`, where a value is an attribute or else a
/// string. Dashes in a name stand for underscores.
FailureOr<DictionaryAttr> parseSequenceOptions(StringRef text, Location loc);

/// `entry`, and the sequences and modules of sequences that it may call.
SetVector<Operation *> findReachableSequences(transform::NamedSequenceOp entry);

/// Sets each of `options` on the Hone ops that `entry` may run and that declare
/// it. Emits an error at `loc` if none does, or if one rejects the value.
LogicalResult applySequenceOptions(transform::NamedSequenceOp entry,
                                   DictionaryAttr options, Location loc);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMOPS_SEQUENCEOPTIONS_H
