//===- BufferFunctionSummaries.cpp - What calls do to buffers -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferFunctionSummaries.h"
#include "Analysis/Buffer/BufferAliasAnalysis.h"
#include "Analysis/Buffer/OwnershipProver.h"
#include "Analysis/ControlFlow/ValueFlow.h"
#include "Analysis/Semantics/CaptureTracker.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Support/GraphAlgorithms.h"
#include "hone/Analysis/Targets.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::hone;
using Result = BufferFunctionSummary::Result;

/// More results that may share a buffer are approximated.
static constexpr size_t kMaxListedResults = 32;

static void addSorted(SmallVectorImpl<unsigned> &set, unsigned element) {
  auto *position = llvm::lower_bound(set, element);
  if (position == set.end() || *position != element)
    set.insert(position, element);
}

int64_t hone::getAllocationSize(Value value,
                                const BufferFunctionSummaries &calls) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<CallOpInterface>(op) &&
      calls.getResult(cast<OpResult>(value)).maxBytes != Result::kUnknownSize)
    return calls.getResult(cast<OpResult>(value)).maxBytes;
  return getSizeInBytes(value.getType(), value.getParentBlock()->getParentOp())
      .value_or(Result::kUnknownSize);
}

static void addGlobal(Result &result, Operation *global) {
  if (!llvm::is_contained(result.globals, global))
    result.globals.push_back(global);
}

/// Adds to `result` what the returned `base` may be. With `isOwned`, it is
/// known to be a heap buffer of its own.
static void addOrigins(const BufferAnalysis &analysis, BaseId base,
                       bool isOwned, Result &result) {
  const BufferOrigins &origins = analysis.origins;
  // Only its size is lost if a fresh buffer has too many origins to list.
  constexpr size_t kMaxSizedOrigins = 256;
  std::optional<SmallVector<unsigned>> found = origins.getOrigins(
      base, origins[base].origins == BufferOrigins::Heap ? kMaxSizedOrigins
                                                         : SIZE_MAX);
  if (!found) {
    result.mayBeFresh = true;
    result.maxBytes = Result::kUnknownSize;
    return;
  }
  for (BaseId origin : *found) {
    Value value = origins[origin].value;
    uint8_t kinds = analysis.uses.isConsumedArgument(origin)
                        ? uint8_t(BufferOrigins::Heap)
                        : origins[origin].ownOrigins;
    if (kinds & BufferOrigins::Heap) {
      result.mayBeFresh = true;
      result.maxBytes =
          std::max(result.maxBytes, getAllocationSize(value, analysis.calls));
    }
    if (isOwned)
      continue;
    result.mayBeExternal |=
        bool(kinds & (BufferOrigins::Stack | BufferOrigins::Unknown));
    if (kinds & BufferOrigins::Argument)
      addSorted(result.arguments, cast<BlockArgument>(value).getArgNumber());
    if (auto load = value.getDefiningOp<memref::GetGlobalOp>())
      addGlobal(result, analysis.calls.getTransitiveEffects()
                            .getSymbolTables()
                            .lookupNearestSymbolFrom(load, load.getNameAttr()));
    else if (kinds & BufferOrigins::Global)
      for (Operation *global :
           analysis.calls.getResult(cast<OpResult>(value)).globals)
        addGlobal(result, global);
  }
}

static bool hasByteElements(Type type) {
  return getElementTypeOrSelf(type).isInteger(8);
}

/// Whether a caller can tell from addresses which buffer `result` is.
static bool isDecidableByAddress(FunctionOpInterface function,
                                 const Result &result) {
  if (result.mayBeFresh && result.mayBeExternal)
    return false;
  if (result.isApproximate)
    return !result.mayHavePointerOffset;
  if (!result.mayHavePointerOffset || result.sameAsResult ||
      result.isAlwaysArgument())
    return true;
  auto hasKnownExtent = [](Type type) {
    return !hasByteElements(type) || isByteArray(type);
  };
  return result.results.empty() &&
         llvm::all_of(result.arguments,
                      [&](unsigned index) {
                        return hasKnownExtent(
                            function.getArgumentTypes()[index]);
                      }) &&
         llvm::all_of(result.globals, [&](Operation *global) {
           return hasKnownExtent(cast<memref::GlobalOp>(global).getType());
         });
}

