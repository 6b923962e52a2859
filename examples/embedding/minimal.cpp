//===- minimal.cpp - Applies @hone_pipeline to a file, from C++ -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Embedding/Schedule.h"
#include "hone/Registration.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: minimal-cpp FILE\n";
    return 2;
  }

  DialectRegistry registry;
  hone::registerAll(registry);
  MLIRContext context(registry);
  auto payload = parseSourceFile<ModuleOp>(argv[1], &context);
  if (!payload)
    return 1;

  hone::Schedule schedule = hone::Schedule::getShipped(&context);
  hone::Result result = schedule.apply(*payload);
  if (!result) {
    llvm::errs() << result.describeDiagnostics();
    return 1;
  }
  llvm::outs() << *payload
               << "\n// copies: " << result.getFigure(hone::Figure::Copies)
               << "\n";
  for (const hone::Message &remark : result.remarks)
    llvm::errs() << remark.str() << "\n";
  return 0;
}
