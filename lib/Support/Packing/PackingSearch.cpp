//===- PackingSearch.cpp - Exact offset assignment ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A depth-first search that fills the arena from offset 0 upwards. Lowering
// buffers keeps a packing valid, so it suffices to consider canonical packings,
// where each buffer is at the first aligned offset above the neighbors below
// it (Moffitt, "MiniMalloc", ASPLOS 2023). A neighbor is a buffer with an
// intersecting live interval.
//
// The invariant is that every canonical packing that extends the current
// assignments satisfies each `lowerBound`. Pruning removes only subproblems
// that have no solution, so exhausting the search proves infeasibility.

#include "Support/Packing/PackingComponent.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <random>
#include <vector>

using namespace llvm;
using namespace mlir::hone;
using namespace mlir::hone::packing;

namespace {
class OffsetSearch {
public:
  OffsetSearch(Component buffers, int64_t capacity, int64_t &remainingSteps);
  SearchResult run();

private:
  struct Variable {
    unsigned first, last;
    /// `bytes` is padded to the smallest alignment in the component.
    int64_t bytes, alignment, maxOffset;
    /// Whether moving it below other buffers, which shifts them by `bytes`,
    /// keeps them aligned and within the capacity.
    bool isMovable;
    bool isAssigned = false;
    /// The first aligned offset above the assigned neighbors.
    int64_t base = 0;
    int64_t lowerBound = 0;
    double priority = 0;

    /// Whether an unassigned neighbor must go below this buffer.
    bool isPostponed() const { return lowerBound > base; }
    bool intersects(unsigned from, unsigned to) const {
      return first <= to && from <= last;
    }
  };
  using Variables = ArrayRef<Variable *>;

  struct Section {
    /// The lowest bound and the total bytes of the unassigned buffers.
    int64_t floor, bytes;
    /// How many buffers can go at `floor`, if the section is in a valley.
    int64_t candidateCount;
    /// Grows with each conflict here, so that the search branches here first.
    int64_t weight = conflictWeight;
  };

  /// A section to branch on, and its valley: a maximal range of sections whose
  /// common `floor` is a local minimum.
  struct Branch {
    Variables component;
    unsigned section = 0, valleyFirst = 0, valleyLast = 0;
    double score = 0;
  };

  struct TrailEntry {
    Variable *variable;
    int64_t base, lowerBound;
  };

  struct Decision {
    Variable *variable;
    /// Spans the component of unassigned buffers that `variable` was in.
    MutableArrayRef<Variable> scope;
    size_t trailSize;
  };

  bool expandNode();
  bool propagateBounds();
  bool scanComponent(Variables component, Branch &best);
  bool scanValley(Branch valley, Branch &best);
  Variable &selectVariable(const Branch &branch);
  void assignAtBase(Variable &variable);
  void refuteLastDecision();
  void restartSearch();

  void setBounds(Variable &variable, int64_t base, int64_t lowerBound) {
    assert(!variable.isAssigned && variable.base <= base &&
           base <= lowerBound && variable.lowerBound <= lowerBound &&
           "bounds must only grow");
    trail.push_back({&variable, variable.base, variable.lowerBound});
    variable.base = base;
    variable.lowerBound = lowerBound;
  }
  void undoTrail(size_t size) {
    for (; trail.size() > size; trail.pop_back()) {
      auto [variable, base, lowerBound] = trail.back();
      variable->isAssigned = false;
      variable->base = base;
      variable->lowerBound = lowerBound;
    }
  }
  MutableArrayRef<Section> getSections(const Variable &variable) {
    return {&sections[variable.first], variable.last - variable.first + 1};
  }
  bool recordConflict(Section &section) {
    section.weight += conflictWeight;
    return false;
  }
  bool recordConflict(const Variable &variable) {
    return recordConflict(sections[(variable.first + variable.last) / 2]);
  }
  /// Returns false at the step limit, where a failure proves nothing.
  bool takeSteps(int64_t count) { return (remainingSteps -= count) >= 0; }

  static constexpr int64_t infinity = std::numeric_limits<int64_t>::max();
  static constexpr int64_t conflictWeight = 256;
  /// Bounds the trail's memory, which can be quadratic, to about 100 MB.
  static constexpr size_t trailLimit = 4'000'000;