/// What a function without a body may do.
static BufferFunctionSummary summarizeDeclaration(FunctionOpInterface function,
                                                  CallOpInterface call) {
  BufferFunctionSummary summary;
  summary.results.resize(function.getNumResults());
  bool isApproximate = function.getNumResults() > kMaxListedResults &&
                       function.getNumArguments() > kMaxListedResults &&
                       llvm::none_of(function.getArgumentTypes(), isByteArray);
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    uint8_t &effects = summary.argumentEffects.emplace_back(0);
    auto buffer = dyn_cast<BaseMemRefType>(type);
    if (!buffer || !mayCaptureArgument(call, function, index))
      continue;
    effects = BufferEffect::Retained;
    if (isApproximate)
      continue;
    for (auto [result, resultType] :
         llvm::zip_equal(summary.results, function.getResultTypes())) {
      auto view = dyn_cast<BaseMemRefType>(resultType);
      if (!view || view.getMemorySpace() != buffer.getMemorySpace() ||
          (view.getElementType() != buffer.getElementType() &&
           !isByteArray(buffer)))
        continue;
      result.arguments.push_back(index);
      result.mayHavePointerOffset |= isByteArray(buffer);
    }
  }
  for (auto [result, type] :
       llvm::zip_equal(summary.results, function.getResultTypes()))
    result.isApproximate =
        isApproximate && isa<BaseMemRefType>(type) &&
        llvm::is_contained(summary.argumentEffects, BufferEffect::Retained);
  return summary;
}

/// Marks the results that are among too many of one saturated component.
static void markApproximateResults(const BufferAnalysis &analysis,
                                   ArrayRef<Operation *> returns,
                                   BufferFunctionSummary &summary) {
  for (Operation *op : returns) {
    DenseMap<ComponentId, SmallVector<unsigned>> resultsByComponent;
    for (auto [index, value] : llvm::enumerate(op->getOperands()))
      if (std::optional<BaseId> base = analysis.origins.findBaseBuffer(value);
          base && analysis.aliasing.isSaturated(*base))
        resultsByComponent[analysis.origins[*base].component].push_back(index);
    for (ArrayRef<unsigned> indices :
         llvm::make_second_range(resultsByComponent))
      for (unsigned index : indices)
        summary.results[index].isApproximate |=
            indices.size() > kMaxListedResults;
  }
}

