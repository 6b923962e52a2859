//===- CarriedValuesOpInterface.td - Interface model -------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_INTERFACES_CARRIEDVALUESOPINTERFACE_TD
#define HONE_INTERFACES_CARRIEDVALUESOPINTERFACE_TD

include "mlir/IR/OpBase.td"

def CarriedValuesOpInterface : OpInterface<"CarriedValuesOpInterface"> {
  let cppNamespace = "::mlir::hone";
  let description = [{
    An op with regions whose carried values can be dropped one by one. Hone
    erases the operands, block arguments and results that the op describes, and
    updates its operand segment sizes.
  }];
  let methods = [
    InterfaceMethod<[{
        Describes each carried value. Operands that belong to none, such as
        bounds and conditions, are needed for as long as the op is.
      }],
      "void", "forEachCarriedValue",
      (ins "::mlir::hone::CarriedValueCallback":$callback)>,
    InterfaceMethod<[{
        Updates whatever else depends on the number of carried values.
        `dropped` has a bit for each value that the op described before.
      }],
      "void", "finishDroppingCarriedValues",
      (ins "::mlir::RewriterBase &":$rewriter,
           "const ::llvm::BitVector &":$dropped), [{}], [{ return; }]>,
    InterfaceMethod<[{
        Whether the op is written never to finish. It then stays, even if it
        has no effects and nothing needs its results.
      }],
      "bool", "neverFinishes", (ins), [{}], [{ return false; }]>
  ];
}

#endif // HONE_INTERFACES_CARRIEDVALUESOPINTERFACE_TD
