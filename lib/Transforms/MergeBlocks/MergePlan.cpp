//===- MergePlan.cpp - Which blocks to merge ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/MergeBlocks/MergePlan.h"
#include "Support/GraphAlgorithms.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::hone;

/// How many values may be live across blocks within equivalent chains, beyond
/// those that need arguments. The bound keeps planning linear.
static constexpr size_t kMaxLiveThroughValues = 64;

static constexpr StringLiteral kArgumentLimitMessage =
    "the merged block would gain more arguments than max_new_arguments "
    "allows";
static constexpr StringLiteral kUnprofitableMessage =
    "the merge would add at least as many arguments as it saves ops";

MergePlan::MergePlan(const BlockClasses &blocks, MergeLegality &legality,
                     const ArgumentLimits &limits, unsigned maxNewArguments)
    : blocks(blocks), legality(legality), limits(limits),
      maxNewArguments(maxNewArguments), groupOf(blocks.size(), kUndecided),
      indexInGroup(blocks.size()), externalUseCounts(blocks.size()) {
  // A block that has no equivalent breaks the cycles through it.
  IndexGraph classGraph;
  for (unsigned id : llvm::seq(blocks.getNumClasses())) {
    ArrayRef<unsigned> members = blocks.getMembers(id);
    if (members.size() > 1)
      for (unsigned successor : blocks.getSuccessors(members.front()))
        classGraph.addEdge(blocks.getClass(successor));
    classGraph.finishNode();
  }
  forEachSCC(
      classGraph.size(), [&](unsigned id) { return classGraph[id]; },
      [&](ArrayRef<unsigned> ids) {
        if (blocks.getMembers(ids.front()).size() > 1)
          formGroups(ids);
      });
  pruneUnprofitableEntryGroups();
  resolveParameters();
  pruneUnprofitableComponents();
}

void MergePlan::formGroups(ArrayRef<unsigned> classIds) {
  // A cycle of classes merges as a whole or not at all.
  auto leadsBack = [&](unsigned successor) {
    return blocks.getClass(successor) == classIds.front();
  };
  unsigned first = blocks.getMembers(classIds.front()).front();
  if (classIds.size() > 1 ||
      llvm::any_of(blocks.getSuccessors(first), leadsBack)) {
    StringRef cause = tryGroups(llvm::map_to_vector(classIds, [&](unsigned id) {
      return SmallVector<unsigned, 2>(blocks.getMembers(id));
    }));
    if (cause.empty())
      return;
    rejectedMerges.push_back({blocks[first].block, cause});
  }

  for (unsigned id : llvm::reverse(classIds)) {
    // Once a predecessor has merged, it is too late for its successors.
    ArrayRef<unsigned> members = blocks.getMembers(id);
    SmallVector<SmallVector<unsigned, 2>> destinations(members.size());
    for (auto [member, key] : llvm::zip(members, destinations))
      for (unsigned successor : blocks.getSuccessors(member)) {
        Group *group = getGroup(successor);
        key.push_back(group ? group->members.front() : successor);
      }
    llvm::SmallMapVector<ArrayRef<unsigned>, SmallVector<unsigned, 2>, 2> lists;
    for (auto [member, key] : llvm::zip(members, destinations))
      if (groupOf[member] == kUndecided)
        lists[key].push_back(member);
    for (auto &[key, list] : lists) {
      auto isDecided = [&](unsigned block) {
        return groupOf[block] != kUndecided;
      };
      llvm::erase_if(list, isDecided);
      if (list.size() < 2)
        continue;
      for (unsigned successor : key)
        if (!isDecided(successor))
          groupOf[successor] = kUnmerged;
      llvm::erase_if(list, isDecided);
      bisectAndMerge(list);
    }
  }
}