BufferFunctionSummary hone::summarize(const BufferAnalysis &analysis) {
  const BufferOrigins &origins = analysis.origins;
  auto function = cast<FunctionOpInterface>(origins.getScope());
  BufferFunctionSummary summary;
  for (Value argument : function.getArguments()) {
    std::optional<BaseId> base = origins.findBaseBuffer(argument);
    summary.argumentEffects.push_back(base ? analysis.uses.getEffects(*base)
                                           : 0);
  }
  OwnershipProver prover(analysis);
  // The ABI says that a public function frees no argument under a flag. Any
  // other must prove it.
  if (!isExternallyCallable(function) &&
      llvm::any_of(summary.argumentEffects, [](uint8_t effects) {
        return effects & BufferEffect::FreedIfOwned;
      })) {
    BitVector freed(origins.size());
    for (BaseId base : llvm::seq(origins.size()))
      for (BufferUses::Use use : analysis.uses[base])
        if (use.kind == BufferUses::Free &&
            (origins[base].origins & BufferOrigins::Argument) &&
            !prover.isOnHeapAt(base, use.op->getBlock()))
          freed.set(base);
    origins.propagateBackward(freed);
    for (BaseId base : freed.set_bits())
      if (origins[base].kind == BufferOrigins::Argument &&
          !analysis.uses.isConsumedArgument(base))
        summary.argumentEffects[cast<BlockArgument>(origins[base].value)
                                    .getArgNumber()] |= BufferEffect::Freed;
  }

  summary.results.resize(function.getNumResults());
  if (llvm::none_of(function.getResultTypes(), llvm::IsaPred<BaseMemRefType>))
    return summary;

  BitVector captured(origins.size());
  for (BaseId base : llvm::seq(origins.size())) {

    captured[base] = (origins[base].ownOrigins & BufferOrigins::Heap) &&
                     (analysis.uses.getEscape(base) ||
                      !isFreedByDealloc(origins[base].value, analysis.calls));
  }

  origins.propagateForward(captured);

  SmallVector<Operation *> returns = getReturns(origins);
  markApproximateResults(analysis, returns, summary);
  // By return and base buffer, the first result that it is.
  DenseMap<std::pair<Operation *, BaseId>, unsigned> firstResultOf;
  DenseMap<std::pair<Operation *, ComponentId>, SmallVector<BaseId, 1>>
      returnedBases;
  bool hasUndecidableResult = false;
  for (auto [index, result] : llvm::enumerate(summary.results)) {
    if (!isa<BaseMemRefType>(function.getResultTypes()[index]))
      continue;
    result.mayBeFresh = false;
    result.maxBytes = 0;
    // For each earlier result, the number of returns at which it is the same.
    llvm::SmallMapVector<unsigned, unsigned, 2> timesSame;
    for (Operation *op : returns) {
      std::optional<BaseId> base =
          origins.findBaseBuffer(op->getOperand(index));
      if (!base) {
        result.mayBeExternal = true;
        continue;
      }
      SmallVector<BaseId, 1> &earlierBases =
          returnedBases[{op, origins[*base].component}];
      if (firstResultOf.insert({{op, *base}, index}).second)
        earlierBases.push_back(*base);
      bool isOwned = prover.isOwnedResult(op->getOpOperand(index));
      if (result.isApproximate && !isOwned &&
          analysis.aliasing.isSaturated(*base)) {
        result.mayBeFresh |= analysis.liveness.isTracked(*base);
        result.mayBeExternal |=
            bool(origins[*base].origins &
                 ~(BufferOrigins::Heap | BufferOrigins::Argument));
        result.maxBytes = Result::kUnknownSize;
      } else {
        addOrigins(analysis, *base, isOwned, result);
      }
      result.mayHavePointerOffset |= origins.mayHavePointerOffset(*base);
      result.isCaptured |= captured.test(*base);
      result.isRetained |= analysis.uses.isRetained(*base);
      if (isOwned || !analysis.liveness.isTracked(*base))
        continue;
      bool isSaturated = analysis.aliasing.isSaturated(*base);
      if (isSaturated && result.isApproximate &&
          earlierBases.size() > kMaxListedResults)
        continue;
      SmallVector<BaseId> others(earlierBases.begin(),
                                 isSaturated ? earlierBases.end()
                                             : earlierBases.begin());
      if (!isSaturated) {
        others.push_back(*base);
        llvm::append_range(others, analysis.aliasing.getMayAliases(*base));
      }
      for (BaseId other : others) {
        auto found = firstResultOf.find({op, other});
        if (found == firstResultOf.end() || found->second == index ||
            !analysis.liveness.isTracked(other))
          continue;
        unsigned earlier = found->second;
        AliasResult::Kind aliasing = analysis.aliasing.get(*base, other);

        if (aliasing != AliasResult::NoAlias)
          addSorted(result.results, earlier);
        if (aliasing == AliasResult::MustAlias &&
            ++timesSame[earlier] == returns.size())
          result.sameAsResult = result.sameAsResult.value_or(earlier);
      }
    }
    if (isExternallyCallable(function) ||
        isDecidableByAddress(function, result))
      continue;
    // A copy would break the aliasing that callers may rely on.
    result.isCaptured = true;
    hasUndecidableResult |= result.isApproximate;
    for (unsigned argument : result.arguments)
      summary.argumentEffects[argument] |= BufferEffect::Escapes;
  }
  for (uint8_t &effects : summary.argumentEffects)
    if (hasUndecidableResult && (effects & BufferEffect::Returned))
      effects |= BufferEffect::Escapes;
  return summary;
}

