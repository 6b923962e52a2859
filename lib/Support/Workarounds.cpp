//===- Workarounds.cpp - For defects of MLIR 22 ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Workarounds.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "llvm/ADT/ScopeExit.h"
#include <deque>

using namespace mlir;
using namespace mlir::hone;
using transform::MappedValue;
using transform::TransformState;

SmallVector<Value> hone::getAliasesOfUnknownOp(OpOperand &operand) {
  return llvm::map_to_vector(
      bufferization::detail::unknownGetAliasingValues(operand),
      [](const bufferization::AliasingValue &alias) { return alias.value; });
}

//===----------------------------------------------------------------------===//
// Switches
//===----------------------------------------------------------------------===//

bool hone::isParsableAsDefaultOperand(Value value) {
  Operation *op = value.getDefiningOp();
  return !op || op->getNumResults() == 1;
}

bool hone::isParsableSwitch(Operation *op) {

  return llvm::all_of(cast<cf::SwitchOp>(op).getDefaultOperands(),
                      isParsableAsDefaultOperand);
}

void hone::splitDefaultEdge(RewriterBase &rewriter, Operation *op) {
  auto switchOp = cast<cf::SwitchOp>(op);
  Block *successor = switchOp.getDefaultDestination();
  Block *block = rewriter.createBlock(successor);
  cf::BranchOp::create(rewriter, op->getLoc(), successor,
                       switchOp.getDefaultOperands());
  rewriter.modifyOpInPlace(op, [&] {
    switchOp.getDefaultOperandsMutable().clear();
    op->setSuccessor(block, 0);
  });
}

//===----------------------------------------------------------------------===//
// Handles
//===----------------------------------------------------------------------===//

namespace {
/// `TransformState` has no way to edit one handle. An explicit instantiation
/// may name a private member, and this one defines `getMappings`.
struct MappingsTag {
  friend auto &getMappings(TransformState &state, MappingsTag);
};
template <auto Member>
struct MappingsAccess {
  friend auto &getMappings(TransformState &state, MappingsTag) {
    return state.*Member;
  }
};
template struct MappingsAccess<&TransformState::mappings>;

/// Holds the payload of the `transform.foreach` ops that are running.
struct HandleUpdater : TransformState::Extension {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HandleUpdater)
  explicit HandleUpdater(TransformState &state) : Extension(state) {}

  static HandleUpdater &get(TransformState &state) {
    auto *updater = state.getExtension<HandleUpdater>();
    return updater ? *updater : state.addExtension<HandleUpdater>();
  }

  void replacePending(MappedValue from, MappedValue to) {
    for (auto *entries : pendingEntries)
      if (auto found = entries->find(from); found != entries->end()) {
        SmallVector<MappedValue *, 1> moved = std::move(found->second);
        entries->erase(found);
        for (MappedValue *entry : moved)
          *entry = to;
        if (to)
          (*entries)[to].append(moved);
      }
  }

  SmallVector<DenseMap<MappedValue, SmallVector<MappedValue *, 1>> *>
      pendingEntries;
};
} // namespace

/// Records in `replacements` that `to` takes the place of `from`. `getReverse`
/// gives the handles of each in some mappings.
template <typename T>
static void recordReplacement(TransformState &state, auto &replacements, T from,
                              T to, auto getReverse) {
  if (from == to)
    return;
  HandleUpdater::get(state).replacePending(from, to);
  SmallVector<T, 1> moved;
  if (auto found = replacements.originals.find(from);
      found != replacements.originals.end()) {
    moved = std::move(found->second);
    replacements.originals.erase(found);
  }
  // A new op may have the address of one that was replaced.
  if (!replacements.current.contains(from) &&
      llvm::any_of(getMappings(state, MappingsTag()), [&](auto &entry) {
        return getReverse(*entry.second).contains(from);
      }))
    moved.push_back(from);
  for (T original : moved)
    replacements.current[original] = to;
  if (to && !moved.empty())
    replacements.originals[to].append(moved);
}

template <typename T>
static void applyReplacements(const DenseMap<T, T> &replacements, auto &direct,
                              auto &reverse) {
  DenseSet<Value> handles;
  for (T original : llvm::make_first_range(replacements))
    if (auto found = reverse.find(original); found != reverse.end()) {
      handles.insert_range(found->second);
      reverse.erase(found);
    }
  for (Value handle : handles) {
    auto &entries = direct[handle];
    size_t size = 0;
    for (T entry : entries) {
      auto found = entry ? replacements.find(entry) : replacements.end();
      if (found != replacements.end()) {
        if (!(entry = found->second) ||
            llvm::is_contained(reverse[entry], handle))
          continue;
        reverse[entry].push_back(handle);
      }
      entries[size++] = entry;
    }
    entries.truncate(size);
  }
}

