//===- PrintAnalysis.cpp - Prints analyses for FileCheck ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/Buffer/BufferLiveIntervals.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Tensor/ModuleInPlaceAnalysis.h"
#include "TestSupport.h"
#include "hone/Analysis/Targets.h"
#include "hone/Registration.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
struct PrintAnalysisPass
    : PassWrapper<PrintAnalysisPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrintAnalysisPass)
  PrintAnalysisPass() = default;
  PrintAnalysisPass(const PrintAnalysisPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "hone-test-print"; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registerPayloadDialects(registry);
  }
  void runOnOperation() override;

  std::string formatValue(Value value) {
    std::string name;
    llvm::raw_string_ostream stream(name);
    value.printAsOperand(stream, *names);
    return name;
  }
  void printSemantics(func::FuncOp function);
  void printOrder(func::FuncOp function);
  void printFlow(func::FuncOp function);
  void printInPlace(func::FuncOp function);
  void printBuffers(const BufferAnalysis &buffers);

  Option<std::string> analysis{
      *this, "analysis",
      llvm::cl::desc("semantics, order, flow, in-place or buffers")};
  AsmState *names = nullptr;
  raw_ostream &os = llvm::outs();
};
} // namespace

void PrintAnalysisPass::printSemantics(func::FuncOp function) {
  constexpr StringLiteral kAccesses[] = {"read", "write", "free"};
  constexpr StringLiteral kKinds[] = {"unknown", "conditional", "for", "while",
                                      "parallel"};
  walkScope(function, [&](Operation *op) {
    os << op->getName() << ":";
    for (MemoryAccess access : getMemoryAccesses(op))
      os << " " << kAccesses[access.kind] << "("
         << (access.value ? formatValue(access.value) : "?") << ")";
    if (op->getNumRegions())
      os << " regions=" << kKinds[llvm::to_underlying(getControlFlowKind(op))];
    os << (isSafeToSpeculate(op) ? " speculatable" : "")
       << (mayNotReturn(op) ? " may-not-return" : "")
       << (isAsynchronous(op) ? " asynchronous" : "")
       << (isConvergent(op) ? " convergent" : "") << "\n";
  });
}

void PrintAnalysisPass::printOrder(func::FuncOp function) {
  ProgramOrder order(function, [](Operation *) { return true; });
  for (ProgramIndex point : llvm::seq<ProgramIndex>(2, order.size()))
    if (order[point].kind == ProgramOrder::Step::Op)
      os << point << ": " << order[point].op->getName() << " in loop "
         << order[point].loop << "\n";
}

void PrintAnalysisPass::printFlow(func::FuncOp function) {
  ValueFlow flow(function, [](Type) { return true; });
  for (const FlowEdge &edge : flow.getEdges())
    os << formatValue(edge.from->get()) << " -> " << formatValue(edge.to)
       << "\n";
}

void PrintAnalysisPass::printInPlace(func::FuncOp function) {
  constexpr StringLiteral kActions[] = {
      "in place", "out of place", "copy elided if same buffer", "copy elided"};
  bufferization::BufferizationOptions options;
  ModuleInPlaceAnalysis program(options);
  program.addScope(function, /*convertsSignature=*/true);
  program.compute();
  BufferizationScope &scope = *program.getScopes().begin();
  for (auto [use, action] :
       llvm::zip_equal(scope.graph->uses, scope.plan.actions))
    if (use.operand)
      os << use.operand->getOwner()->getName() << " "
         << formatValue(use.operand->get()) << ": "
         << kActions[llvm::to_underlying(action)]
         << (use.isContentLive ? ", live" : "")
         << (use.writes ? ", written" : "") << "\n";
}

void PrintAnalysisPass::printBuffers(const BufferAnalysis &buffers) {
  constexpr StringLiteral kKinds[] = {"heap",    "stack", "global", "argument",
                                      "unknown", "phi",   "select", "call"};
  constexpr StringLiteral kEffects[] = {
      "escapes",        "freed",    "reallocated",   "returned",
      "freed-if-owned", "retained", "address-taken", "assumed-distinct"};
  const BufferOrigins &origins = buffers.origins;
  BufferLiveIntervals intervals(origins, buffers.uses,
                                /*extendToDealloc=*/false);
  for (BaseId base : llvm::seq(origins.size())) {
    LiveInterval interval = intervals.getInterval(base);
    os << formatValue(origins[base].value) << ": "
       << kKinds[llvm::Log2_32(origins[base].kind)] << " [" << interval.first
       << ", " << interval.last << "]";
    for (auto [bit, name] : llvm::enumerate(kEffects))
      if (buffers.uses.getEffects(base) & (1 << bit))
        os << " " << name;
    for (BaseId other : buffers.aliasing.getMayAliases(base))
      os << " may-alias(" << formatValue(origins[other].value) << ")";
    os << "\n";
  }
  for (auto [base, point] : buffers.liveness.getKillPoints())
    if (point.after)
      os << formatValue(origins[base].value) << " is killed after "
         << point.after->getName() << "\n";
}

void PrintAnalysisPass::runOnOperation() {
  AsmState state(getOperation());
  names = &state;
  for (auto function : getOperation().getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    os << "@" << function.getName() << "\n";
    if (analysis == "semantics") {
      printSemantics(function);
    } else if (analysis == "order") {
      printOrder(function);
    } else if (analysis == "flow") {
      printFlow(function);
    } else if (analysis == "in-place") {
      printInPlace(function);
    } else if (analysis == "buffers") {
      BufferFunctionSummaries::analyze(function.getOperation(),
                                       [&](BufferAnalysis &buffers) {
                                         printBuffers(buffers);
                                         return false;
                                       });
    } else {
      function.emitError("unknown analysis '") << analysis << "'";
      return signalPassFailure();
    }
  }
}

void hone::test::registerPrintAnalysisPass() {
  PassRegistration<PrintAnalysisPass>();
}
