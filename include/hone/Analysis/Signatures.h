//===- Signatures.h - Where results are passed ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_ANALYSIS_SIGNATURES_H
#define HONE_ANALYSIS_SIGNATURES_H

#include "mlir/IR/Operation.h"

namespace mlir::hone {

/// On a function: for each result that it had before
/// `convertResultsToArguments`, the index of the argument that holds it after a
/// call, or `kStillAResult`.
constexpr StringLiteral kResultArgumentsAttrName = "hone.result_arguments";
constexpr int64_t kStillAResult = -1;

/// On a function: the name of the function that takes its former arguments, and
/// returns the dynamic sizes of its destination arguments, in order.
constexpr StringLiteral kResultSizesAttrName = "hone.result_sizes";

/// On a destination argument: the index of its former result. Its contents are
/// undefined on entry, and it overlaps no other argument.
constexpr StringLiteral kResultAttrName = "hone.result";

/// The attributes above, for one function. It holds no IR.
struct Signature {
  std::string function;
  std::vector<int64_t> resultArguments;
  /// Empty if no destination has a dynamic size.
  std::string sizeFunction;
};

/// For the functions at or in `root` whose results were converted.
std::vector<Signature> getSignatures(Operation *root);

} // namespace mlir::hone

#endif // HONE_ANALYSIS_SIGNATURES_H
