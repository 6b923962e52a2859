//===- AssumeDistinctBuffers.cpp - Alias facts for LLVM -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/MemRefAccesses.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "hone/Analysis/Metrics.h"
#include "hone/Transforms/Allocations.h"
#include "hone/Transforms/Devices.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

// `memref.distinct_objects` lowers to LLVM's `separate_storage`, which promises
// separate allocations, not only disjoint elements. The difference shows once
// LLVM sees both pointers derived from one, so each call in the module must
// prove the stronger fact.

/// LLVM scans the assumptions of a pointer for each alias query.
static constexpr size_t kMaxPairs = 128;

/// Whether a `restrict` that always executes covers the whole of `argument`.
static bool isRestrict(BlockArgument argument) {
  return llvm::any_of(argument.getUsers(), [&](Operation *user) {
    auto toTensor = dyn_cast<bufferization::ToTensorOp>(user);
    auto materialize =
        dyn_cast<bufferization::MaterializeInDestinationOp>(user);
    return user->getBlock() == argument.getOwner() &&
           ((toTensor && toTensor.getRestrict()) ||
            (materialize && materialize.getRestrict()));
  });
}

static bool hasArgumentPair(func::FuncOp function) {
  return !function.isExternal() &&
         llvm::count_if(function.getArgumentTypes(),
                        llvm::IsaPred<TensorType, BaseMemRefType>) >= 2;
}

/// Records what the ABI guarantees, which bufferization would lose.
static void markArguments(Rewriter &rewriter, func::FuncOp function) {
  if (!isExternallyCallable(function))
    return;
  auto memrefs = llvm::filter_to_vector(function.getArguments(), isBuffer);
  // A `restrict` says nothing about a memref that no tensor views.
  bool areAllRestrict = llvm::all_of(memrefs, isRestrict);
  for (BlockArgument argument : function.getArguments())
    if (isTensor(argument) || (isBuffer(argument) && areAllRestrict))
      rewriter.modifyOpInPlace(function, [&] {
        function.setArgAttr(argument.getArgNumber(), kDistinctAttrName,
                            rewriter.getUnitAttr());
      });
}

namespace {
/// Finds the pairs of arguments that are separate allocations at every call.
class DistinctArguments {
public:
  /// A function and two of its arguments, the lower index first.
  using Pair = std::tuple<Operation *, unsigned, unsigned>;

  DistinctArguments(ArrayRef<Operation *> scopes, CallSites &callSites);

  SmallVector<Pair> getPairs(Operation *function) const {
    return llvm::filter_to_vector(candidates.lookup(function), [&](Pair pair) {
      return !refuted.contains(pair);
    });
  }

private:
  BitVector findWrittenArguments(func::FuncOp function,
                                 const BufferOrigins &origins);
  void addCandidates(func::FuncOp function, const BufferOrigins &origins);
  void checkCall(CallOpInterface call, const BufferOrigins &origins);

  CallSites &callSites;
  TransitiveEffects effects;
  DenseMap<Operation *, BitVector> writtenArguments;
  DenseMap<Operation *, SmallVector<Pair>> candidates;
  DenseSet<Operation *> checkedCalls;
  SetVector<Pair> refuted;
  /// The pairs of callees that hold only if a pair of their caller does.
  DenseMap<Pair, SmallVector<Pair, 1>> dependents;
};
} // namespace

/// A write that this misses only costs an assumption.
BitVector
DistinctArguments::findWrittenArguments(func::FuncOp function,
                                        const BufferOrigins &origins) {
  BitVector written(origins.size());
  auto addWrite = [&](Value buffer) {
    if (std::optional<BaseId> base = origins.findBaseBuffer(buffer))
      written.set(*base);
  };
  walkScope(function, [&](Operation *op) {
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      BitVector ofCallee = writtenArguments.lookup(effects.resolveCallee(call));
      for (unsigned index : ofCallee.set_bits())
        addWrite(call.getArgOperands()[index]);
    } else if (llvm::any_of(op->getOperands(), isBuffer) && !isOpaque(op)) {
      for (MemoryAccess access : getMemoryAccesses(op))
        if (access.kind == MemoryAccess::Write && access.value)
          addWrite(access.value);
    }
  });
  origins.propagateBackward(written);
  BitVector arguments(function.getNumArguments());
  for (BlockArgument argument :
       llvm::make_filter_range(function.getArguments(), isBuffer))
    arguments[argument.getArgNumber()] =
        written.test(*origins.findBaseBuffer(argument));
  return arguments;
}

