//===- HoneBase.td - Base classes of the Hone ops ----------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_TRANSFORMOPS_HONEBASE_TD
#define HONE_TRANSFORMOPS_HONEBASE_TD

include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/IR/TransformTypes.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Hone_OnlyKnownOptions : NativeOpTrait<"OnlyKnownOptions"> {
  let cppNamespace = "::mlir::hone";
}

// No Hone op consumes a handle.
class Hone_Op<string mnemonic, code otherEffects, list<Trait> traits>
    : Op<Transform_Dialect, "hone." # mnemonic,
         traits # [Hone_OnlyKnownOptions,
                   DeclareOpInterfaceMethods<TransformOpInterface>,
                   DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let cppNamespace = "::mlir::hone";
  code definitions = "";
  let extraClassDefinition = definitions # [{
    void $cppClass::getEffects(
        SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
      transform::onlyReadsHandle(getOperation()->getOpOperands(), effects);
      transform::producesHandle(getOperation()->getOpResults(), effects);
      }] # otherEffects # [{
    }
  }];
}

class Hone_RewriteOp<string mnemonic, list<Trait> traits = []>
    : Hone_Op<mnemonic, "transform::modifiesPayload(effects);", traits> {
  let assemblyFormat =
      "$target attr-dict `:` functional-type(operands, results)";
}

// A rewrite without options, whose `apply` calls `function`. `findScope` is its
// `FindScopeFn`.
class Hone_SimpleRewriteOp<string mnemonic, string function,
                           string findScope = "nullptr">
    : Hone_RewriteOp<mnemonic> {
  let arguments = (ins TransformHandleTypeInterface:$target);
  let results = (outs TransformHandleTypeInterface:$result);
  let definitions = [{
    DiagnosedSilenceableFailure $cppClass::apply(transform::TransformRewriter &,
        transform::TransformResults &results, transform::TransformState &state) {
      return applyRewrite(*this, results, state, }] # function # ", "
          # findScope # [{);
    }
  }];
}

class Hone_QueryOp<string mnemonic, list<Trait> traits = []>
    : Hone_Op<mnemonic, "transform::onlyReadsPayload(effects);", traits>;

#endif // HONE_TRANSFORMOPS_HONEBASE_TD
