//===- SimplifyDeallocs.cpp - Deciding deallocs early ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/ValueFlow.h"
#include "Transforms/Deallocation/DeallocPlacement.h"
#include "Transforms/Deallocation/DeallocUtils.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "hone/Transforms/Deallocation.h"
#include "hone/Transforms/DropDeadLoopCycles.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;
using namespace mlir::hone;
using bufferization::DeallocOp;

/// Up to this many buffers are compared pair by pair.
static constexpr size_t kMaxComparedBuffers = 64;

namespace {
/// The entries of a dealloc, in groups that share no allocation.
struct Partition {
  struct Group {
    SmallVector<unsigned, 1> entries;
    /// The retained values that an entry may be.
    SmallVector<unsigned, 0> retained;
  };
  Partition(DeallocOp op, const BufferAnalysis &analysis,
            function_ref<bool(Value)> mayBeTrue);

  SmallVector<Group, 0> groups;
  /// For each operand among the entries and then the retained values, the first
  /// that is certainly the same allocation.
  SmallVector<unsigned> leaders;
};

/// Finds the flags that never change, through phis, logic and deallocs.
class ConstantFlags {
public:
  ConstantFlags(const BufferAnalysis &analysis, ArrayRef<DeallocOp> deallocs);

  OpFoldResult fold(Value flag) const {
    uint8_t bits = values.lookup(flag);
    if (bits == kEither)
      return flag;
    return BoolAttr::get(flag.getContext(), bits == kTrue);
  }

private:
  static constexpr uint8_t kFalse = 1, kTrue = 2, kEither = 3;
  /// A flag is the OR, the AND or any one of its inputs, and of `fixed`.
  struct Rule {
    enum { Any, Or, And } kind = Any;
    uint8_t fixed = 0;
    SmallVector<Value, 2> inputs;
    /// Inputs of an OR that count only on some runs.
    SmallVector<Value, 2> conditionalInputs;
  };
  uint8_t evaluate(const Rule &rule) const;

  DenseMap<Value, uint8_t> values;
};
} // namespace

