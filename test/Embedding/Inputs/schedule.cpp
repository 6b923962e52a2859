//===- schedule.cpp - Drives the C++ API ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Embedding/Schedule.h"
#include "hone/Registration.h"
#include "hone/Transforms/Bufferize.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/Process.h"

using namespace mlir;
using namespace mlir::hone;

static constexpr StringLiteral kPayload = R"mlir(
func.func @first(%i: index, %j: index, %x: f32) -> f32 {
  %t = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %u = tensor.insert %x into %t[%j] : tensor<4xf32>
  %new = tensor.extract %u[%i] : tensor<4xf32>
  return %new : f32
}
func.func @second(%i: index, %x: f32) -> f32 {
  %t = tensor.splat %x : tensor<8xf32>
  %y = tensor.extract %t[%i] : tensor<8xf32>
  return %y : f32
})mlir";

static constexpr StringLiteral kScript = R"mlir(
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @hone_pipeline(!op {transform.readonly})
  transform.named_sequence @no_copies(%root: !op {transform.readonly}) {
    transform.include @hone_pipeline failures(propagate) (%root) : (!op) -> ()
    transform.hone.expect_at_most %root {copies = 0} : !op
    transform.yield
  }
})mlir";

static OwningOpRef<ModuleOp> parsePayload(MLIRContext &context) {
  return parseSource({kPayload, "payload.mlir"}, &context);
}

static void print(StringRef title, const Result &result) {
  llvm::outs() << title << ": " << (result ? "success" : "failure")
               << ", allocs " << result.getFigure(Figure::Allocs) << ", "
               << (result.remarks.empty() ? "no remarks" : "remarks") << "\n"
               << result.describeDiagnostics();
}

static void testDirectCall(MLIRContext &context) {
  context.loadAllAvailableDialects();
  OwningOpRef<ModuleOp> payload = parsePayload(context);
  Targets targets(payload->getOperation());
  Rewriter rewriter(&context);
  Report report(&context, "bufferize");
  BufferizeResult created;
  if (succeeded(bufferize(rewriter, targets, {}, report, created)))
    llvm::outs() << "direct: " << created.copies.size() << " created, "
                 << measure(Figure::Copies, targets).value << " measured\n";
}

static void testReuse(MLIRContext &context) {
  Schedule schedule = Schedule::getShipped(&context);
  Result result = schedule.apply(*parsePayload(context));
  print("module", result);
  for (const Message &remark : result.remarks)
    llvm::outs() << StringRef(remark.str()).split('\n').first << " in @"
                 << remark.function << "\n";

  OwningOpRef<ModuleOp> payload = parsePayload(context);
  print("function", schedule.apply(payload->lookupSymbol("second")));
  llvm::outs() << *payload << "\n";

  ApplyOptions quiet;
  quiet.collectRemarks = quiet.measureFigures = false;
  print("quiet", schedule.apply(*parsePayload(context), quiet));
}

static void testErrors(MLIRContext &context) {
  ScopedDiagnosticHandler host(&context, [](Diagnostic &) {
    llvm::reportFatalInternalError("a diagnostic reached the host");
  });
  Schedule schedule =
      Schedule::parse(&context, {kScript, "script.mlir"}, "no_copies");
  print("budget", schedule.apply(*parsePayload(context)));
  print("entry point", Schedule::parse(&context, kScript).getStatus());

  MLIRContext bare;
  print("other context", schedule.apply(*parseSource({""}, &bare)));
  print("unregistered", Schedule::getShipped(&bare).getStatus());

  OwningOpRef<ModuleOp> invalid = parsePayload(context);
  invalid->lookupSymbol<func::FuncOp>("second").front().back().erase();
  print("invalid", schedule.apply(*invalid));
}

static void testMemory(MLIRContext &context) {
  Schedule schedule = Schedule::getShipped(&context);
  auto measureAfter = [&](int count) {
    while (count--)
      if (!schedule.apply(*parsePayload(context)))
        llvm::reportFatalInternalError("the schedule failed");
    return static_cast<int64_t>(llvm::sys::Process::GetMallocUsage());
  };
  int64_t before = measureAfter(1000);
  llvm::outs() << "10000 applications kept "
               << (measureAfter(10000) - before) / 1024 << " KiB\n";
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAll(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  if (argc > 1 && StringRef(argv[1]) == "memory") {
    testMemory(context);
    return 0;
  }
  testDirectCall(context);
  testReuse(context);
  testErrors(context);
}
