//===- Extension.cpp - Registers the Hone ops -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps/ApplyRewrite.h"
#include "TransformOps/BuiltinSequences.h"
#include "hone/Interfaces/CarriedValuesOpInterface.h"
#include "hone/Registration.h"
#include "hone/TransformOps/HoneOps.h"
#include "hone/Transforms/Allocations.h"
#include "hone/Transforms/Copies.h"
#include "hone/Transforms/Deallocation.h"
#include "hone/Transforms/Devices.h"
#include "hone/Transforms/EliminateEmptyTensors.h"
#include "hone/Transforms/FoldDataMovement.h"
#include "hone/Transforms/PrepareTensors.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

static ParseResult parseKeywordAttr(OpAsmParser &parser, StringAttr &keyword) {
  std::string text;
  if (parser.parseKeywordOrString(&text))
    return failure();
  keyword = parser.getBuilder().getStringAttr(text);
  return success();
}

static void printKeywordAttr(OpAsmPrinter &printer, Operation *,
                             StringAttr keyword) {
  printer.printKeywordOrString(keyword);
}

/// Parses `name = %value : type, ...`.
static ParseResult
parseLimits(OpAsmParser &parser,
            SmallVectorImpl<OpAsmParser::UnresolvedOperand> &limits,
            SmallVectorImpl<Type> &types, ArrayAttr &names) {
  SmallVector<StringRef> keywords;
  ParseResult result = parser.parseCommaSeparatedList([&] {
    return failure(parser.parseKeyword(&keywords.emplace_back()) ||
                   parser.parseEqual() ||
                   parser.parseOperand(limits.emplace_back()) ||
                   parser.parseColonType(types.emplace_back()));
  });
  names = parser.getBuilder().getStrArrayAttr(keywords);
  return result;
}

static void printLimits(OpAsmPrinter &printer, Operation *, ValueRange limits,
                        TypeRange, ArrayAttr names) {
  llvm::interleaveComma(
      llvm::zip_equal(names.getAsValueRange<StringAttr>(), limits), printer,
      [&](auto entry) {
        auto [name, limit] = entry;
        printer << name << " = " << limit << " : " << limit.getType();
      });
}

LogicalResult hone::detail::verifyOnlyKnownOptions(Operation *op) {
  for (NamedAttribute attribute : op->getDiscardableAttrs()) {
    StringRef name = attribute.getName();
    if (name.contains('.'))
      continue;
    InFlightDiagnostic error = op->emitOpError("has no option '")
                               << name << "'; ";
    ArrayRef<StringAttr> options = op->getName().getAttributeNames();
    if (options.empty())
      return error << "it takes none";
    error << "expected one of ";
    llvm::interleaveComma(options, error,
                          [&](StringRef option) { error << option; });
    return error;
  }
  return success();
}

/// A linalg op has a region, but is itself what such a rewrite replaces.
static Operation *findControlFlowScope(Operation *root) {
  return isa<linalg::LinalgOp>(root) ? nullptr : hone::findRegionScope(root);
}

/// Buffers that may be one value are freed as a group, which a scope must hold
/// whole.
static Operation *findDeallocScope(Operation *root) {
  Operation *scope = hone::findBufferScope(root);
  auto mayJoinBuffers = [](Operation *op) {
    bool isJoin =
        isa<CallOpInterface, SelectLikeOpInterface>(op) &&
        llvm::any_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
    isJoin |=
        (op->hasTrait<OpTrait::IsTerminator>() ||
         isa<RegionBranchOpInterface>(op)) &&
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
    return isJoin ? WalkResult::interrupt() : WalkResult::advance();
  };
  return scope && !scope->walk(mayJoinBuffers).wasInterrupted() ? scope
                                                                : nullptr;
}

#define GET_OP_CLASSES
#include "hone/TransformOps/HoneOps.cpp.inc"

namespace {
template <typename... Dialects>
struct DialectList {
  static void insertInto(DialectRegistry &registry) {
    registry.insert<Dialects...>();
  }
};
using PayloadDialects =
    DialectList<affine::AffineDialect, arith::ArithDialect,
                bufferization::BufferizationDialect, cf::ControlFlowDialect,
                func::FuncDialect, gpu::GPUDialect, linalg::LinalgDialect,
                LLVM::LLVMDialect, memref::MemRefDialect, scf::SCFDialect,
                tensor::TensorDialect>;

class HoneExtension
    : public transform::TransformDialectExtension<HoneExtension> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HoneExtension)

  void init() {
    declareGeneratedDialects(PayloadDialects());
    registerTransformOps<
#define GET_OP_LIST
#include "hone/TransformOps/HoneOps.cpp.inc"
        >();
  }

private:
  template <typename... Dialects>
  void declareGeneratedDialects(DialectList<Dialects...>) {
    (declareGeneratedDialect<Dialects>(), ...);
  }
};
} // namespace

void hone::registerPayloadDialects(DialectRegistry &registry) {
  PayloadDialects::insertInto(registry);
  registerCarriedValuesOpInterfaceExternalModels(registry);
}

void hone::registerExtension(DialectRegistry &registry) {
  registry.insert<transform::TransformDialect>();
  registry.addExtensions<HoneExtension>();
  registerCarriedValuesOpInterfaceExternalModels(registry);
  registry.addExtension(
      +[](MLIRContext *, transform::TransformDialect *dialect) {
        loadLibrary(*dialect);
      });
}
