//===- ExecutedCosts.cpp - Metrics that count executions ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/ExecutedCosts.h"
#include "Analysis/Buffer/OpCosts.h"
#include "Analysis/ControlFlow/CallSites.h"
#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Semantics/TransitiveEffects.h"
#include "Interfaces/Corrections.h"
#include "Support/GraphAlgorithms.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::hone;

namespace {
struct Cost {
  Cost join(Cost other) const {
    return {sum.join(other.sum), released.join(other.released)};
  }
  /// `other` may run after all of this has been allocated.
  Cost operator+(Cost other) const {
    Amount larger = released.isZero()         ? other.released
                    : other.released.isZero() ? released
                                              : released.join(other.released);
    return {sum + other.sum, larger};
  }
  Cost operator*(Amount count) const {
    return {sum * count,
            count.isZero() ? Amount() : released * Amount{1, count.isExact}};
  }
  Amount getTotal() const {
    return (sum + released) * Amount{1, sum.isZero() || released.isZero()};
  }

  Amount sum;
  /// The most stack bytes that are taken on top of `sum`, and given back.
  Amount released = {};
};

struct Call {
  Operation *callee;
  Amount count;
};

class ExecutionCounter {
public:
  ExecutionCounter(Figure metric, std::optional<Attribute> memorySpace)
      : metric(metric), memorySpace(memorySpace) {}

  Measurement run(const Targets &targets);

private:
  /// A function, or a target that is none.
  struct Unit {

    Cost cost = {};
    /// How often it runs.
    Amount count = {};
  };

  SmallVector<Call, 1> getCalls(Operation *op);
  Cost getCost(Operation *op);
  Cost getCost(Region &region);
  Cost release(Cost cost) const {
    return metric == Figure::StackBytes ? Cost{{}, cost.getTotal()} : cost;
  }
  void addContributions(Operation *op, Amount count, Measurement &measurement);

  Figure metric;
  std::optional<Attribute> memorySpace;
  TransitiveEffects effects;
  CallSites callSites;
  llvm::MapVector<Operation *, Unit> units;
};
} // namespace

SmallVector<Call, 1> ExecutionCounter::getCalls(Operation *op) {
  if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op)) {
    Operation *kernel = effects.getSymbolTables().lookupNearestSymbolFrom(
        op, launch.getKernel());
    return SmallVector<Call, 1>(kernel ? 1 : 0, {kernel, getTripCount(op)});
  }
  auto call = dyn_cast<CallOpInterface>(op);
  if (!call || isRunnerUtilityCall(call))
    return {};
  if (FunctionOpInterface callee = effects.resolveCallee(call);
      callee && !callee.isExternal())
    return {{callee, {1}}};
  // An external function may call back whatever has its address taken.
  return llvm::map_to_vector<1>(
      callSites.getAddressTakenFunctions(op), [&](Operation *callee) {
        return Call{callee, Amount::getUnknown(op, "a callee is not known")};
      });
}

/// Whether `region` of a conditional cannot run, or else must, if that is
/// known.
static std::optional<bool> isRegionTaken(Region &region) {
  std::optional<std::pair<Value, bool>> condition =
      region.empty() ? std::nullopt : getEntryCondition(&region.front());
  std::optional<int64_t> flag =
      condition ? getConstantIntValue(condition->first) : std::nullopt;
  return flag ? std::optional((*flag != 0) == condition->second) : std::nullopt;
}

/// The cost of the most expensive path.
Cost ExecutionCounter::getCost(Region &region) {
  if (region.empty())
    return {};
  DenseMap<Block *, Cost> toExit;
  for (auto component = llvm::scc_begin(&region); !component.isAtEnd();
       ++component) {
    Cost own;
    std::optional<Cost> rest;
    for (Block *block : *component) {
      Cost ofBlock;
      for (Operation &op : *block)
        if (!isa<SymbolOpInterface>(op))
          ofBlock = ofBlock + getCost(&op);
      // Hone brackets the body of a parallel loop with a save and a restore.
      bool restoresStack =
          !block->empty() && isa<LLVM::StackSaveOp>(block->front()) &&
          isa_and_present<LLVM::StackRestoreOp>(block->back().getPrevNode());
      own = own + (restoresStack ? release(ofBlock) : ofBlock);
      for (Block *successor : block->getSuccessors())
        if (auto found = toExit.find(successor); found != toExit.end())
          rest = rest ? rest->join(found->second) : found->second;
    }
    if (component.hasCycle())
      own = own * Amount::getUnknown(&component->front()->back(),
                                     "a trip count is not known");
    for (Block *block : *component)
      toExit[block] = own + rest.value_or(Cost());
  }
  return toExit[&region.front()];
}