/// Adds what `from` allows to `into`. Returns whether that changed it.
static bool join(BufferFunctionSummary &into,
                 const BufferFunctionSummary &from) {
  bool changed = false;
  auto add = [&](auto &bits, auto more) {
    changed |= (bits | more) != bits;
    bits |= more;
  };
  auto addAll = [&](SmallVectorImpl<unsigned> &set, ArrayRef<unsigned> more) {
    size_t size = set.size();
    for (unsigned element : more)
      addSorted(set, element);
    changed |= size != set.size();
  };

  for (auto [effects, more] :
       llvm::zip(into.argumentEffects, from.argumentEffects))
    add(effects, more);
  for (auto [result, more] : llvm::zip(into.results, from.results)) {
    add(result.mayBeFresh, more.mayBeFresh);
    add(result.mayBeExternal, more.mayBeExternal);
    add(result.isCaptured, more.isCaptured);
    add(result.isRetained, more.isRetained);
    add(result.isApproximate, more.isApproximate);
    size_t globalCount = result.globals.size();
    for (Operation *global : more.globals)
      addGlobal(result, global);
    changed |=
        globalCount != result.globals.size() || more.maxBytes > result.maxBytes;
    result.maxBytes = std::max(result.maxBytes, more.maxBytes);
    add(result.mayHavePointerOffset, more.mayHavePointerOffset);
    addAll(result.arguments, more.arguments);
    addAll(result.results, more.results);
  }
  return changed;
}

void BufferFunctionSummaries::analyze(
    ArrayRef<Operation *> scopes, function_ref<bool(BufferAnalysis &)> visit,
    AdjustFn adjust) {
  BufferFunctionSummaries calls;
  calls.isAnalyzed = true;
  FunctionGraph graph;
  llvm::MapVector<Operation *, unsigned> indexOf;
  for (Operation *scope : scopes)
    indexOf.insert({scope, indexOf.size()});
  auto getScope = [&](unsigned index) { return indexOf.begin()[index].first; };
  size_t numVisited = indexOf.size();
  DenseSet<Operation *> called;

  for (unsigned next = 0; next < indexOf.size(); ++next) {
    Operation *scope = getScope(next);
    auto addCallee = [&](Operation *callee) {
      auto function = dyn_cast_or_null<FunctionOpInterface>(callee);
      if (!function || function.isExternal())
        return;
      graph.addCall(next,
                    indexOf.insert({callee, indexOf.size()}).first->second);
      called.insert(callee);
    };
    walkScope(scope, [&](Operation *op) {
      if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
        return addCallee(
            calls.callees[op] =
                calls.effects.getSymbolTables().lookupNearestSymbolFrom(
                    op, launch.getKernel()));
      auto call = dyn_cast<CallOpInterface>(op);
      if (!call || (llvm::none_of(op->getOperands(), isBuffer) &&
                    llvm::none_of(op->getResults(), isBuffer)))
        return;
      if (isa<SymbolRefAttr>(call.getCallableForCallee())) {
        FunctionOpInterface callee = calls.effects.resolveCallee(call);
        calls.callees[op] = callee;
        if (callee && callee.isExternal() && !calls.summaries.contains(callee))
          calls.summaries[callee] = summarizeDeclaration(callee, call);
        return addCallee(callee);
      }
      calls.indirectCallees = calls.callSites.getAddressTakenFunctions(scope);
      llvm::for_each(calls.indirectCallees, addCallee);
    });
  }

  auto getSummary = [&](const BufferAnalysis &analysis) {
    BufferFunctionSummary summary = summarize(analysis);
    if (adjust)
      adjust(cast<FunctionOpInterface>(analysis.origins.getScope()), summary);
    return summary;
  };
  // Starts from functions that do nothing, and adds until nothing changes.
  // Fails if `adjust` took back what an earlier summary had said.
  auto solveRecursion = [&](ArrayRef<unsigned> component) {
    bool isStale = false;

    for (unsigned index : component) {
      Operation *op = getScope(index);
      auto function = cast<FunctionOpInterface>(op);
      BufferFunctionSummary &summary = calls.summaries[op] = {};
      summary.argumentEffects.resize(function.getNumArguments());
      summary.results.resize(function.getNumResults());
      for (Result &result : summary.results) {
        result.mayBeFresh = false;
        result.maxBytes = 0;
      }
    }
    graph.iterateToFixedPoint(component, [&](unsigned index) {
      Operation *op = getScope(index);
      BufferFunctionSummary summary = calls.summaries[op];
      join(summary, summarize(BufferAnalysis(op, calls)));
      isStale |= adjust && adjust(cast<FunctionOpInterface>(op), summary);
      return join(calls.summaries[op], summary);
    });
    return failure(isStale);
  };
  graph.forEachSCCBottomUp(
      indexOf.size(), [&](ArrayRef<unsigned> component, bool isRecursive) {
        for (bool isSolved = !isRecursive; !isSolved;)
          isSolved = succeeded(solveRecursion(component));
        for (unsigned index : component) {
          Operation *scope = getScope(index);
          BufferAnalysis analysis(scope, calls);
          bool needsSummary = !isRecursive && called.contains(scope);
          if (needsSummary)
            calls.summaries[scope] = getSummary(analysis);
          if (index < numVisited && visit(analysis) && needsSummary) {
            BufferFunctionSummary summary =
                getSummary(BufferAnalysis(scope, calls));
            calls.summaries[scope] = std::move(summary);
          }
        }
      });
}