void MergePlan::bisectAndMerge(ArrayRef<unsigned> members) {
  if (members.size() < 2)
    return;
  StringRef cause = tryGroups(SmallVector<unsigned, 2>(members));
  if (cause.empty())
    return;
  if (members.size() <= 3)
    rejectedMerges.push_back({blocks[members.back()].block, cause});
  // One odd block must not keep all the others apart.
  size_t half = (members.size() + 1) / 2;
  bisectAndMerge(members.take_front(half));
  bisectAndMerge(members.drop_front(half));
}

StringRef MergePlan::tryGroups(ArrayRef<SmallVector<unsigned, 2>> memberLists) {
  unsigned firstGroup = groups.size();
  for (ArrayRef<unsigned> members : memberLists) {
    for (auto [index, member] : llvm::enumerate(members)) {
      groupOf[member] = groups.size();
      indexInGroup[member] = index;
    }
    groups.emplace_back().members.assign(members);
  }
  externalUseLog.clear();
  StringRef cause = findParameters(firstGroup);
  for (const Group &group : llvm::drop_begin(groups, firstGroup))
    if (cause.empty())
      cause = checkLegality(group);
  if (cause.empty())
    return cause;

  for (auto [block, count] : externalUseLog)
    externalUseCounts[block] -= count;
  for (ArrayRef<unsigned> members : memberLists)
    for (unsigned member : members)
      groupOf[member] = kUndecided;
  groups.truncate(firstGroup);
  return cause;
}

StringRef MergePlan::checkLegality(const Group &group) {
  for (Operation *op : blocks[group.members.front()].ops)
    if (StringRef cause = legality.checkLegality(op); !cause.empty())
      return cause;
  for (unsigned member : group.members) {
    const BlockClasses::Contents &contents = blocks[member];
    if (!llvm::all_of(contents.block->getUsers(),
                      llvm::IsaPred<BranchOpInterface>))
      return "an op that is no known branch leads to it";

    // In the merged block, a value is that of whichever member ran last. Only
    // blocks that merge in step with it can tell which.
    int outsideUses = externalUseCounts[member];
    for (Value value : contents.values)
      outsideUses += value.getNumUses();
    for (Operation *op : contents.ops)
      for (Value operand : op->getOperands())
        if (auto definition = blocks.findDefinition(operand))
          outsideUses -= definition->block == member;
    if (outsideUses != 0)
      return "a block that does not merge uses its values";
  }
  return "";
}

StringRef MergePlan::findParameters(unsigned firstGroup) {
  Tuple tuple;
  SetVector<unsigned> pending;
  for (unsigned id : llvm::seq<unsigned>(firstGroup, groups.size())) {
    Group &group = groups[id];
    unsigned leader = group.members.front();
    for (size_t index : llvm::seq(blocks[leader].freeOperands.size())) {
      tuple.clear();
      for (unsigned member : group.members)
        tuple.push_back(blocks[member].freeOperands[index]->get());
      if (StringRef cause = addSource(group, tuple, group.operands);
          !cause.empty())
        return cause;
    }
    group.passed.resize(blocks.getSuccessors(leader).size());
    pending.insert(id);
  }

  while (!pending.empty()) {
    Group &group = groups[pending.pop_back_val()];
    size_t numParameters = group.parameters.size();
    for (auto [edge, passed] : llvm::enumerate(group.passed)) {
      auto getSuccessor = [&, edge = edge](unsigned member) {
        return blocks.getSuccessors(member)[edge];
      };
      unsigned first = getSuccessor(group.members.front());
      Group *next = getGroup(first);
      if (!llvm::all_of(group.members, [&](unsigned member) {
            return next ? getGroup(getSuccessor(member)) == next
                        : getSuccessor(member) == first;
          }))
        return "it leads to a block that does not merge";
      while (next && passed.size() < next->parameters.size()) {
        tuple.clear();
        for (unsigned member : group.members)
          tuple.push_back(next->parameters[passed.size()]
                                          [indexInGroup[getSuccessor(member)]]);
        if (StringRef cause = addSource(group, tuple, passed); !cause.empty())
          return cause;
      }
    }
    if (group.parameters.size() == numParameters)
      continue;
    for (unsigned member : group.members)
      for (Block *predecessor : blocks[member].block->getPredecessors())
        if (Group *previous = getGroup(predecessor);
            previous && previous >= &groups[firstGroup])
          pending.insert(previous - groups.data());
  }
  return "";
}