  Component buffers;
  int64_t paddedCapacity;
  int64_t &remainingSteps;
  std::vector<Variable> variables;
  std::vector<Section> sections;
  std::vector<TrailEntry> trail;
  std::vector<Decision> decisions;
  /// The unassigned buffers in the scope of the last decision, in time order.
  std::vector<Variable *> unassigned;
  std::vector<std::pair<int64_t, Variable *>> byLowerBound;
  std::minstd_rand random;
  unsigned restartCount = 0;
};
} // namespace

OffsetSearch::OffsetSearch(Component buffers, int64_t capacity,
                           int64_t &remainingSteps)
    : buffers(buffers), remainingSteps(remainingSteps),
      sections(countSections(buffers)) {
  auto [least, most] =
      std::ranges::minmax(buffers, {}, &PackedBuffer::alignment);
  paddedCapacity = alignOffset(capacity, least.alignment);
  for (const PackedBuffer &buffer : buffers) {
    int64_t bytes = alignOffset(buffer.bytes, least.alignment);
    int64_t maxOffset = (capacity - buffer.bytes) & -buffer.alignment;
    variables.push_back(
        {buffer.first, buffer.last, bytes, buffer.alignment, maxOffset,
         bytes % most.alignment == 0 && maxOffset + bytes <= capacity});
  }
}

void OffsetSearch::assignAtBase(Variable &variable) {
  assert(!variable.isPostponed() && "offset is below the lower bound");
  setBounds(variable, variable.base, variable.base);
  variable.isAssigned = true;
  takeSteps(2 * unassigned.size());
  int64_t end = variable.base + variable.bytes;
  for (Variable *other : unassigned) {
    if (other->isAssigned || other->base >= end ||
        !other->intersects(variable.first, variable.last))
      continue;
    int64_t base = alignOffset(end, other->alignment);
    // With `other` at `end`, swapping the two would put it at a refuted offset.
    bool isSymmetric = other->isPostponed() && other->isMovable &&
                       other->base == variable.base && base == end &&
                       other->first == variable.first &&
                       other->last == variable.last;
    setBounds(*other, base, std::max(other->lowerBound, base + isSymmetric));
  }
}

/// Raises the bounds of postponed buffers, computes the sections' `floor` and
/// `bytes`, and returns false on a conflict.
bool OffsetSearch::propagateBounds() {
  unsigned lastSection = 0;
  byLowerBound.clear();
  for (Variable *variable : unassigned) {
    if (variable->isPostponed()) {
      if (!takeSteps(2 * unassigned.size()))
        return false;
      int64_t minBound = infinity, minEnd = infinity;
      for (Variable *other : unassigned) {
        if (other->first > variable->last)
          break;
        if (other == variable || other->last < variable->first)
          continue;
        minBound = std::min(minBound, other->lowerBound);
        minEnd = std::min(minEnd, other->lowerBound + other->bytes);
      }
      // If it fits below all neighbors, it could move to its refuted `base`.
      if (variable->base + variable->bytes <= minBound)
        return recordConflict(*variable);
      if (minEnd > variable->lowerBound)
        setBounds(*variable, variable->base, minEnd);
    }
    if (variable->lowerBound > variable->maxOffset)
      return recordConflict(*variable);
    lastSection = std::max(lastSection, variable->last);
    byLowerBound.emplace_back(-variable->lowerBound, variable);
  }
  for (unsigned index = unassigned[0]->first; index <= lastSection; ++index)
    sections[index].bytes = sections[index].candidateCount = 0;

  // For each bound, the buffers with at least that bound must fit above it.
  std::ranges::sort(byLowerBound);
  takeSteps(4 * unassigned.size() * std::bit_width(unassigned.size()));
  for (Variable *variable : make_second_range(byLowerBound)) {
    if (!takeSteps(getSections(*variable).size()))
      return false;
    int64_t floor = variable->lowerBound, bytes = variable->bytes;
    int64_t maxBytes = paddedCapacity - floor;
    for (Section &section : getSections(*variable)) {
      section.floor = floor;
      if ((section.bytes += bytes) > maxBytes)
        return recordConflict(section);
    }
  }
  return true;
}

