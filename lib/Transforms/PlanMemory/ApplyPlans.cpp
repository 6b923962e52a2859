//===- ApplyPlans.cpp - Builds arenas and their views ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/ModuleCache.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "Transforms/Allocations/Speculation.h"
#include "Transforms/PlanMemory/MemoryPlan.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::planning;

static MemRefType getArenaType(const Arena &arena) {
  return MemRefType::get(arena.bytes->isConstant() ? arena.bytes->constant
                                                   : ShapedType::kDynamic,
                         IntegerType::get(arena.owner->getContext(), 8),
                         MemRefLayoutAttrInterface(), arena.memorySpace);
}

/// The operands that a buffer for `arena` needs if it has `bytes`.
static SmallVector<Value, 1>
emitDynamicSize(SizeEmitter &emitter, const Arena &arena, SizeExpr bytes) {
  if (arena.bytes->isConstant())
    return {};
  return {emitter.emit(bytes)};
}

namespace {
class PlanApplier {
public:
  PlanApplier(Rewriter &rewriter, PlanningContext &context)
      : rewriter(rewriter), context(context), report(context.report) {}

  void apply(FunctionPlan &plan, SmallVectorImpl<Operation *> &arenaOps);
  /// This comes last, as the plans may refer to what it erases.
  void eraseDeadOps() {
    eraseUnusedProducers(rewriter, replacedSizes);
    eraseDeallocs(rewriter, deadDeallocs);
  }

private:
  Operation *allocateOnHeap(const Arena &arena, SizeEmitter &emitter,
                            Operation *first, ArrayRef<Operation *> ends);
  Value addArgument(const Arena &arena, SmallVectorImpl<Operation *> &arenaOps);
  StringAttr createSizeFunction(const Arena &arena);
  Value createGlobal(FunctionOpInterface function, const Arena &arena,
                     SmallVectorImpl<Operation *> &arenaOps);
  Value createArena(FunctionPlan &plan, const Arena &arena,
                    SizeEmitter &emitter, Operation *firstOp,
                    SmallVectorImpl<Operation *> &arenaOps);
  Value createNestedView(const Slot &slot, Value buffer, SizeEmitter &emitter);
  void replaceAllocation(Operation *allocation, Operation *view);
  void applyHosts(FunctionPlan &plan, SizeEmitter &emitter);

  Rewriter &rewriter;
  PlanningContext &context;
  Report &report;
  ModuleCacheRef moduleCache;
  /// Of the function that is being edited, without its new arenas.
  unsigned argumentCount = 0;
  SmallVector<Operation *> deadDeallocs;
  SmallVector<Value> replacedSizes;
  /// What a call passes for an arena of its callee.
  DenseMap<std::pair<Operation *, const Arena *>, Value> callOperands;
};
} // namespace

/// Allocates before `first`, and frees before each of `ends`.
Operation *PlanApplier::allocateOnHeap(const Arena &arena, SizeEmitter &emitter,
                                       Operation *first,
                                       ArrayRef<Operation *> ends) {
  rewriter.setInsertionPoint(first);
  BufferBuilder builder(rewriter, first->getLoc(), arena.alignment);
  Value buffer = builder.allocate(getArenaType(arena),
                                  emitDynamicSize(emitter, arena, arena.bytes));
  Operation *allocation = buffer.getDefiningOp();
  allocation->setAttr(kArenaAttrName, rewriter.getUnitAttr());
  report.addMissedRemark(
      allocation, "it is an arena for " + Twine(arena.slots.size()) +
                      (arena.slots.size() == 1 ? " buffer" : " buffers"));
  for (Operation *end : ends) {
    rewriter.setInsertionPoint(end);
    builder.deallocate(buffer);
  }
  return allocation;
}

StringAttr PlanApplier::createSizeFunction(const Arena &arena) {
  auto function = cast<func::FuncOp>(arena.owner);
  ArrayRef<Type> types = function.getArgumentTypes().take_front(argumentCount);
  Location loc = function.getLoc();
  auto sizeFunction = func::FuncOp::create(
      loc, (function.getName() + "_arena_size").str(),
      rewriter.getFunctionType(types, rewriter.getIndexType()));
  sizeFunction.setVisibility(function.getVisibility());
  constexpr StringLiteral kCInterfaceAttrName = "llvm.emit_c_interface";
  if (Attribute mark = function->getAttr(kCInterfaceAttrName))
    sizeFunction->setAttr(kCInterfaceAttrName, mark);
  moduleCache->insertSymbol(function->getParentOp(), sizeFunction,
                            std::next(function->getIterator()));
  rewriter.setInsertionPointToStart(sizeFunction.addEntryBlock());
  func::ReturnOp::create(rewriter, loc,
                         SizeEmitter(rewriter, loc, sizeFunction.getArguments())
                             .emit(arena.bytes));
  return sizeFunction.getSymNameAttr();
}

