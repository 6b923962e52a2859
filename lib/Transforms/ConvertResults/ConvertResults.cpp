//===- ConvertResults.cpp - Chooses an argument for each result -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/Transforms/ConvertResults.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Subset/Accesses.h"
#include "Analysis/Tensor/ModuleInPlaceAnalysis.h"
#include "Transforms/ConvertResults/ResultPlan.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "hone/Analysis/Signatures.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

// Whichever argument a tensor result gets, it is materialized there before each
// return. The choice only decides whether that needs a copy.

namespace {
class ResultPlanner {
public:
  ResultPlanner(FunctionPlan &plan, BufferizationScope *scope,
                ResultSizes &sizes, Report &report)
      : plan(plan), function(plan.function), returns(getReturns(function)),
        scope(scope), sizes(sizes), report(report) {}

  void run(ArrayRef<int64_t> donatedArguments);

private:
  BlockArgument findReturnedArgument(unsigned result);
  BlockArgument findUpdatedArgument(unsigned result);
  void donate(ArrayRef<int64_t> donatedArguments);
  StringRef checkDestination(unsigned result);
  bool areSameResults(unsigned lhs, unsigned rhs) {
    return llvm::all_of(returns, [&](func::ReturnOp op) {
      return op.getOperand(lhs) == op.getOperand(rhs);
    });
  }

  FunctionPlan &plan;
  func::FuncOp function;
  SmallVector<func::ReturnOp, 1> returns;
  /// Null if the function returns no tensor.
  BufferizationScope *scope;
  ResultSizes &sizes;
  Report &report;
  /// By argument, the first result that it holds.
  DenseMap<unsigned, unsigned> resultOf;
};
} // namespace

/// Whether a buffer with the identity layout can stand for `type`.
static bool isPlainTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && !tensor.getEncoding() &&
         BaseMemRefType::isValidElementType(tensor.getElementType());
}

BlockArgument ResultPlanner::findReturnedArgument(unsigned result) {
  auto argument = dyn_cast<BlockArgument>(returns.front().getOperand(result));
  return argument && argument.getOwner() == &function.front() &&
                 llvm::all_of(returns,
                              [&](func::ReturnOp op) {
                                return op.getOperand(result) == argument;
                              })
             ? argument
             : nullptr;
}

/// The argument that bufferization would overwrite with `result` in any case.
BlockArgument ResultPlanner::findUpdatedArgument(unsigned result) {
  Type type = function.getResultTypes()[result];
  if (!isPlainTensor(type))
    return nullptr;
  if (std::optional<unsigned> index =
          scope->plan.summary.results[result].equivalentArgument)
    return function.getArgument(*index);
  // Importers spell a scatter as stores to the buffer of the tensor.
  auto toTensor = returns.front()
                      .getOperand(result)
                      .getDefiningOp<bufferization::ToTensorOp>();
  auto toBuffer =
      toTensor ? toTensor.getBuffer().getDefiningOp<bufferization::ToBufferOp>()
               : nullptr;
  auto argument =
      toBuffer ? dyn_cast<BlockArgument>(toBuffer.getTensor()) : nullptr;
  return returns.size() == 1 && argument &&
                 argument.getOwner() == &function.front() &&
                 argument.getType() == type &&
                 scope->plan.summary.arguments[argument.getArgNumber()]
                     .isWritten
             ? argument
             : nullptr;
}

void ResultPlanner::donate(ArrayRef<int64_t> donatedArguments) {
  DenseMap<Type, SmallVector<unsigned, 1>> candidates;
  for (unsigned result : llvm::reverse(llvm::seq(function.getNumResults())))
    if (plan.results[result].kind == ResultPlan::Kept)
      candidates[function.getResultTypes()[result]].push_back(result);
  for (unsigned index : donatedArguments) {
    if (resultOf.contains(index))
      continue;
    BlockArgument argument = function.getArgument(index);
    SmallVector<unsigned, 1> &results = candidates[argument.getType()];
    auto found = llvm::find_if(llvm::reverse(results), [&](unsigned result) {
      return sizes.areEqual(function, result, argument);
    });
    if (found == results.rend()) {
      report.addMissedRemark(
          function, "donated argument #" + Twine(index) +
                        " is unused: no other result has its type and sizes");
      continue;
    }
    plan.results[*found] = {ResultPlan::Donated, index};
    resultOf[index] = *found;
    results.erase(std::next(found).base());
  }
}

