//===- OwnershipProver.cpp - What flags imply of buffers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/OwnershipProver.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/DebugLog.h"
#include <set>

using namespace mlir;
using namespace mlir::hone;

static constexpr int64_t kMinSteps = 1 << 14, kStepsPerBase = 64;

bool hone::isConditionalCopy(Operation *op) {
  return op && op->getNumResults() == 1 && isBuffer(op->getResult(0)) &&
         isMultiwayConditional(op) &&
         getEntryCondition(&op->getRegion(0).front()) &&
         llvm::hasSingleElement(op->getRegion(0).front());
}

OwnershipProver::OwnershipProver(const BufferAnalysis &analysis)
    : analysis(analysis), origins(analysis.origins),
      remainingSteps(kMinSteps + kStepsPerBase * origins.size()) {}

bool OwnershipProver::isOnHeapAt(BaseId base, Block *block) {
  return refute({{Fact::OnHeap, false, origins[base].value}}, block);
}

bool OwnershipProver::isNeverSoleOwnerAt(BaseId base,
                                         ArrayRef<unsigned> liveBases,
                                         Block *block) {
  Value value = origins[base].value;
  Facts facts = {{Fact::OnHeap, true, value}};
  for (unsigned other : liveBases)
    facts.push_back({Fact::Differ, true, value, origins[other].value});
  return refute(std::move(facts), block);
}

bool OwnershipProver::isOwnedResult(OpOperand &operand) {
  Value value = operand.get();
  std::optional<BaseId> base = origins.findBaseBuffer(value);
  if (!base || !isConditionalCopy(value.getDefiningOp()))
    return false;
  value = origins[*base].value;
  if (!refute({{Fact::OnHeap, false, value}}))
    return false;
  if (origins[*base].outputs.empty() && !analysis.aliasing.isSaturated(*base) &&
      analysis.aliasing.getMayAliases(*base).empty() &&
      origins[*base].members.size() == 1 && value.hasOneUse())
    return true;
  return llvm::all_of(
      operand.getOwner()->getOperands().take_front(operand.getOperandNumber()),
      [&](Value earlier) {
        std::optional<BaseId> other = origins.findBaseBuffer(earlier);
        return !other ||
               analysis.aliasing.get(*base, *other) == AliasResult::NoAlias ||
               refute({{Fact::Differ, false, value, origins[*other].value}});
      });
}

bool OwnershipProver::refute(Facts facts, Block *block) {
  if (!flagFlow) {
    flagFlow.emplace(origins.getScope(),
                     [](Type type) { return type.isInteger(1); });
    for (BaseId base : llvm::seq(origins.size())) {
      mayBeOnHeap.push_back(analysis.uses.isHeapOrigin(base));
      mayBeOffHeap.push_back(analysis.uses.isNonHeapOrigin(base));
    }
    origins.propagateForward(mayBeOnHeap);
    origins.propagateForward(mayBeOffHeap);
  }
  if (auto condition = block ? getEntryCondition(block) : std::nullopt)
    facts.push_back({Fact::Flag, condition->second, condition->first});

  // A case that recurs around a loop follows by induction over the iterations.
  std::set<Facts> visited;
  SmallVector<Facts> cases = {std::move(facts)};
  // A query keeps a few steps when the shared ones are used up.
  remainingSteps = std::max(remainingSteps, kStepsPerBase);
  while (!cases.empty()) {
    Facts next = cases.pop_back_val();
    if (failed(simplify(next)) || !visited.insert(next).second)
      continue;
    Value latest = findLatestValue(next);
    LDBG("hone-ownership") << next.size() << " facts, latest value " << latest;
    if (!latest || (remainingSteps -= next.size()) < 0)
      return false;
    stepBack(next, latest, cases);
  }
  return true;
}