Partition::Partition(DeallocOp op, const BufferAnalysis &analysis,
                     function_ref<bool(Value)> mayBeTrue) {
  const BufferOrigins &origins = analysis.origins;
  SmallVector<Value> buffers(op.getMemrefs());
  size_t numEntries = buffers.size();
  llvm::append_range(buffers, op.getRetained());
  leaders = llvm::to_vector(llvm::seq<unsigned>(buffers.size()));

  // Buffers can only alias within a component, among those from outside, or
  // through one of unknown origin.
  llvm::IntEqClasses buckets(buffers.size());
  DenseMap<const void *, unsigned> firstOfBase;
  DenseMap<int64_t, unsigned> firstOfComponent;
  SmallVector<unsigned> distinct;
  bool hasUnknown = false;
  for (auto [index, buffer] : llvm::enumerate(buffers)) {
    if (index < numEntries && !mayBeTrue(op.getConditions()[index]))
      continue;
    std::optional<BaseId> base = origins.findBaseBuffer(buffer);
    Value key = base ? origins[*base].value : buffer;
    leaders[index] =
        firstOfBase.try_emplace(key.getAsOpaquePointer(), index).first->second;
    if (leaders[index] != index)
      continue;
    distinct.push_back(index);
    hasUnknown |= !base || (origins[*base].origins & BufferOrigins::Unknown);
    if (!base)
      continue;
    auto join = [&, index = index](int64_t component) {
      buckets.join(
          index, firstOfComponent.try_emplace(component, index).first->second);
    };
    join(origins[*base].component);
    if (origins[*base].origins &
        (BufferOrigins::Argument | BufferOrigins::Global))
      join(-1);
  }
  llvm::MapVector<unsigned, SmallVector<unsigned, 1>> members;
  for (unsigned index : distinct)
    members[hasUnknown ? 0 : buckets.findLeader(index)].push_back(index);

  llvm::IntEqClasses linked(numEntries);
  // Pairs of an entry and a retained value that it may be.
  SmallVector<std::pair<unsigned, unsigned>> mayRetain;

  for (ArrayRef<unsigned> bucket : llvm::make_second_range(members)) {
    bool isWide = bucket.size() > kMaxComparedBuffers;
    for (auto [position, later] : llvm::enumerate(bucket)) {
      for (unsigned earlier :
           bucket.take_front(isWide && position ? 1 : position)) {
        if (earlier >= numEntries || leaders[earlier] != earlier)
          continue;
        AliasResult::Kind aliasing =
            isWide ? AliasResult::MayAlias
                   : analysis.compare(buffers[earlier], buffers[later]);
        if (aliasing == AliasResult::NoAlias)
          continue;
        if (aliasing == AliasResult::MustAlias)
          leaders[later] = earlier;
        if (later < numEntries)
          linked.join(earlier, later);
        else
          mayRetain.push_back({earlier, later});
      }
    }
  }

  DenseMap<unsigned, SmallVector<unsigned, 1>> retainedOf;
  for (unsigned index : llvm::seq(numEntries, buffers.size()))
    retainedOf[leaders[index]].push_back(index - numEntries);
  for (unsigned &leader : leaders)
    leader = leaders[leader];
  DenseMap<unsigned, unsigned> groupOf;
  auto getGroup = [&](unsigned entry) -> Group & {
    auto [found, isNew] =
        groupOf.try_emplace(linked.findLeader(leaders[entry]), groups.size());
    return isNew ? groups.emplace_back() : groups[found->second];
  };
  for (unsigned entry : llvm::seq<unsigned>(numEntries)) {
    if (!mayBeTrue(op.getConditions()[entry]))
      continue;
    getGroup(entry).entries.push_back(entry);
    mayRetain.push_back({entry, entry});
  }
  for (auto [entry, buffer] : mayRetain)
    llvm::append_range(getGroup(entry).retained, retainedOf.lookup(buffer));
  for (Group &group : groups) {
    llvm::sort(group.retained);
    group.retained.erase(llvm::unique(group.retained), group.retained.end());
  }
}

uint8_t ConstantFlags::evaluate(const Rule &rule) const {
  uint8_t any = rule.fixed, all = kEither;
  for (Value input : rule.inputs) {
    any |= values.lookup(input);
    all &= values.lookup(input);
  }
  for (Value input : rule.conditionalInputs)
    any |= values.lookup(input);
  if (rule.kind == Rule::Or)
    return (any & kTrue) | (all & kFalse);
  return rule.kind == Rule::And ? (all & kTrue) | (any & kFalse) : any;
}

ConstantFlags::ConstantFlags(const BufferAnalysis &analysis,
                             ArrayRef<DeallocOp> deallocs) {
  llvm::MapVector<Value, Rule> rules;
  for (DeallocOp op : deallocs) {
    Partition partition(op, analysis, [](Value) { return true; });
    size_t numEntries = op.getMemrefs().size();
    for (Value result : op.getResults())
      rules[result].kind = Rule::Or;
    for (const Partition::Group &group : partition.groups)
      for (unsigned retained : group.retained) {
        Rule &rule = rules[op.getResult(retained)];
        if (group.entries.size() > kMaxComparedBuffers) {
          rule.fixed = kEither;
          continue;
        }
        for (unsigned entry : group.entries)
          (partition.leaders[entry] == partition.leaders[numEntries + retained]
               ? rule.inputs
               : rule.conditionalInputs)
              .push_back(op.getConditions()[entry]);
      }
  }
  size_t numResults = rules.size();
  for (DeallocOp op : deallocs)
    for (Value flag : op.getConditions())
      rules[flag];

  ValueFlow flow(analysis.origins.getScope(),
                 [](Type type) { return type.isInteger(1); });
  for (size_t next = numResults; next < rules.size(); ++next) {
    Value flag = rules.begin()[next].first;
    Operation *op = flag.getDefiningOp();
    Rule rule;
    if (isa_and_present<arith::OrIOp, arith::AndIOp>(op)) {
      rule.kind = isa<arith::OrIOp>(op) ? Rule::Or : Rule::And;
      rule.inputs = op->getOperands();
    } else if (flow.isForwarded(flag)) {
      for (const FlowEdge &edge : flow.getIncoming(flag))
        rule.inputs.push_back(edge.from->get());
    } else {
      rule.fixed = matchPattern(flag, m_One())    ? kTrue
                   : matchPattern(flag, m_Zero()) ? kFalse
                                                  : kEither;
    }
    for (Value input : rule.inputs)
      rules[input];
    rules.begin()[next].second = std::move(rule);
  }

  DenseMap<Value, SmallVector<Value, 2>> dependents;
  for (auto &[flag, rule] : rules)
    for (Value input : llvm::concat<Value>(rule.inputs, rule.conditionalInputs))
      dependents[input].push_back(flag);
  SetVector<Value> worklist(llvm::from_range, llvm::make_first_range(rules));
  while (!worklist.empty()) {
    Value flag = worklist.pop_back_val();
    uint8_t bits = evaluate(rules[flag]);
    if (std::exchange(values[flag], bits) != bits)
      worklist.insert_range(dependents[flag]);
  }
}