/// Why `result` cannot get a new argument, or an empty string.
StringRef ResultPlanner::checkDestination(unsigned result) {
  Type type = function.getResultTypes()[result];
  if (isa<TensorType>(type)) {
    if (!isPlainTensor(type))
      return "it is unranked, has an encoding, or has elements that no memref "
             "can hold";
    return sizes.areKnown(function, result)
               ? ""
               : "its sizes do not follow from the arguments";
  }
  // A buffer has an identity, so only the allocation itself can move.
  Value buffer = returns.front().getOperand(result);
  auto allocation = buffer.getDefiningOp<memref::AllocOp>();
  if (returns.size() != 1 || !allocation ||
      allocation->getBlock() != &function.front() ||
      llvm::any_of(buffer.getUses(), [&](OpOperand &use) {
        return isa<func::ReturnOp>(use.getOwner())
                   ? use.getOperandNumber() != result
                   : use.getOwner()->hasTrait<OpTrait::IsTerminator>();
      }))
    return "it is not one allocation that is returned once";
  if (allocation->getNumOperands() ||
      !allocation.getType().getLayout().isIdentity() ||
      allocation.getAlignment() > kDefaultAlignment)
    return "its buffer has a dynamic size, a layout or a large alignment";
  return "";
}

void ResultPlanner::run(ArrayRef<int64_t> donatedArguments) {
  plan.results.resize(function.getNumResults());
  if (returns.empty())
    return;
  for (auto [result, type] : llvm::enumerate(function.getResultTypes())) {
    if (!isa<TensorType, BaseMemRefType>(type))
      continue;
    BlockArgument argument = findReturnedArgument(result);
    ResultPlan::Kind kind =
        argument ? ResultPlan::Unchanged : ResultPlan::Updated;
    if (!argument && !(argument = findUpdatedArgument(result)))
      continue;
    unsigned first =
        resultOf.try_emplace(argument.getArgNumber(), result).first->second;
    if (areSameResults(first, result))
      plan.results[result] = {kind, argument.getArgNumber()};
  }
  donate(donatedArguments);
  unsigned nextArgument = function.getNumArguments();
  for (auto [result, type] : llvm::enumerate(function.getResultTypes())) {
    if (plan.results[result].kind != ResultPlan::Kept ||
        !isa<TensorType, BaseMemRefType>(type))
      continue;
    if (StringRef cause = checkDestination(result); !cause.empty())
      report.addMissedRemark(function, "result #" + Twine(result) +
                                           " stays a result: " + cause);
    else
      plan.results[result] = {ResultPlan::Destination, nextArgument++};
  }
}

static LogicalResult checkDonations(func::FuncOp function,
                                    ArrayRef<int64_t> donatedArguments,
                                    Report &report) {
  for (int64_t index : donatedArguments) {
    auto reject = [&](StringRef cause) {
      return report.emitSilenceableError(
          function, "cannot donate argument #" + Twine(index) + " of @" +
                        function.getName() + ": " + cause);
    };
    if (index < 0 || index >= function.getNumArguments())
      return reject("the function has no such argument");
    if (!isPlainTensor(function.getArgumentTypes()[index]))
      return reject("it is not a ranked tensor without an encoding");
    if (getWritableAttr(function.getArgument(index)) == false)
      return reject("it is marked bufferization.writable = false");
  }
  return success();
}

/// Adds `roots` and the functions that they call with tensors to `program`.
static void addTensorScopes(ArrayRef<FunctionPlan> roots,
                            ModuleInPlaceAnalysis &program) {
  TransitiveEffects effects;
  SetVector<Operation *> functions;
  for (FunctionPlan plan : roots)
    if (llvm::any_of(plan.function.getResultTypes(), llvm::IsaPred<TensorType>))
      functions.insert(plan.function);
  for (size_t next = 0; next < functions.size(); ++next) {
    program.addScope(functions[next], /*convertsSignature=*/true);
    functions[next]->walk([&](func::CallOp call) {
      if (Operation *callee = hasTensors(call)
                                  ? effects.resolveCallee(call).getOperation()
                                  : nullptr;
          isa_and_present<func::FuncOp>(callee))
        functions.insert(callee);
    });
  }
}