void DistinctArguments::addCandidates(func::FuncOp function,
                                      const BufferOrigins &origins) {
  BitVector written = findWrittenArguments(function, origins);
  writtenArguments[function] = written;
  std::optional<ArrayRef<Operation *>> calls = callSites.getCalls(function);
  if (!calls || (calls->empty() && !isExternallyCallable(function)))
    return;
  auto isEligible = [&](unsigned index) {
    auto type = dyn_cast<MemRefType>(function.getArgumentTypes()[index]);
    return type && hasStrides(type) && !function.getArgument(index).use_empty();
  };
  auto isMarked = [&](unsigned index) {
    return !isExternallyCallable(function) ||
           function.getArgAttr(index, kDistinctAttrName);
  };
  SmallVector<Pair> &pairs = candidates[function];
  for (unsigned first : llvm::make_filter_range(written.set_bits(), isEligible))
    for (unsigned second = 0;
         second < written.size() && pairs.size() < kMaxPairs; ++second)
      if (!(written[second] && second <= first) && isEligible(second) &&
          (isMarked(first) || isMarked(second)))
        pairs.emplace_back(function, std::min(first, second),
                           std::max(first, second));
}

void DistinctArguments::checkCall(CallOpInterface call,
                                  const BufferOrigins &origins) {
  auto found = candidates.find(effects.resolveCallee(call));
  if (found == candidates.end())
    return;
  checkedCalls.insert(call);
  auto getArgument = [&](Value buffer) -> BlockArgument {
    std::optional<BaseId> base = origins.findBaseBuffer(buffer);
    return base && origins[*base].kind == BufferOrigins::Argument
               ? cast<BlockArgument>(origins[*base].value)
               : nullptr;
  };
  for (Pair pair : found->second) {
    Value lhs = call.getArgOperands()[std::get<1>(pair)],
          rhs = call.getArgOperands()[std::get<2>(pair)];
    if (!origins.mayAlias(lhs, rhs))
      continue;
    BlockArgument a = getArgument(lhs), b = getArgument(rhs);
    Pair ofCaller;
    if (a && b)
      ofCaller = {origins.getScope(),
                  std::min(a.getArgNumber(), b.getArgNumber()),
                  std::max(a.getArgNumber(), b.getArgNumber())};
    auto callerPairs = candidates.find(origins.getScope());
    if (callerPairs != candidates.end() &&
        llvm::is_contained(callerPairs->second, ofCaller))
      dependents[ofCaller].push_back(pair);
    else
      refuted.insert(pair);
  }
}

DistinctArguments::DistinctArguments(ArrayRef<Operation *> scopes,
                                     CallSites &callSites)
    : callSites(callSites) {
  BufferFunctionSummaries::analyze(scopes, [&](BufferAnalysis &analysis) {
    if (auto function = dyn_cast<func::FuncOp>(analysis.origins.getScope()))
      addCandidates(function, analysis.origins);
    walkScope(analysis.origins.getScope(), [&](Operation *op) {
      if (auto call = dyn_cast<CallOpInterface>(op))
        checkCall(call, analysis.origins);
    });
    return false;
  });
  // In a recursion, a caller may come before its callee.
  for (auto &[function, pairs] : candidates)
    if (!llvm::all_of(*callSites.getCalls(function), [&](Operation *call) {
          return checkedCalls.contains(call);
        }))
      refuted.insert_range(pairs);
  for (size_t next = 0; next < refuted.size(); ++next)
    refuted.insert_range(dependents.lookup(refuted[next]));
}

/// An op states all pairs of its operands, so each pair gets its own.
static void createAssumptions(Rewriter &rewriter, func::FuncOp function,
                              ArrayRef<DistinctArguments::Pair> pairs,
                              Report &report) {
  if (pairs.empty() ||
      llvm::any_of(function.getArguments(), [](Value argument) {
        return llvm::any_of(argument.getUsers(),
                            llvm::IsaPred<memref::DistinctObjectsOp>);
      }))
    return;
  rewriter.setInsertionPointToStart(&function.front());
  SmallVector<Value> latest(function.getArguments());
  SmallPtrSet<Operation *, 8> assumptions;
  for (auto [unused, first, second] : pairs) {
    Value operands[] = {latest[first], latest[second]};
    auto op = memref::DistinctObjectsOp::create(
        rewriter, function.getLoc(), ValueRange(operands).getTypes(), operands);
    latest[first] = op.getResult(0);
    latest[second] = op.getResult(1);
    assumptions.insert(op);
  }
  for (auto [argument, replacement] :
       llvm::zip_equal(function.getArguments(), latest))
    if (argument != replacement)
      rewriter.replaceAllUsesExcept(argument, replacement, assumptions);
  report.addPassedRemark(function,
                         "assumes that pairs of its arguments are distinct");
}