const BufferFunctionSummary *
BufferFunctionSummaries::lookup(Operation *call) const {
  auto found = summaries.find(callees.lookup(call));
  return found == summaries.end() ? nullptr : &found->second;
}

uint8_t BufferFunctionSummaries::getEffects(CallOpInterface call,
                                            OpOperand &operand) const {
  OperandRange arguments = call.getArgOperands();
  size_t index = &operand - arguments.getBase();
  if (index >= arguments.size())
    return BufferEffect::Escapes;
  auto getEffectsIn = [&](const BufferFunctionSummary &summary) -> uint8_t {
    return index < summary.argumentEffects.size()
               ? summary.argumentEffects[index]
               : 0;
  };
  if (const BufferFunctionSummary *summary = lookup(call))
    return getEffectsIn(*summary);
  if (callees.contains(call))
    return BufferEffect::Retained;
  // Not knowing the callee, the caller can only leave the buffer alone.
  for (Operation *callee : indirectCallees)
    if (auto found = summaries.find(callee); found != summaries.end())
      if (getEffectsIn(found->second) &
          (BufferEffect::Escapes | BufferEffect::Freed |
           BufferEffect::Reallocated))
        return BufferEffect::Escapes;
  return BufferEffect::Retained;
}

std::optional<uint8_t>
BufferFunctionSummaries::getKernelEffects(OpOperand &operand) const {
  auto launch = dyn_cast<gpu::LaunchFuncOp>(operand.getOwner());
  const BufferFunctionSummary *summary = launch ? lookup(launch) : nullptr;
  if (!summary)
    return std::nullopt;
  size_t index = &operand - launch.getKernelOperands().getBase();
  if (index >= summary->argumentEffects.size())
    return std::nullopt;
  return summary->argumentEffects[index];
}

bool BufferFunctionSummaries::isLastUseInAllCallers(
    BlockArgument argument) const {
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  if (!function || isExternallyCallable(function))
    return false;
  auto calls = callSites.getCalls(function);
  return calls && llvm::all_of(*calls, [&](Operation *call) {
           return isLastUseOfAllocation(
               cast<CallOpInterface>(call)
                   .getArgOperandsMutable()[argument.getArgNumber()]);
         });
}

const Result &BufferFunctionSummaries::getResult(OpResult result) const {
  static const Result kDefaultAbi, kUnknown = [] {
    Result result;
    result.mayBeExternal = true;
    return result;
  }();
  if (!isAnalyzed)
    return isa<CallOpInterface>(result.getOwner()) ? kUnknown : kDefaultAbi;
  const BufferFunctionSummary *summary = lookup(result.getOwner());
  return summary && result.getResultNumber() < summary->results.size()
             ? summary->results[result.getResultNumber()]
             : kDefaultAbi;
}