Value PlanApplier::addArgument(const Arena &arena,
                               SmallVectorImpl<Operation *> &arenaOps) {
  auto function = cast<FunctionOpInterface>(arena.owner);
  bool isRequested = context.options.storage == ArenaStorage::Argument;
  NamedAttrList attributes;
  attributes.set(kArenaAttrName, rewriter.getI64IntegerAttr(arena.alignment));
  if (!arena.bytes->isConstant() && isExternallyCallable(function) &&
      canAddSymbolBeside(function))
    attributes.set(kArenaSizeAttrName, createSizeFunction(arena));
  ArrayRef<Operation *> calls = context.callSites.getDirectCalls(function);
  if (isRequested && (isExternallyCallable(function) || calls.empty() ||
                      llvm::any_of(calls, [&](Operation *call) {
                        return !callOperands.contains({call, &arena});
                      })))
    arenaOps.push_back(function);
  auto createOperand = [&](Operation *call) -> Value {
    if (Value view = callOperands.lookup({call, &arena}))
      return view;
    SizeEmitter emitter(rewriter, call->getLoc(), call->getOperands());
    Operation *allocation =
        allocateOnHeap(arena, emitter, call, call->getNextNode());
    if (!isRequested)
      arenaOps.push_back(allocation);
    return allocation->getResult(0);
  };
  return appendArgument(rewriter, function, getArenaType(arena),
                        attributes.getDictionary(function.getContext()), calls,
                        createOperand);
}

/// Unlike an attribution of a `gpu.launch`, a global in workgroup memory keeps
/// its alignment, and outlining takes it along from a loop too.
Value PlanApplier::createGlobal(FunctionOpInterface function,
                                const Arena &arena,
                                SmallVectorImpl<Operation *> &arenaOps) {
  Location loc = arena.owner->getLoc();
  OpBuilder builder(function.getContext());
  auto global = memref::GlobalOp::create(
      builder, loc, (function.getName() + "_arena").str(),
      builder.getStringAttr("private"), getArenaType(arena),
      /*initial_value=*/builder.getUnitAttr(), /*constant=*/false,
      builder.getI64IntegerAttr(arena.alignment));
  moduleCache->insertSymbol(function->getParentOp(), global,
                            function->getIterator());
  rewriter.setInsertionPointToStart(&arena.owner->getRegion(0).front());
  auto reference = memref::GetGlobalOp::create(rewriter, loc, global.getType(),
                                               global.getSymName());
  global->setAttr(kArenaAttrName, builder.getUnitAttr());
  reference->setAttr(kArenaAttrName, builder.getUnitAttr());
  arenaOps.push_back(global);
  return reference;
}

Value PlanApplier::createArena(FunctionPlan &plan, const Arena &arena,
                               SizeEmitter &emitter, Operation *firstOp,
                               SmallVectorImpl<Operation *> &arenaOps) {
  switch (arena.storage) {
  case ArenaStorage::Argument:
    return addArgument(arena, arenaOps);
  case ArenaStorage::Global:
  case ArenaStorage::Workgroup:
    return createGlobal(plan.function, arena, arenaOps);
  case ArenaStorage::Stack:
    rewriter.setInsertionPointToStart(&plan.function.front());
    arenaOps.push_back(
        BufferBuilder(rewriter, arena.slots[0].op->getLoc(), arena.alignment)
            .allocate(getArenaType(arena), {}, BufferBuilder::Stack)
            .getDefiningOp());
    arenaOps.back()->setAttr(kArenaAttrName, rewriter.getUnitAttr());
    break;
  case ArenaStorage::Heap:
    if (!arena.owner->getRegion(0).hasOneBlock()) {
      arenaOps.push_back(allocateOnHeap(arena, emitter, firstOp, plan.returns));
      break;
    }
    LiveInterval span = getSpan(arena.slots);
    Operation *last = plan.ops[span.last];
    arenaOps.push_back(
        allocateOnHeap(arena, emitter, plan.ops[span.first],
                       last->getNextNode() ? last->getNextNode() : last));
    break;
  }
  return arenaOps.back()->getResult(0);
}