Cost ExecutionCounter::getCost(Operation *op) {
  Cost cost{getOwnCost(metric, op, memorySpace)};
  for (Call call : getCalls(op))
    cost = cost + release(units[call.callee].cost) * call.count;
  if (op->getNumRegions() == 0)
    return cost;
  if (isa<FunctionOpInterface>(op))
    return getCost(op->getRegion(0));
  std::optional<Cost> body;
  bool isConditional = getControlFlowKind(op) == ControlFlowKind::Conditional;
  if (isConditional && maySkipRegions(op))
    body.emplace();
  for (Region &region : op->getRegions()) {
    std::optional<bool> isTaken = isRegionTaken(region);
    if (isTaken == false)
      continue;
    Cost next = getCost(region);
    if (isTaken)
      return cost + next;
    body = !body ? next : isConditional ? body->join(next) : *body + next;
  }
  if (!body || (body->sum.isZero() && body->released.isZero()))
    return cost;
  // Loops claim to be allocation scopes, but their lowering frees nothing.
  if (isa<memref::AllocaScopeOp, gpu::LaunchOp>(op))
    body = release(*body);

  return cost + *body * getTripCount(op);
}

void ExecutionCounter::addContributions(Operation *root, Amount count,
                                        Measurement &measurement) {
  Amount own = getOwnCost(metric, root, memorySpace) *
               (metric == Figure::StackBytes ? Amount{1} : count);
  if (!own.isZero() && !count.isZero())
    measurement.contributions.push_back(
        {root, own.unknownOp ? Measurement::kUnknownAmount : own.value});
  for (Call call : getCalls(root))
    units[call.callee].count = units[call.callee].count + count * call.count;
  if (root->getNumRegions() && !isa<FunctionOpInterface>(root))
    count = count * getTripCount(root);
  for (Region &region : root->getRegions()) {
    if (region.empty() || isRegionTaken(region) == false)
      continue;
    for (auto component = llvm::scc_begin(&region); !component.isAtEnd();
         ++component)
      for (Block *block : *component)
        for (Operation &op : *block)
          if (!isa<SymbolOpInterface>(op))
            addContributions(&op,
                             component.hasCycle()
                                 ? count * Amount::getUnknown(&op, {})
                                 : count,
                             measurement);
  }
}

Measurement ExecutionCounter::run(const Targets &targets) {
  for (Operation *root : targets.getRoots()) {
    if (!root->hasTrait<OpTrait::SymbolTable>()) {
      units.try_emplace(root);
      continue;
    }
    walkPayload(root, [&](Operation *op) {
      if (isa<FunctionOpInterface>(op))
        units.try_emplace(op);
    });
  }
  FunctionGraph graph;
  for (unsigned caller = 0; caller < units.size(); ++caller)
    walkPayload(units.begin()[caller].first, [&](Operation *op) {
      for (Call call : getCalls(op)) {
        auto *callee = units.try_emplace(call.callee).first;
        graph.addCall(caller, callee - units.begin());
      }
    });

  SmallVector<SmallVector<unsigned, 1>> components;
  BitVector recursive;
  graph.forEachSCCBottomUp(
      units.size(), [&](ArrayRef<unsigned> component, bool isRecursive) {
        components.emplace_back(component);
        recursive.push_back(isRecursive);
        // The calls within a recursion count as nothing in this sum.
        Cost cost;
        for (unsigned index : component)
          cost = cost + getCost(units.begin()[index].first);
        if (isRecursive)
          cost = {cost.getTotal() *
                  Amount::getUnknown(units.begin()[component.front()].first,
                                     "the depth of a recursion is not known")};
        for (unsigned index : component)
          units.begin()[index].second.cost = cost;
      });

  Measurement measurement;
  Cost total;
  BitVector isCalled(units.size());
  for (unsigned position :
       llvm::reverse(llvm::seq<unsigned>(components.size()))) {
    ArrayRef<unsigned> component = components[position];
    Unit &first = units.begin()[component.front()].second;
    if (llvm::none_of(component,
                      [&](unsigned index) { return isCalled[index]; })) {
      first.count = {1};
      total = total + release(first.cost);
    }
    for (unsigned index : component) {
      Operation *op = units.begin()[index].first;
      addContributions(op,
                       recursive[position] ? Amount::getUnknown(op, {})
                                           : units[op].count,
                       measurement);
      for (unsigned callee : graph.getCallees(index))
        isCalled.set(callee);
    }
  }
  Amount amount = total.getTotal();
  measurement.value = amount.value;
  measurement.isExact = amount.isExact;
  measurement.unknownOp = amount.unknownOp;
  measurement.unknownCause = amount.unknownCause;
  return measurement;
}

Measurement hone::measureExecutions(Figure metric, const Targets &targets,
                                    std::optional<Attribute> memorySpace) {
  assert(countsExecutions(metric) && "expected a metric of executions");
  return ExecutionCounter(metric, memorySpace).run(targets);
}