/// Updates `best` from the sections of `valley`, or raises its floor if no
/// buffer can go there. Returns false on a conflict.
bool OffsetSearch::scanValley(Branch valley, Branch &best) {
  if (!takeSteps(2 * valley.component.size()))
    return false;
  unsigned first = valley.valleyFirst, last = valley.valleyLast;
  int64_t floor = sections[first].floor, raisedFloor = infinity;
  auto isWithin = [&](Variable *variable) {
    return first <= variable->first && variable->last <= last;
  };
  bool hasCandidate = false;
  for (Variable *variable : valley.component) {
    if (!variable->intersects(first, last))
      continue;
    if (variable->isPostponed()) {
      // Its bound, not its end: two postponed buffers would raise each other
      // in increments of their sizes.
      if (!isWithin(variable))
        raisedFloor = std::min(raisedFloor, variable->lowerBound);
    } else if (variable->base > floor) {
      raisedFloor = std::min(raisedFloor, variable->base + variable->bytes);
    } else {
      assert(isWithin(variable) && "the floor is no local minimum");
      hasCandidate = true;
      takeSteps(getSections(*variable).size());
      for (Section &section : getSections(*variable))
        ++section.candidateCount;
    }
  }

  if (!hasCandidate) {
    if (raisedFloor == infinity)
      return recordConflict(sections[(first + last) / 2]);
    assert(raisedFloor > floor && "the search makes no progress");
    for (Variable *variable : valley.component)
      if (isWithin(variable) && variable->isPostponed() &&
          variable->lowerBound < raisedFloor)
        setBounds(*variable, variable->base, raisedFloor);
    return true;
  }

  for (valley.section = first; valley.section <= last; ++valley.section) {
    const Section &section = sections[valley.section];
    bool allowsGap = floor + section.bytes < paddedCapacity;
    valley.score = section.candidateCount == 0
                       ? 0
                       : double(section.weight) /
                             double(section.candidateCount + allowsGap);
    if (valley.score > best.score)
      best = valley;
  }
  return true;
}

/// Makes an assignment in `component` that needs no branching, or scans its
/// valleys. Returns false on a conflict.
bool OffsetSearch::scanComponent(Variables component, Branch &best) {
  unsigned first = component[0]->first, last = first;
  int64_t floor = infinity;
  for (Variable *variable : component) {
    last = std::max(last, variable->last);
    floor = std::min(floor, variable->lowerBound);
  }
  // A buffer that is live throughout can move below all others.
  for (Variable *variable : component) {
    if (variable->first != first || variable->last != last)
      break;
    if (!variable->isMovable || variable->base > floor)
      continue;
    if (variable->isPostponed())
      return recordConflict(*variable);
    assignAtBase(*variable);
    return remainingSteps >= 0;
  }

  takeSteps(4 * (last - first + 1));
  for (unsigned begin = first, end = first; begin <= last; begin = end) {
    floor = sections[begin].floor;
    while (end <= last && sections[end].floor == floor)
      ++end;
    if ((begin == first || sections[begin - 1].floor > floor) &&
        (end > last || sections[end].floor > floor) &&
        !scanValley({component, begin, begin, end - 1}, best))
      return false;
  }
  return true;
}

/// Returns the best buffer for the floor of `branch.section`. Every other run
/// favors buffers at the valley's edges, which leave fewer skyline segments.
OffsetSearch::Variable &OffsetSearch::selectVariable(const Branch &branch) {
  int64_t floor = sections[branch.section].floor;
  bool favorsEdges = restartCount % 2 == 1;
  Variable *best = nullptr;
  double bestScore = 0;
  for (Variable *variable : branch.component) {
    if (variable->lowerBound != floor || variable->isPostponed() ||
        !variable->intersects(branch.section, branch.section))
      continue;
    auto getEdgeFactor = [&](unsigned adjacent) {
      bool isLevel = adjacent < sections.size() &&
                     sections[adjacent].bytes != 0 &&
                     sections[adjacent].floor == floor + variable->bytes;
      return isLevel ? 16 : 4;
    };
    double score = variable->priority;
    if (favorsEdges && variable->first == branch.valleyFirst)
      score *= getEdgeFactor(variable->first - 1);
    if (favorsEdges && variable->last == branch.valleyLast)
      score *= getEdgeFactor(variable->last + 1);
    if (score > bestScore)
      std::tie(best, bestScore) = std::pair(variable, score);
  }
  assert(best && "the section has no candidate");
  return *best;
}

