//===- tiled-matmul.cpp - A kernel generator ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Builds a matmul and its schedule with op builders, applies the schedule,
// compiles the result with the ExecutionEngine and checks its numbers.

#include "hone/Embedding/Schedule.h"
#include "hone/Registration.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/TransformOps/LinalgTransformOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/ExecutionEngine/CRunnerUtils.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/TargetSelect.h"

using namespace mlir;
using Matrix = StridedMemRefType<float, 2>;

static constexpr int64_t kRows = 48, kColumns = 64, kDepth = 20;

/// `@matmul(a, b)` returns a new tensor.
static OwningOpRef<ModuleOp> buildPayload(ImplicitLocOpBuilder b) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(b.getLoc());
  b.setInsertionPointToEnd(module->getBody());
  auto matrix = [&](int64_t rows, int64_t columns) {
    return RankedTensorType::get({rows, columns}, b.getF32Type());
  };
  auto function = func::FuncOp::create(
      b, "matmul",
      b.getFunctionType({matrix(kRows, kDepth), matrix(kDepth, kColumns)},
                        matrix(kRows, kColumns)));
  function->setAttr("llvm.emit_c_interface", b.getUnitAttr());
  b.setInsertionPointToEnd(function.addEntryBlock());

  Value zero = arith::ConstantOp::create(b, b.getF32FloatAttr(0));
  Value empty =
      tensor::EmptyOp::create(b, matrix(kRows, kColumns), ValueRange());
  auto fill = linalg::FillOp::create(b, zero, empty);
  auto product =
      linalg::MatmulOp::create(b, function.getArguments(), fill.getResults());
  func::ReturnOp::create(b, product.getResults());
  return module;
}

/// Tiles the matmul, and then includes `@hone_pipeline`.
static OwningOpRef<ModuleOp> buildScript(ImplicitLocOpBuilder b,
                                         ArrayRef<int64_t> tileSizes) {
  using namespace transform;
  OwningOpRef<ModuleOp> module = ModuleOp::create(b.getLoc());
  (*module)->setAttr(TransformDialect::kWithNamedSequenceAttrName,
                     b.getUnitAttr());
  auto addSequence = [&](StringRef name) {
    b.setInsertionPointToEnd(module->getBody());
    auto sequence =
        NamedSequenceOp::create(b, name, b.getType<AnyOpType>(), TypeRange(),
                                [](OpBuilder &b, Location loc, BlockArgument) {
                                  YieldOp::create(b, loc);
                                });
    sequence.setArgAttr(0, TransformDialect::kArgReadOnlyAttrName,
                        b.getUnitAttr());
    return sequence;
  };
  // A script declares the built-in sequences that it includes.
  NamedSequenceOp pipeline = addSequence("hone_pipeline");
  pipeline.eraseBody();
  pipeline.setPrivate();

  Block *body =
      &addSequence(TransformDialect::kTransformEntryPointSymbolName).front();
  b.setInsertionPointToStart(body);
  Value root = body->getArgument(0);
  Value matmul = MatchOp::create(b, root, ArrayRef<StringRef>("linalg.matmul"));
  TileUsingForOp::create(b, matmul, tileSizes);
  IncludeOp::create(b, TypeRange(), SymbolRefAttr::get(pipeline),
                    FailurePropagationMode::Propagate, root,
                    /*arg_attrs=*/nullptr, /*res_attrs=*/nullptr);
  return module;
}

static LogicalResult lowerToLLVM(ModuleOp module) {
  PassManager passes(module.getContext());
  if (failed(parsePassPipeline(
          "convert-linalg-to-loops,expand-strided-metadata,lower-affine,"
          "convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts",
          passes)))
    return failure();
  return passes.run(module);
}

/// Runs `@matmul` on small integers, for which floats are exact.
static llvm::Error checkNumbers(ExecutionEngine &engine) {
  std::vector<float> left(kRows * kDepth), right(kDepth * kColumns);
  for (auto [index, element] :
       llvm::enumerate(llvm::concat<float>(left, right)))
    element = static_cast<float>(index % 13) - 6;
  Matrix a = {left.data(), left.data(), 0, {kRows, kDepth}, {kDepth, 1}};
  Matrix b = {right.data(), right.data(), 0, {kDepth, kColumns}, {kColumns, 1}};
  Matrix product;
  if (llvm::Error error = engine.invoke("matmul", &product, &a, &b))
    return error;

  int64_t numWrong = 0;
  for (int64_t i = 0; i < kRows; ++i) {
    for (int64_t j = 0; j < kColumns; ++j) {
      float expected = 0;
      for (int64_t k = 0; k < kDepth; ++k)
        expected += a[i][k] * b[k][j];
      numWrong += product[i][j] != expected;
    }
  }
  // The caller owns what a public function returns.
  std::free(product.basePtr);
  if (numWrong)
    return llvm::createStringError(Twine(numWrong) + " elements are wrong");
  llvm::outs() << "// all " << kRows * kColumns << " elements are right\n";
  return llvm::Error::success();
}

int main() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  registerAllPasses();
  DialectRegistry registry;
  hone::registerAll(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  MLIRContext context(registry);
  context.loadDialect<arith::ArithDialect, func::FuncDialect,
                      linalg::LinalgDialect, tensor::TensorDialect,
                      transform::TransformDialect>();

  ImplicitLocOpBuilder builder(UnknownLoc::get(&context), &context);
  OwningOpRef<ModuleOp> payload = buildPayload(builder);
  OwningOpRef<ModuleOp> script = buildScript(builder, {16, 32, 5});
  hone::Result result = hone::Schedule::get(*script).apply(*payload);
  llvm::errs() << result.describeDiagnostics();
  if (!result)
    return 1;
  llvm::outs() << *payload
               << "\n// allocs: " << result.getFigure(hone::Figure::Allocs)
               << ", copies: " << result.getFigure(hone::Figure::Copies)
               << "\n";

  if (failed(lowerToLLVM(*payload)))
    return 1;
  llvm::ExitOnError exitOnError("error: ");
  exitOnError(checkNumbers(*exitOnError(ExecutionEngine::create(*payload))));
  return 0;
}