/// Appends to `sources` what stands for `tuple` in the merged block.
StringRef MergePlan::addSource(Group &group, const Tuple &tuple,
                               SmallVectorImpl<Source> &sources) {
  std::optional<BlockClasses::Definition> first =
      blocks.findDefinition(tuple.front());
  size_t numLocal = 0;
  bool areCongruent = first.has_value();
  for (auto [member, value] : llvm::zip_equal(group.members, tuple)) {
    auto definition = blocks.findDefinition(value);
    numLocal += definition && definition->block == member;
    areCongruent =
        areCongruent && definition && definition->index == first->index &&
        blocks.getClass(definition->block) == blocks.getClass(first->block);
  }
  if (numLocal && (numLocal != tuple.size() || !areCongruent))
    return "its successors need values that do not correspond";
  if (!numLocal && llvm::all_equal(tuple)) {
    sources.push_back({tuple.front()});
    return "";
  }
  for (Value value : tuple)
    addExternalUses(value, -1);
  if (numLocal) {
    sources.push_back({tuple.front()});
    return "";
  }

  unsigned number =
      llvm::find(group.parameters, tuple) - group.parameters.begin();
  sources.push_back({nullptr, number});
  if (number < group.parameters.size())
    return "";
  group.parameters.push_back(tuple);
  group.numRequiredArguments += !areCongruent;
  if (group.numRequiredArguments > getRemainingArgumentCount(group) ||
      group.parameters.size() - group.numRequiredArguments >
          kMaxLiveThroughValues)
    return kArgumentLimitMessage;
  for (auto [member, value] : llvm::zip_equal(group.members, tuple))
    for (Operation *branch : blocks[member].block->getUsers()) {
      if (!MergeLegality::canForward(branch, value))
        return "a predecessor cannot pass an operand that differs";
      addExternalUses(value, 1);
    }
  return "";
}

void MergePlan::addExternalUses(Value value, int count) {
  if (auto definition = blocks.findDefinition(value)) {
    externalUseCounts[definition->block] += count;
    externalUseLog.push_back({definition->block, count});
  }
}

void MergePlan::rejectGroup(Group &group, StringRef cause) {
  rejectedMerges.push_back({getLeader(group), cause});
  for (unsigned member : group.members)
    groupOf[member] = kUnmerged;
  group.members.clear();
}

void MergePlan::pruneUnprofitableEntryGroups() {
  for (Group &group : llvm::reverse(groups)) {
    auto allPredecessorsIn = [&](const Group &of, const Group *expected) {
      return llvm::all_of(of.members, [&](unsigned member) {
        return llvm::all_of(
            blocks[member].block->getPredecessors(),
            [&](Block *block) { return getGroup(block) == expected; });
      });
    };
    if (group.parameters.empty() || !allPredecessorsIn(group, nullptr))
      continue;
    // Without this group, the groups that only it leads to need arguments.
    size_t profit = getSavedOps(group);
    SmallPtrSet<Group *, 2> seen;
    for (unsigned successor : blocks.getSuccessors(group.members.front()))
      if (Group *next = getGroup(successor);
          next && seen.insert(next).second && allPredecessorsIn(*next, &group))
        profit += next->parameters.size();
    if (group.parameters.size() > getRemainingArgumentCount(group))
      rejectGroup(group, kArgumentLimitMessage);
    else if (group.parameters.size() > profit)
      rejectGroup(group, kUnprofitableMessage);
  }
}

