//===- TestSupport.h - What hone-test-opt registers -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TEST_SUPPORT_TESTSUPPORT_H
#define TEST_SUPPORT_TESTSUPPORT_H

#include "mlir/IR/DialectRegistry.h"

namespace mlir::hone::test {

void registerTestDialect(DialectRegistry &registry);
void registerTestCallbacks(DialectRegistry &registry);
void registerPrintAnalysisPass();

} // namespace mlir::hone::test

#endif // TEST_SUPPORT_TESTSUPPORT_H