/// LLVM cannot be told that two parts of one allocation are distinct. So the
/// parts of an arena that share no byte become allocations of their own.
static void splitArena(Rewriter &rewriter, Operation *arena, Report &report) {
  struct Part {
    int64_t begin, end;
    SmallVector<memref::ViewOp> views;
  };
  SmallVector<Part, 0> parts;
  SmallVector<Operation *> deallocs;
  for (Operation *user : arena->getUsers()) {
    auto view = dyn_cast<memref::ViewOp>(user);
    std::optional<int64_t> offset =
        view ? getConstantIntValue(view.getByteShift()) : std::nullopt;
    std::optional<int64_t> bytes =
        offset ? getSizeInBytes(view.getType(), view) : std::nullopt;
    if (bytes)
      parts.push_back({*offset, *offset + *bytes, {view}});
    else if (isa<memref::DeallocOp>(user))
      deallocs.push_back(user);
    else
      return;
  }
  std::ranges::stable_sort(parts, {}, &Part::begin);
  SmallVector<Part, 0> merged;
  for (const Part &part : parts) {
    if (merged.empty() || merged.back().end <= part.begin)
      merged.push_back({part.begin, part.end, {}});
    merged.back().end = std::max(merged.back().end, part.end);
    merged.back().views.append(part.views);
  }
  if (merged.size() < 2)
    return;
  report.addPassedRemark(arena,
                         "split into " + Twine(merged.size()) + " allocations");
  int64_t alignment = getAlignment(arena);
  BufferBuilder builder(rewriter, arena->getLoc(), alignment);
  for (Part &part : merged) {
    int64_t begin = llvm::alignDown(part.begin, alignment);
    rewriter.setInsertionPoint(arena);
    Value bytes = builder.allocateFlat(
        rewriter.getIndexAttr(part.end - begin), rewriter.getI8Type(),
        part.views[0].getType().getMemorySpace(),
        isa<memref::AllocOp>(arena) ? BufferBuilder::Heap
                                    : BufferBuilder::Stack);
    bytes.getDefiningOp()->setDiscardableAttrs(
        arena->getDiscardableAttrDictionary());
    rewriter.remapHandles(arena, bytes.getDefiningOp());
    for (memref::ViewOp view : part.views) {
      Value oldShift = view.getByteShift();
      rewriter.setInsertionPoint(view);
      Value shift = arith::ConstantIndexOp::create(
          rewriter, view.getLoc(), *getConstantIntValue(oldShift) - begin);
      rewriter.modifyOpInPlace(view,
                               [&] { view->setOperands({bytes, shift}); });
      eraseUnusedProducers(rewriter, oldShift);
    }
    for (Operation *dealloc : deallocs) {
      rewriter.setInsertionPoint(dealloc);
      builder.deallocate(bytes);
    }
  }
  eraseDeallocs(rewriter, deallocs);
  rewriter.eraseOp(arena);
}

LogicalResult hone::markDistinctArguments(Rewriter &rewriter,
                                          const Targets &targets, Report &) {
  targets.walk([&](Operation *op) {
    if (auto function = dyn_cast<func::FuncOp>(op);
        function && hasArgumentPair(function))
      markArguments(rewriter, function);
  });
  return success();
}

LogicalResult hone::assumeDistinctBuffers(Rewriter &rewriter,
                                          const Targets &targets,
                                          Report &report) {
  SmallVector<func::FuncOp> functions;
  SmallVector<Operation *> arenas;
  targets.walk([&](Operation *op) {
    if (isa<memref::AllocOp, memref::AllocaOp>(op) &&
        op->hasAttr(kArenaAttrName))
      arenas.push_back(op);
    auto function = dyn_cast<func::FuncOp>(op);
    if (!function || !hasArgumentPair(function))
      return;
    markArguments(rewriter, function);
    if (llvm::none_of(function.getArguments(), isTensor))
      functions.push_back(function);
  });
  for (Operation *arena : arenas)
    splitArena(rewriter, arena, report);
  if (functions.empty())
    return success();
  // What holds for a function depends on all that lead to a call of it.
  CallSites callSites;
  SetVector<Operation *> scopes(llvm::from_range, functions);
  for (size_t next = 0; next < scopes.size(); ++next)
    for (Operation *call : callSites.getDirectCalls(scopes[next]))
      scopes.insert(getScope(call));
  DistinctArguments distinct(scopes.getArrayRef(), callSites);
  for (func::FuncOp function : functions)
    createAssumptions(rewriter, function, distinct.getPairs(function), report);
  return success();
}