std::optional<bool> OwnershipProver::evaluate(const Fact &fact) {
  if (fact.kind == Fact::Flag) {
    if (matchPattern(fact.first, m_One()))
      return true;
    return matchPattern(fact.first, m_Zero()) ? std::optional(false)
                                              : std::nullopt;
  }
  BaseId base = *origins.findBaseBuffer(fact.first);
  if (fact.kind == Fact::OnHeap)
    return mayBeOnHeap[base] && mayBeOffHeap[base]
               ? std::nullopt
               : std::optional<bool>(!mayBeOffHeap[base]);
  unsigned other = *origins.findBaseBuffer(fact.second);
  if (base == other)
    return false;
  // Only flow makes two base buffers one heap buffer.
  if (origins[base].component != origins[other].component &&
      (!mayBeOffHeap[base] || !mayBeOffHeap[other]))
    return true;
  return std::nullopt;
}

LogicalResult OwnershipProver::simplify(Facts &facts) {
  Facts open;
  for (Fact fact : facts) {
    if (std::optional<bool> value = evaluate(fact)) {
      if (*value != fact.holds)
        return failure();
      continue;
    }
    if (fact.second && origins.findBaseBuffer(fact.second) <
                           origins.findBaseBuffer(fact.first))
      std::swap(fact.first, fact.second);
    auto *same = llvm::find_if(open, [&](const Fact &other) {
      return other.kind == fact.kind && other.first == fact.first &&
             other.second == fact.second;
    });
    if (same == open.end())
      open.push_back(fact);
    else if (same->holds != fact.holds)
      return failure();
  }
  facts = std::move(open);
  return success();
}

/// All values of `facts` dominate one point, so dominance orders them. A global
/// is the same buffer everywhere, and is never the latest.
Value OwnershipProver::findLatestValue(const Facts &facts) {
  auto precedes = [&](Value lhs, Value rhs) {
    if (Operation *op = rhs.getDefiningOp())
      return dominance.properlyDominates(lhs, op);
    Block *block = rhs.getParentBlock();
    return lhs.getParentBlock() != block &&
           dominance.properlyDominates(lhs, &block->front());
  };
  // The results of a call may be its earlier results.
  auto isEarlierResult = [](Value lhs, Value rhs) {
    return lhs.getDefiningOp() && lhs.getDefiningOp() == rhs.getDefiningOp() &&
           cast<OpResult>(lhs).getResultNumber() <
               cast<OpResult>(rhs).getResultNumber();
  };
  Value latest;
  for (const Fact &fact : facts)
    for (Value value : {fact.first, fact.second})
      if (value && !value.getDefiningOp<memref::GetGlobalOp>() &&
          (!latest || precedes(latest, value) ||
           isEarlierResult(latest, value)))
        latest = value;
  return latest;
}

void OwnershipProver::stepBack(const Facts &facts, Value value,
                               SmallVectorImpl<Facts> &cases) {
  bool isPhi =
      isBuffer(value)
          ? origins[*origins.findBaseBuffer(value)].kind == BufferOrigins::Phi
          : flagFlow->isForwarded(value) &&
                flagFlow->getIncoming(value).front().kind == FlowEdge::Control;
  if (isPhi)
    stepBackOverPhi(facts, value, cases);
  else if (isBuffer(value))
    stepBackOverBase(facts, value, cases);
  else
    stepBackOverFlag(facts, value, cases);
}

