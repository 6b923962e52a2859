//===- Signatures.cpp - Where results are passed --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Analysis/Signatures.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::hone;

std::vector<Signature> hone::getSignatures(Operation *root) {
  std::vector<Signature> signatures;
  root->walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    if (auto arguments = function->getAttrOfType<DenseI64ArrayAttr>(
            kResultArgumentsAttrName)) {
      auto sizes = function->getAttrOfType<StringAttr>(kResultSizesAttrName);
      signatures.push_back({function.getName().str(),
                            arguments.asArrayRef().vec(),
                            sizes ? sizes.str() : ""});
    }
    return WalkResult::skip();
  });
  return signatures;
}