/// Makes inferences or one decision. Returns false on a conflict.
bool OffsetSearch::expandNode() {
  if (!propagateBounds())
    return false;
  size_t trailSize = trail.size();
  Branch best;
  for (Variables rest = unassigned; !rest.empty();) {
    size_t count = 0;
    for (unsigned last = rest[0]->first;
         count < rest.size() && rest[count]->first <= last; ++count)
      last = std::max(last, rest[count]->last);
    if (!scanComponent(rest.take_front(count), best))
      return false;
    rest = rest.drop_front(count);
  }
  if (trail.size() == trailSize) {
    Variable &variable = selectVariable(best);
    decisions.push_back({&variable,
                         {best.component.front(), best.component.back() + 1},
                         trailSize});
    assignAtBase(variable);
  }
  return true;
}

/// Undoes the last decision, and postpones its buffer and all identical ones.
void OffsetSearch::refuteLastDecision() {
  auto [refuted, scope, trailSize] = decisions.back();
  decisions.pop_back();
  undoTrail(trailSize);
  auto getKey = [](const Variable &variable) {
    return std::tie(variable.first, variable.last, variable.bytes,
                    variable.alignment, variable.maxOffset);
  };
  takeSteps(scope.size());
  for (Variable &variable : scope)
    if (getKey(variable) == getKey(*refuted) && !variable.isAssigned &&
        !variable.isPostponed())
      setBounds(variable, variable.base, variable.base + 1);
}

/// Undoes all decisions, and draws new priorities: no one order suits all
/// inputs.
void OffsetSearch::restartSearch() {
  if (!decisions.empty())
    undoTrail(decisions.front().trailSize);
  decisions.clear();
  takeSteps(10 * variables.size());
  for (Variable &variable : variables) {
    double length = getSections(variable).size(), bytes = variable.bytes;
    double measures[] = {length, bytes, length * length * bytes};
    variable.priority = measures[restartCount % 3] * variable.alignment *
                        (256 + random() % 1024);
  }
  for (Section &section : sections)
    section.weight -= (section.weight - conflictWeight) / 8;
  ++restartCount;
}

SearchResult OffsetSearch::run() {
  // Restart intervals follow the Luby sequence, which is unbounded, so the
  // search stays complete.
  constexpr uint64_t restartUnit = 50;
  uint64_t lubyIndex = 1, lubyValue = 1, conflictCount = 0;
  restartSearch();
  while (trail.size() < trailLimit) {
    MutableArrayRef<Variable> scope =
        decisions.empty() ? MutableArrayRef(variables) : decisions.back().scope;
    if (!takeSteps(100 + 2 * scope.size()))
      break;
    unassigned.clear();
    for (Variable &variable : scope)
      if (!variable.isAssigned)
        unassigned.push_back(&variable);

    if (unassigned.empty()) {
      if (decisions.empty()) {
        for (auto [buffer, variable] : zip_equal(buffers, variables))
          buffer.offset = variable.base;
        return SearchResult::Fits;
      }
      // The component is solved, and no other solution of it helps the others.
      decisions.pop_back();
      continue;
    }
    if (expandNode() || remainingSteps < 0)
      continue;
    if (decisions.empty())
      return SearchResult::Infeasible;
    refuteLastDecision();
    if (++conflictCount < lubyValue * restartUnit)
      continue;
    conflictCount = 0;
    bool endsRun = (lubyIndex & -lubyIndex) == lubyValue;
    lubyIndex += endsRun;
    lubyValue = endsRun ? 1 : 2 * lubyValue;
    restartSearch();
  }
  return SearchResult::StepLimitReached;
}

SearchResult packing::packWithSearch(Component buffers, int64_t capacity,
                                     int64_t &remainingSteps) {
  return OffsetSearch(buffers, capacity, remainingSteps).run();
}
