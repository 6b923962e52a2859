//===- ConvertResults.h - Caller-provided results ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMS_CONVERTRESULTS_H
#define HONE_TRANSFORMS_CONVERTRESULTS_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

struct ConvertResultsOptions {
  /// The indices of the tensor arguments that a result may overwrite, in each
  /// function that is named or that code outside the module may call.
  SmallVector<int64_t> donatedArguments;
  /// Leave the functions that only the module can call.
  bool entryPointsOnly = false;
};

/// Makes the functions in `targets` write their tensor and buffer results to
/// arguments, and updates all their calls. See `Signatures.h` for the
/// attributes that describe the new signatures.
LogicalResult convertResultsToArguments(Rewriter &rewriter,
                                        const Targets &targets,
                                        const ConvertResultsOptions &options,
                                        Report &report);

} // namespace mlir::hone

#endif // HONE_TRANSFORMS_CONVERTRESULTS_H