void OwnershipProver::stepBackOverFlag(const Facts &facts, Value flag,
                                       SmallVectorImpl<Facts> &cases) {
  auto isOfFlag = [&](const Fact &fact) { return fact.first == flag; };
  bool holds = llvm::find_if(facts, isOfFlag)->holds;
  auto addCase = [&](ArrayRef<Fact> implied) {
    Facts &next = cases.emplace_back(facts);
    llvm::erase_if(next, isOfFlag);
    llvm::append_range(next, implied);
  };
  Operation *op = flag.getDefiningOp();
  auto getOperandFact = [&](unsigned index, bool value) {
    return Fact{Fact::Flag, value, op->getOperand(index)};
  };

  if (isa_and_present<arith::AndIOp, arith::OrIOp>(op)) {
    if (holds == isa<arith::AndIOp>(op))
      return addCase({getOperandFact(0, holds), getOperandFact(1, holds)});
    addCase(getOperandFact(0, holds));
    return addCase({getOperandFact(0, !holds), getOperandFact(1, holds)});
  }
  if (isa_and_present<arith::XOrIOp>(op)) {
    addCase({getOperandFact(0, holds), getOperandFact(1, false)});
    return addCase({getOperandFact(0, !holds), getOperandFact(1, true)});
  }
  if (isa_and_present<arith::SelectOp>(op)) {
    addCase({getOperandFact(0, true), getOperandFact(1, holds)});
    return addCase({getOperandFact(0, false), getOperandFact(2, holds)});
  }

  auto getAddressedBase = [&](Value address) {
    auto extract =
        address.getDefiningOp<memref::ExtractAlignedPointerAsIndexOp>();
    std::optional<BaseId> base =
        extract ? origins.findBaseBuffer(extract.getSource()) : std::nullopt;
    return base && !origins.mayHavePointerOffset(*base) ? origins[*base].value
                                                        : Value();
  };
  if (auto compare = dyn_cast_or_null<arith::CmpIOp>(op);
      compare && compare.getPredicate() == arith::CmpIPredicate::ne) {
    Value lhs = getAddressedBase(compare.getLhs());
    Value rhs = getAddressedBase(compare.getRhs());
    if (lhs && rhs)
      return addCase(Fact{Fact::Differ, holds, lhs, rhs});
  }
  addCase({});
}

void OwnershipProver::stepBackOverBase(const Facts &facts, Value value,
                                       SmallVectorImpl<Facts> &cases) {
  unsigned index = *origins.findBaseBuffer(value);
  const BufferOrigins::BaseBuffer &base = origins[index];
  if (base.isApproximate)
    return llvm::erase_if(cases.emplace_back(facts), [&](const Fact &fact) {
      return fact.first == value || fact.second == value;
    });
  for (auto [position, input] : llvm::enumerate(base.inputs)) {
    Facts &next = cases.emplace_back(facts);
    for (Fact &fact : next)
      for (Value *operand : {&fact.first, &fact.second})
        if (*operand == value)
          *operand = origins[input.base].value;
    if (auto select = value.getDefiningOp<SelectLikeOpInterface>())
      next.push_back({Fact::Flag, position == 0, select.getCondition()});
  }

  // `decide` gives the truth of a fact about the origin, if that is known.
  auto addOriginCase =
      [&](function_ref<std::optional<bool>(const Fact &)> decide) {
        Facts next;
        for (const Fact &fact : facts) {
          if (fact.first != value && fact.second != value)
            next.push_back(fact);
          else if (decide(fact) == !fact.holds)
            return;
        }
        cases.push_back(std::move(next));
      };
  // A fresh buffer differs from all that are defined before it.
  if (analysis.uses.isHeapOrigin(index))
    addOriginCase([](const Fact &) { return true; });
  if (!analysis.uses.isNonHeapOrigin(index))
    return;
  auto addGlobalCase = [&](StringAttr name) {
    addOriginCase([&](const Fact &fact) -> std::optional<bool> {
      if (fact.kind == Fact::OnHeap)
        return false;
      Value other = fact.first == value ? fact.second : fact.first;
      auto load = other.getDefiningOp<memref::GetGlobalOp>();
      return load && load.getNameAttr().getAttr() == name ? std::optional(false)
                                                          : std::nullopt;
    });
  };
  if (base.kind != BufferOrigins::Call ||
      (base.ownOrigins & BufferOrigins::Unknown))
    return addGlobalCase(nullptr);
  for (Operation *global :
       analysis.calls.getResult(cast<OpResult>(value)).globals)
    addGlobalCase(SymbolTable::getSymbolName(global));
}

