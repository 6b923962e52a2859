//===- DropParameters.h - Values that calls carry ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_DROPDEADLOOPCYCLES_DROPPARAMETERS_H
#define HONE_LIB_TRANSFORMS_DROPDEADLOOPCYCLES_DROPPARAMETERS_H

#include "Analysis/ControlFlow/CarriedValues.h"
#include "hone/Transforms/Report.h"
#include "hone/Transforms/Rewriter.h"

namespace mlir::hone {

/// Replaces the results of calls that always equal an operand. Returns whether
/// any of those had a use.
bool forwardReturnedArguments(Rewriter &rewriter,
                              const PrivateSignatures &signatures);

/// Erases the arguments and results that are not needed.
void eraseDeadParameters(Rewriter &rewriter,
                         const PrivateSignatures &signatures,
                         const CarriedValueLiveness &liveness, Report &report);

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_DROPDEADLOOPCYCLES_DROPPARAMETERS_H