namespace {
/// Rewrites one dealloc, from facts that were gathered before any edit.
class DeallocSplitter {
public:
  DeallocSplitter(DeallocOp op, const BufferAnalysis &analysis,
                  const ConstantFlags &constants)
      : op(op), partition(op, analysis, [&](Value flag) {
          return !isConstant(constants.fold(flag), false);
        }) {
    auto getConstant = [&](Value flag) {
      return dyn_cast<Attribute>(constants.fold(flag));
    };
    knownConditions = llvm::map_to_vector(op.getConditions(), getConstant);
    knownResults = llvm::map_to_vector(op.getResults(), getConstant);
  }

  /// Returns whether anything changed. Adds what `op` no longer uses to
  /// `maybeDeadValues`.
  bool apply(Rewriter &rewriter, Report &report,
             SetVector<Operation *> &remainingOps,
             SmallVectorImpl<Value> &maybeDeadValues);

private:
  struct SplitDealloc {
    /// The entries that stay, each with those that were merged into it.
    llvm::SmallMapVector<unsigned, SmallVector<unsigned, 1>, 1> entries;
    SmallVector<unsigned, 0> retained;
  };
  SplitDealloc plan(const Partition::Group &group);
  bool isResultNeeded(unsigned index) {
    return !knownResults[index] && !op.getResult(index).use_empty();
  }
  unsigned getRetainedLeader(unsigned index) {
    return partition.leaders[op.getMemrefs().size() + index];
  }

  DeallocOp op;
  Partition partition;
  SmallVector<Attribute> knownConditions, knownResults;
  /// Pairs of a retained value and an entry that it certainly owns.
  SmallVector<std::pair<unsigned, unsigned>> ownershipTransfers;
};
} // namespace

DeallocSplitter::SplitDealloc
DeallocSplitter::plan(const Partition::Group &group) {
  DenseMap<unsigned, SmallVector<unsigned, 1>> retainedByLeader;
  DenseSet<unsigned> leadersWithResults;
  for (unsigned index : group.retained) {
    retainedByLeader[getRetainedLeader(index)].push_back(index);
    if (isResultNeeded(index))
      leadersWithResults.insert(getRetainedLeader(index));
  }
  SplitDealloc split;
  for (unsigned entry : group.entries) {
    unsigned leader = partition.leaders[entry];
    auto same = retainedByLeader.find(leader);
    // An entry that is never freed may still decide the result of another
    // value.
    if (same == retainedByLeader.end() ||
        leadersWithResults.size() > leadersWithResults.count(leader)) {
      split.entries[leader].push_back(entry);
      continue;
    }
    for (unsigned index : same->second)
      ownershipTransfers.push_back({index, entry});
  }
  for (unsigned index : group.retained)
    if (!split.entries.empty() &&
        retainedByLeader[getRetainedLeader(index)].front() == index)
      split.retained.push_back(index);
  return split;
}