Value PlanApplier::createNestedView(const Slot &slot, Value buffer,
                                    SizeEmitter &emitter) {
  const Arena &nested = *slot.nested;
  Location loc = slot.op->getLoc();
  rewriter.setInsertionPoint(slot.op);
  if (!nested.stride)
    return memref::ViewOp::create(rewriter, loc, getArenaType(nested), buffer,
                                  emitter.emit(slot.offset),
                                  emitDynamicSize(emitter, nested, slot.bytes));

  rewriter.setInsertionPointToStart(&slot.op->getRegion(0).front());
  auto loop = cast<LoopLikeOpInterface>(slot.op);
  auto variables = *loop.getLoopInductionVars();
  auto lowerBounds = *loop.getLoopLowerBounds(), steps = *loop.getLoopSteps();
  auto toValue = [&](OpFoldResult index) {
    return getValueOrCreateConstantIndexOp(rewriter, loc, index);
  };
  ArithBuilder arithmetic(rewriter, loc);
  Value iteration;
  for (auto [index, lower, step, count] :
       llvm::zip_equal(variables, lowerBounds, steps, nested.tripCounts)) {
    if (!isZeroInteger(lower))
      index = arithmetic.sub(index, toValue(lower));
    if (!isOneInteger(step))
      index = arith::DivUIOp::create(rewriter, loc, index, toValue(step));
    iteration = iteration
                    ? arithmetic.add(
                          arithmetic.mul(iteration, emitter.emit(count)), index)
                    : index;
  }
  Value shift = arithmetic.mul(iteration, emitter.emit(nested.stride));
  Value offset = arithmetic.add(shift, emitter.emit(slot.offset));
  return memref::ViewOp::create(rewriter, loc, getArenaType(nested), buffer,
                                offset,
                                emitDynamicSize(emitter, nested, nested.bytes));
}

void PlanApplier::replaceAllocation(Operation *allocation, Operation *view) {
  foldDimUsers(rewriter, allocation);
  view->setDiscardableAttrs(allocation->getDiscardableAttrDictionary());
  view->removeDiscardableAttr(kUnplannedAttrName);
  rewriter.remapHandles(allocation, view);
  rewriter.replaceOp(allocation, view);
}

/// Builds a view of the start of `host` with the type and sizes of
/// `allocation`.
static Operation *createHostView(OpBuilder &builder, Operation *allocation,
                                 Value host) {
  Location loc = allocation->getLoc();
  auto type = cast<MemRefType>(allocation->getResult(0).getType());
  SmallVector<OpFoldResult> sizes =
      getMixedValues(type.getShape(), allocation->getOperands(), builder);
  SmallVector<int64_t> staticStrides = type.getStridesAndOffset().first;
  SmallVector<OpFoldResult> strides(sizes.size());
  for (int64_t dim : llvm::reverse(llvm::seq(type.getRank()))) {
    if (ShapedType::isStatic(staticStrides[dim])) {
      strides[dim] = builder.getIndexAttr(staticStrides[dim]);
      continue;
    }
    Value stride =
        getValueOrCreateConstantIndexOp(builder, loc, strides[dim + 1]);
    Value size = getValueOrCreateConstantIndexOp(builder, loc, sizes[dim + 1]);
    strides[dim] =
        arith::MulIOp::create(builder, loc, stride, size).getResult();
  }
  return memref::ReinterpretCastOp::create(
      builder, loc, type, host, builder.getIndexAttr(0), sizes, strides);
}