/// Whether the flag `expression` is computed from `operand` in a few ops.
static bool dependsOn(Value expression, Value operand, unsigned depth = 3) {
  Operation *op = expression.getDefiningOp();
  return expression == operand ||
         (depth && op && llvm::any_of(op->getOperands(), [&](Value next) {
            return dependsOn(next, operand, depth - 1);
          }));
}

void OwnershipProver::stepBackOverPhi(const Facts &facts, Value phi,
                                      SmallVectorImpl<Facts> &cases) {
  // The values of one block or op take their inputs together, on each edge. An
  // edge is a successor of a branch, or else the op that passes the inputs.
  using Edge = PointerUnion<BlockOperand *, Operation *>;
  auto getInputs = [&](Value value) {
    llvm::MapVector<Edge, Value> inputs;
    if (isBuffer(value)) {
      for (const BufferOrigins::Input &input :
           origins[*origins.findBaseBuffer(value)].inputs)
        inputs[input.edge ? Edge(input.edge) : input.operand->getOwner()] =
            origins[input.base].value;
    } else if (auto argument = dyn_cast<BlockArgument>(value);
               argument && !argument.getOwner()->isEntryBlock()) {
      if (flagFlow->isForwarded(value))
        for (BlockOperand &edge : argument.getOwner()->getUses())
          if (origins.isReachable(edge.getOwner()->getBlock()))
            inputs[&edge] =
                cast<BranchOpInterface>(edge.getOwner())
                    .getSuccessorOperands(
                        edge.getOperandNumber())[argument.getArgNumber()];
    } else if (isSequential(value.getDefiningOp()
                                ? value.getDefiningOp()
                                : value.getParentBlock()->getParentOp())) {
      for (const FlowEdge &edge : flagFlow->getIncoming(value))
        inputs[edge.from->getOwner()] = edge.from->get();
    }
    return inputs;
  };

  llvm::MapVector<Value, llvm::MapVector<Edge, Value>> merged;
  for (const Fact &fact : facts)
    for (Value value : {fact.first, fact.second})
      if (value && getDefiningOpOrBlock(value) == getDefiningOpOrBlock(phi))
        merged.insert({value, getInputs(value)});
  // A buffer lists no edge that is known not to be taken.
  auto *buffer = llvm::find_if(merged, [](auto &entry) {
    return isBuffer(entry.first) && !entry.second.empty();
  });
  const auto &edges = buffer == merged.end() ? merged[phi] : buffer->second;
  if (edges.empty())
    return stepBackOverFlag(facts, phi, cases);

  for (Edge edge : llvm::make_first_range(edges)) {
    Facts &next = cases.emplace_back();
    for (Fact fact : facts) {
      bool isKnown = true;
      for (Value *operand : {&fact.first, &fact.second})
        if (auto *found = merged.find(*operand); found != merged.end())
          isKnown &= bool(*operand = found->second.lookup(edge));
      if (isKnown)
        next.push_back(fact);
    }

    std::optional<std::pair<Value, bool>> condition;
    if (auto *op = dyn_cast<Operation *>(edge)) {
      if (op->hasTrait<OpTrait::IsTerminator>())
        condition = getEntryCondition(op->getBlock());
    } else if (auto *successor = cast<BlockOperand *>(edge);
               auto branch =
                   dyn_cast<cf::CondBranchOp>(successor->getOwner())) {
      condition = {branch.getCondition(), successor->getOperandNumber() == 0};
    }
    // Each condition that is kept may double the number of cases.
    auto flags = llvm::make_filter_range(
        next, [](const Fact &fact) { return fact.kind == Fact::Flag; });
    if (condition && (flags.empty() || isConditionalCopy(phi.getDefiningOp()) ||
                      llvm::any_of(flags, [&](const Fact &fact) {
                        return dependsOn(fact.first, condition->first);
                      })))
      next.push_back({Fact::Flag, condition->second, condition->first});
  }
}