void HandleUpdates::replace(Operation *from, Operation *to) {
  recordReplacement(state, ops, from, to,
                    [](auto &mappings) -> auto & { return mappings.reverse; });
}

void HandleUpdates::replace(Value from, Value to) {
  recordReplacement(state, values, from, to, [](auto &mappings) -> auto & {
    return mappings.reverseValues;
  });
}

void HandleUpdates::commit() && {
  for (auto &[region, mappings] : getMappings(state, MappingsTag())) {
    applyReplacements(ops.current, mappings->direct, mappings->reverse);
    applyReplacements(values.current, mappings->values,
                      mappings->reverseValues);
  }
}

DiagnosedSilenceableFailure hone::applyForeach(
    Operation *op, transform::TransformRewriter &rewriter,
    transform::TransformResults &results, TransformState &state,
    function_ref<DiagnosedSilenceableFailure(Operation *)> applyStep) {
  auto loop = cast<transform::ForeachOp>(op);
  SmallVector<SmallVector<MappedValue>> payloads;
  transform::detail::prepareValueMappings(payloads, loop.getTargets(), state);
  auto sizes =
      llvm::map_range(payloads, [](auto &list) { return list.size(); });
  // Upstream reports the errors.
  if (payloads.empty() ||
      (!loop.getWithZipShortest() && !llvm::all_equal(sizes)))
    return loop.apply(rewriter, results, state);

  DenseMap<MappedValue, SmallVector<MappedValue *, 1>> entries;
  HandleUpdater &updater = HandleUpdater::get(state);
  updater.pendingEntries.push_back(&entries);
  llvm::scope_exit unregister([&] { updater.pendingEntries.pop_back(); });
  for (SmallVector<MappedValue> &payload : payloads)
    for (MappedValue &entry : payload)
      entries[entry].push_back(&entry);

  Block &body = loop.getBody().front();
  std::vector<std::deque<MappedValue>> yielded(loop.getNumResults());
  for (size_t index : llvm::seq(std::ranges::min(llvm::to_vector(sizes)))) {
    if (llvm::any_of(payloads, [&](auto &payload) { return !payload[index]; }))
      continue;
    auto scope = state.make_region_scope(loop.getBody());
    for (auto [argument, payload] : llvm::zip(body.getArguments(), payloads))
      if (failed(state.mapBlockArgument(argument, payload[index])))
        return DiagnosedSilenceableFailure::definiteFailure();
    for (Operation &step : body.without_terminator())
      if (DiagnosedSilenceableFailure status = applyStep(&step);
          !status.succeeded())
        return status;
    SmallVector<SmallVector<MappedValue>> operands;
    transform::detail::prepareValueMappings(
        operands, loop.getYieldOp().getOperands(), state);
    for (auto [list, operand] : llvm::zip_equal(yielded, operands))
      for (MappedValue entry : operand)
        entries[entry].push_back(&list.emplace_back(entry));
  }
  for (auto [result, list] : llvm::zip_equal(op->getResults(), yielded))
    results.setMappedValues(result,
                            llvm::filter_to_vector(list, [](MappedValue entry) {
                              return !entry.isNull();
                            }));
  return DiagnosedSilenceableFailure::success();
}

void hone::patchEntryPointModel(
    MLIRContext *context,
    decltype(transform::TransformOpInterface::Concept::apply) apply) {
  OperationName(transform::NamedSequenceOp::getOperationName(), context)
      .getInterface<transform::TransformOpInterface>()
      ->apply = apply;
}

void hone::patchForeachModel(
    MLIRContext *context,
    decltype(transform::TransformOpInterface::Concept::apply) apply) {
  OperationName(transform::ForeachOp::getOperationName(), context)
      .getInterface<transform::TransformOpInterface>()
      ->apply = apply;
}

#if !defined(NDEBUG) && defined(HONE_MLIR_WITHOUT_ASSERTIONS)
// With assertions, MLIR's headers call checks that its release build lacks.
void transform::detail::checkImplementsTransformOpInterface(StringRef,
                                                            MLIRContext *) {}
void transform::detail::checkImplementsTransformHandleTypeInterface(
    TypeID, MLIRContext *) {}
#endif

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE >= 13
// This is the only symbol that Hone would need of a newer libstdc++ than the
// one that Debian 12's MLIR is linked with.
template void std::string::_M_replace_cold(char *, size_t, const char *, size_t,
                                           size_t);
#endif