bool DeallocSplitter::apply(Rewriter &rewriter, Report &report,
                            SetVector<Operation *> &remainingOps,
                            SmallVectorImpl<Value> &maybeDeadValues) {
  SmallVector<SplitDealloc, 1> splits;
  for (const Partition::Group &group : partition.groups)
    splits.push_back(plan(group));
  auto foldsCondition = [&](size_t index) {
    return knownConditions[index] &&
           !matchPattern(op.getConditions()[index], m_Constant());
  };
  auto foldsResult = [&](size_t index) {
    return knownResults[index] && !op.getResult(index).use_empty();
  };
  bool isUnconditional = op.getRetained().empty() &&
                         knownConditions.size() == 1 && knownConditions[0];
  if (splits.size() == 1 && !isUnconditional &&
      splits[0].entries.size() == op.getMemrefs().size() &&
      splits[0].retained.size() == op.getRetained().size() &&
      llvm::none_of(llvm::seq(knownConditions.size()), foldsCondition) &&
      llvm::none_of(llvm::seq(knownResults.size()), foldsResult))
    return false;

  report.addPassedRemark(
      op, "simplified by what is known of its buffers and flags");
  rewriter.setInsertionPoint(op);
  Location loc = op.getLoc();
  FlagBuilder flags(rewriter, loc);
  auto getCondition = [&](unsigned entry) -> OpFoldResult {
    if (knownConditions[entry])
      return knownConditions[entry];
    return op.getConditions()[entry];
  };
  // By the leader of the retained value.
  DenseMap<unsigned, OpFoldResult> results;
  auto addResult = [&](unsigned index, OpFoldResult flag) {
    OpFoldResult &result =
        results.try_emplace(getRetainedLeader(index), flag).first->second;
    result = flags.createOr(result, flag);
    if (auto value = dyn_cast<Value>(result))
      maybeDeadValues.push_back(value);
  };
  for (auto [index, entry] : ownershipTransfers)
    addResult(index, getCondition(entry));

  Operation *successor = nullptr;
  for (SplitDealloc &split : splits) {
    SmallVector<Value> buffers;
    SmallVector<OpFoldResult> conditions;
    for (ArrayRef<unsigned> merged : llvm::make_second_range(split.entries)) {
      buffers.push_back(op.getMemrefs()[merged.front()]);
      conditions.push_back(flags.getConstant(false));
      for (unsigned entry : merged)
        conditions.back() =
            flags.createOr(conditions.back(), getCondition(entry));
    }
    if (buffers.empty())
      continue;
    if (buffers.size() == 1 && split.retained.empty() &&
        isConstant(conditions[0], true)) {
      createDealloc(rewriter, loc, buffers[0], conditions[0]);
      continue;
    }
    SmallVector<Value> values = llvm::map_to_vector(
        conditions, [&](OpFoldResult flag) { return flags.materialize(flag); });
    auto newOp = DeallocOp::create(
        rewriter, loc, buffers, values,
        llvm::map_to_vector(split.retained, [&](unsigned index) -> Value {
          return op.getRetained()[index];
        }));
    newOp->setDiscardableAttrs(op->getDiscardableAttrDictionary());
    remainingOps.insert(newOp);
    successor = successor ? successor : newOp;
    for (auto [index, result] : llvm::zip(split.retained, newOp.getResults()))
      addResult(index, result);
  }

  for (auto [index, result] : llvm::enumerate(op.getResults())) {
    if (result.use_empty())
      continue;
    OpFoldResult flag = knownResults[index]
                            ? knownResults[index]
                            : results.lookup(getRetainedLeader(index));
    rewriter.replaceValue(
        result, flags.materialize(flag ? flag : flags.getConstant(false)));
  }
  rewriter.remapHandles(op, successor);
  llvm::append_range(maybeDeadValues, op->getOperands());
  return true;
}