/// Sets `changesCallers` if a call that now gets an allocation is in a function
/// that returns buffers.
static LogicalResult convertOnce(Rewriter &rewriter, const Targets &targets,
                                 const ConvertResultsOptions &options,
                                 Report &report, bool &changesCallers) {
  for (Operation *root : targets.getUnfilteredRoots())
    if (!isa<func::FuncOp>(root) && !root->hasTrait<OpTrait::SymbolTable>())
      return report.emitSilenceableError(
          root, "expected a func.func or a module, got '" +
                    root->getName().getStringRef() + "'");

  DenseSet<Operation *> roots(llvm::from_range, targets.getRoots());
  auto getDonatedArguments = [&](func::FuncOp function) {
    // An earlier application may have converted the arguments.
    bool isOnTensors =
        !function->hasAttr(kResultArgumentsAttrName) &&
        llvm::any_of(function.getResultTypes(), llvm::IsaPred<TensorType>);
    return isOnTensors &&
                   (roots.contains(function) || isExternallyCallable(function))
               ? ArrayRef(options.donatedArguments)
               : ArrayRef<int64_t>();
  };
  CallSites callSites;
  SmallVector<FunctionPlan, 0> plans;
  SmallVector<func::FuncOp> functions;
  for (Operation *root : targets.getRoots())
    root->walk<WalkOrder::PreOrder>([&](func::FuncOp function) {
      functions.push_back(function);
      return WalkResult::skip();
    });
  for (func::FuncOp function : functions) {
    if ((options.entryPointsOnly && !isExternallyCallable(function)) ||
        llvm::none_of(function.getResultTypes(),
                      llvm::IsaPred<TensorType, BaseMemRefType>))
      continue;
    std::optional<ArrayRef<Operation *>> calls = callSites.getCalls(function);
    if (function.isExternal() || !calls ||
        !llvm::all_of(*calls, llvm::IsaPred<func::CallOp>)) {
      StringRef cause = function.isExternal()
                            ? "it has no body"
                            : "it has a use that is not a func.call";
      if (roots.contains(function))
        return report.emitSilenceableError(
            function, "cannot convert the results of @" + function.getName() +
                          ": " + cause);
      report.addMissedRemark(function, "its results stay: " + cause);
      continue;
    }
    if (failed(checkDonations(function, getDonatedArguments(function), report)))
      return failure();
    plans.push_back({function, llvm::to_vector(*calls)});
  }

  ResultSizes sizes;
  {
    bufferization::BufferizationOptions modelOptions;
    ModuleInPlaceAnalysis program(modelOptions);
    addTensorScopes(plans, program);
    program.compute();
    DenseMap<Operation *, BufferizationScope *> scopes;
    for (BufferizationScope &scope : program.getScopes())
      scopes[scope.root] = &scope;
    for (FunctionPlan &plan : plans)
      ResultPlanner(plan, scopes.lookup(plan.function), sizes, report)
          .run(getDonatedArguments(plan.function));
  }
  llvm::erase_if(plans, [](const FunctionPlan &plan) {
    return llvm::all_of(plan.results, [](ResultPlan result) {
      return result.kind == ResultPlan::Kept;
    });
  });
  applyResultPlans(rewriter, plans, sizes, report);
  for (const FunctionPlan &plan : plans)
    for (Operation *call : plan.calls)
      if (auto caller = dyn_cast<func::FuncOp>(getScope(call)))
        changesCallers |= llvm::any_of(caller.getResultTypes(),
                                       llvm::IsaPred<BaseMemRefType>);
  return success();
}

LogicalResult
hone::convertResultsToArguments(Rewriter &rewriter, const Targets &targets,
                                const ConvertResultsOptions &options,
                                Report &report) {
  // A buffer that a caller only passes on is an allocation in the next round.
  constexpr unsigned kMaxRounds = 8;
  bool changesCallers = true;
  for (unsigned round = 0;
       round < kMaxRounds && std::exchange(changesCallers, false); ++round)
    if (failed(convertOnce(rewriter, targets, options, report, changesCallers)))
      return failure();
  return success();
}