void MergePlan::resolveParameters() {
  for (Group &group : groups) {
    if (group.members.empty())
      group.parameters.clear();
    group.firstParameter = nodeValues.size();
    nodeValues.append(group.parameters.size(), Value());
  }
  SmallVector<SmallVector<unsigned, 2>> incoming(nodeValues.size());
  DenseMap<Value, unsigned> nodeOf;
  for (Group &group : groups) {
    if (group.parameters.empty())
      continue;
    for (unsigned member : group.members)
      for (BlockOperand &edge : blocks[member].block->getUses()) {
        Block *from = edge.getOwner()->getBlock();
        if (isNonLeader(from))
          continue;
        for (auto [index, source] :
             llvm::enumerate(getPassed(from, edge.getOperandNumber()))) {
          if (source.value &&
              nodeOf.try_emplace(source.value, nodeValues.size()).second)
            nodeValues.push_back(source.value);
          incoming[group.firstParameter + index].push_back(
              source.value ? nodeOf[source.value]
                           : getGroup(from)->firstParameter + source.parameter);
        }
      }
  }
  incoming.resize(nodeValues.size());
  IndexGraph graph;
  for (ArrayRef<unsigned> sources : incoming) {
    for (unsigned source : sources)
      graph.addEdge(source);
    graph.finishNode();
  }
  resolved = resolvePhis(graph, [](unsigned, unsigned) { return true; });
}

void MergePlan::pruneUnprofitableComponents() {
  llvm::IntEqClasses components(groups.size());
  for (auto [id, group] : llvm::enumerate(groups))
    if (!group.members.empty())
      for (unsigned successor : blocks.getSuccessors(group.members.front()))
        if (getGroup(successor))
          components.join(id, groupOf[successor]);
  components.compress();

  SmallVector<int64_t> profit(components.getNumClasses());
  BitVector exceedsArgumentLimit(components.getNumClasses());
  for (auto [id, group] : llvm::enumerate(groups)) {
    if (group.members.empty())
      continue;
    unsigned numArguments = 0;
    for (unsigned index : llvm::seq<unsigned>(group.parameters.size()))
      numArguments += needsArgument(group.firstParameter + index);
    profit[components[id]] += int64_t(getSavedOps(group)) - numArguments;
    if (numArguments > getRemainingArgumentCount(group))
      exceedsArgumentLimit.set(components[id]);
  }
  for (auto [id, group] : llvm::enumerate(groups))
    if (unsigned component = components[id];
        !group.members.empty() &&
        (exceedsArgumentLimit[component] || profit[component] <= 0))
      rejectGroup(group, exceedsArgumentLimit[component]
                             ? kArgumentLimitMessage
                             : kUnprofitableMessage);
}

MergePlan::Group *MergePlan::getGroup(Block *block) {
  std::optional<unsigned> number = blocks.find(block);
  return number ? getGroup(*number) : nullptr;
}

bool MergePlan::isNonLeader(Block *block) {
  Group *group = getGroup(block);
  return group && getLeader(*group) != block;
}

unsigned MergePlan::getRemainingArgumentCount(const Group &group) const {
  unsigned remaining = maxNewArguments;
  for (unsigned member : group.members)
    if (auto limit = limits.find(blocks[member].block); limit != limits.end())
      remaining =
          std::min(remaining, limit->second - limit->first->getNumArguments());
  return remaining;
}

size_t MergePlan::getSavedOps(const Group &group) const {
  return (group.members.size() - 1) * blocks[group.members.front()].ops.size();
}

SmallVector<MergePlan::Source> MergePlan::getPassed(Block *from,
                                                    unsigned edge) {
  if (Group *group = getGroup(from))
    return llvm::to_vector(group->passed[edge]);
  unsigned to = *blocks.find(from->getSuccessor(edge));
  return llvm::map_to_vector(getGroup(to)->parameters, [&](const Tuple &tuple) {
    return Source{tuple[indexInGroup[to]]};
  });
}