void PlanApplier::applyHosts(FunctionPlan &plan, SizeEmitter &emitter) {
  llvm::MapVector<const Host *, ProgramIndex> firstUses;
  for (const Slot &slot : plan.hostedSlots) {
    auto entry = firstUses.try_emplace(slot.host, slot.host->definition).first;
    entry->second = std::min(entry->second, slot.span.first);
  }
  for (auto [host, point] : firstUses) {
    if (point == host->definition)
      continue;
    Operation *allocation = host->buffer.getDefiningOp();
    rewriter.moveOpBefore(allocation, plan.ops[point]);
    rewriter.setInsertionPoint(allocation);
    llvm::append_range(replacedSizes, allocation->getOperands());
    auto sizes = llvm::map_to_vector(
        host->dynamicSizes, [&](SizeExpr size) { return emitter.emit(size); });
    rewriter.modifyOpInPlace(allocation,
                             [&] { allocation->setOperands(sizes); });
  }
  for (const Slot &slot : plan.hostedSlots) {
    report.addPassedRemark(slot.op,
                           "assigned to a result that is not written yet");
    rewriter.setInsertionPoint(slot.op);
    replaceAllocation(slot.op,
                      createHostView(rewriter, slot.op, slot.host->buffer));
  }
}

void PlanApplier::apply(FunctionPlan &plan,
                        SmallVectorImpl<Operation *> &arenaOps) {
  argumentCount = plan.function.getNumArguments();
  Operation *firstOp = &plan.function.front().front();
  // Dynamic sizes and offsets are computed once, on entry.
  SizeEmitter emitter(rewriter, plan.function.getLoc(),
                      plan.function.getArguments());
  rewriter.setInsertionPointToStart(&plan.function.front());
  auto precompute = [&](SizeExpr size) {
    if (size && !size->isConstant())
      emitter.emit(size);
  };
  for (const Slot &slot : plan.hostedSlots)
    if (slot.span.first < slot.host->definition)
      llvm::for_each(slot.host->dynamicSizes, precompute);
  for (const Arena &arena : plan.arenas) {
    if (arena.storage == ArenaStorage::Heap)
      precompute(arena.bytes);
    precompute(arena.stride);
    llvm::for_each(ArrayRef(arena.tripCounts).drop_front(!!arena.stride),
                   precompute);
    for (const Slot &slot : arena.slots) {
      precompute(slot.offset);
      if (slot.nested && !slot.nested->stride)
        precompute(slot.bytes);
    }
  }

  // The ops that delimit the arenas may be among those that are replaced.
  DenseMap<const Arena *, Value> buffers;
  for (const Arena &arena : plan.arenas)
    if (!arena.stride)
      buffers[&arena] = createArena(plan, arena, emitter, firstOp, arenaOps);
  applyHosts(plan, emitter);
  for (const Arena &arena : llvm::reverse(plan.arenas)) {
    Value buffer = buffers.at(&arena);
    for (const Slot &slot : arena.slots) {
      if (slot.nested) {
        Value view = createNestedView(slot, buffer, emitter);
        (slot.nested->stride ? buffers[slot.nested]
                             : callOperands[{slot.op, slot.nested}]) = view;
        continue;
      }
      report.addPassedRemark(
          slot.op, slot.offset->isConstant()
                       ? "assigned to byte " + Twine(slot.offset->constant) +
                             " of the arena"
                       : "assigned to a dynamic offset of the arena");
      rewriter.setInsertionPoint(slot.op);
      replaceAllocation(
          slot.op, memref::ViewOp::create(rewriter, slot.op->getLoc(),
                                          slot.op->getResult(0).getType(),
                                          buffer, emitter.emit(slot.offset),
                                          slot.op->getOperands()));
    }
  }

  DenseSet<unsigned> unplannedComponents;
  for (const Slot &slot : plan.unplannedSlots) {
    if (!slot.component)
      continue;
    unplannedComponents.insert(*slot.component);
    report.addMissedRemark(slot.op, "this buffer is not in the arena: that "
                                    "would raise the peak");
    rewriter.modifyOpInPlace(slot.op, [&] {
      slot.op->setAttr(kUnplannedAttrName, rewriter.getUnitAttr());
    });
  }
  for (auto [dealloc, component] : plan.deallocs)
    if (!unplannedComponents.contains(component))
      deadDeallocs.push_back(dealloc);
}

void planning::applyPlans(
    Rewriter &rewriter, PlanningContext &context,
    ArrayRef<FunctionPlan *> plans,
    DenseMap<Operation *, SmallVector<Operation *, 1>> &arenaOps) {
  PlanApplier applier(rewriter, context);
  for (FunctionPlan *plan : plans)
    applier.apply(*plan, arenaOps[plan->function]);
  applier.eraseDeadOps();
}