/// Applies the rules for single deallocs once. Returns whether any applied.
static bool splitDeallocs(Rewriter &rewriter, const BufferAnalysis &analysis,
                          SmallVectorImpl<DeallocOp> &deallocs,
                          Report &report) {
  ConstantFlags constants(analysis, deallocs);
  SmallVector<DeallocSplitter, 0> splitters;
  for (DeallocOp op : deallocs)
    splitters.emplace_back(op, analysis, constants);
  SetVector<Operation *> remainingOps, replaced;
  SmallVector<Value> maybeDeadValues;
  for (auto [op, splitter] : llvm::zip(deallocs, splitters))
    (splitter.apply(rewriter, report, remainingOps, maybeDeadValues)
         ? replaced
         : remainingOps)
        .insert(op);
  llvm::erase_if(maybeDeadValues, [&](Value value) {
    return replaced.contains(value.getDefiningOp());
  });
  for (Operation *op : replaced)
    rewriter.eraseOp(op);
  eraseUnusedProducers(rewriter, maybeDeadValues);
  deallocs.assign(llvm::map_to_vector(remainingOps, llvm::CastTo<DeallocOp>));
  return !replaced.empty();
}

static void simplifyScope(Rewriter &rewriter, const BufferAnalysis &initial,
                          SmallVectorImpl<DeallocOp> &deallocs, bool isTarget,
                          Report &report,
                          SmallVectorImpl<Operation *> &remainingOps) {
  std::optional<BufferAnalysis> refreshed;
  for (const BufferAnalysis *analysis = &initial; !deallocs.empty();) {
    SmallVector<Operation *> inserted;
    if (isTarget && succeeded(replaceOwnership(rewriter, *analysis, deallocs,
                                               report, inserted))) {
      llvm::copy_if(inserted, std::back_inserter(remainingOps),
                    isConditionalDealloc);
      return;
    }
    if (!splitDeallocs(rewriter, *analysis, deallocs, report))
      break;
    analysis = &refreshed.emplace(initial.origins.getScope(), initial.calls);
  }
  for (DeallocOp op : deallocs) {
    remainingOps.push_back(op);
    report.addMissedRemark(
        op, op->getNumOperands() == 2
                ? "the condition is known only at run time"
                : "whether these buffers alias is known only at run time");
  }
}

LogicalResult
hone::simplifyDeallocs(Rewriter &rewriter, const Targets &targets,
                       Report &report,
                       SmallVectorImpl<Operation *> &remainingOps) {
  llvm::MapVector<Operation *, SmallVector<DeallocOp>> deallocs;
  targets.walk([&](Operation *op) {
    if (auto dealloc = dyn_cast<DeallocOp>(op))
      deallocs[getScope(op)].push_back(dealloc);
  });
  // The flags that end up unused are dropped from these.
  SmallVector<Operation *> ownerOps = llvm::filter_to_vector(
      llvm::make_first_range(deallocs),
      [&](Operation *scope) { return targets.contains(scope); });
  DenseSet<Operation *> targetScopes(llvm::from_range, ownerOps);
  for (Operation *target : targets.getRoots())
    if (target->getNumRegions() &&
        !target->hasTrait<OpTrait::IsIsolatedFromAbove>() &&
        deallocs.contains(getScope(target)))
      ownerOps.push_back(target);

  BufferFunctionSummaries::analyze(
      llvm::to_vector(llvm::make_first_range(deallocs)),
      [&](BufferAnalysis &analysis) {
        Operation *scope = analysis.origins.getScope();
        simplifyScope(rewriter, analysis, deallocs[scope],
                      targetScopes.contains(scope), report, remainingOps);
        return true;
      });

  DropDeadLoopCyclesOptions options;
  options.typeFilter = [](Type type) { return type.isInteger(1); };
  options.eraseDeadOps = options.dropDuplicates = options.emitMissedRemarks =
      false;
  return dropDeadLoopCycles(rewriter, Targets(ownerOps), options, report);
}

Operation *hone::findSimplifyDeallocsScope(Operation *root) {
  return root->walk([](DeallocOp) {
               return WalkResult::interrupt();
             }).wasInterrupted()
             ? nullptr
             : root;
}
