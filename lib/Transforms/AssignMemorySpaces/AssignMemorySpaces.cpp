//===- AssignMemorySpaces.cpp - Private and workgroup buffers -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferLiveIntervals.h"
#include "Analysis/Buffer/SizeBound.h"
#include "Analysis/Device/Mapping.h"
#include "Analysis/Device/ThreadAccesses.h"
#include "Analysis/Semantics/CaptureTracker.h"
#include "Interfaces/Corrections.h"
#include "Transforms/Allocations/AllocationUtils.h"
#include "Transforms/Allocations/Speculation.h"
#include "Transforms/Utils/KernelUtils.h"
#include "hone/Transforms/Devices.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::hone;

/// On a private buffer that was moved out of a mapped loop: no thread reads
/// what another has written.
static constexpr StringLiteral kPerThreadAttrName = "hone.per_thread";

/// The most pairs of accesses that the check of one private buffer compares.
static constexpr size_t kMaxAccessPairs = 1 << 16;

namespace {
struct Assignment {
  Operation *allocation, *kernel;
  bool isPrivate = false;
  Attribute memorySpace = nullptr;
  /// The size of the buffer, or a bound on it.
  int64_t bytes = 0;
  /// Where other values cannot change their type, they get a generic pointer.
  bool needsCast = false;
};

/// The edits of one function.
struct AssignmentPlan {
  SmallVector<Assignment> assignments;
  SetVector<Operation *> deallocs;
  /// The views and forwarded values that move to another memory space.
  SmallVector<std::pair<Value, Attribute>> retypedValues;
};

class AssignmentPlanner {
public:
  AssignmentPlanner(const BufferAnalysis &analysis, AssignmentPlan &plan,
                    Report &report)
      : analysis(analysis), origins(analysis.origins),
        intervals(origins, analysis.uses, /*extendToDealloc=*/false),
        plan(plan), report(report) {}

  LogicalResult addKernel(Operation *kernel);
  LogicalResult finish();

private:
  LogicalResult addAllocation(Operation *allocation, ThreadAccesses &accesses);
  SmallVector<ThreadAccess *> collectAccesses(BaseId base,
                                              ThreadAccesses &accesses);
  LogicalResult reject(Operation *allocation, const Twine &cause) {
    return report.emitSilenceableError(
        allocation, "cannot move this buffer of a kernel to private or "
                    "workgroup memory: " +
                        cause);
  }

  const BufferAnalysis &analysis;
  const BufferOrigins &origins;
  BufferLiveIntervals intervals;
  AssignmentPlan &plan;
  Report &report;
};
} // namespace

/// The accesses of the buffer of `base`, also through the values that it flows
/// into.
SmallVector<ThreadAccess *>
AssignmentPlanner::collectAccesses(BaseId base, ThreadAccesses &accesses) {
  SetVector<unsigned> bases;
  SetVector<Operation *> users;
  bases.insert(base);
  for (size_t next = 0; next < bases.size(); ++next) {
    for (BufferOrigins::Output output : origins[bases[next]].outputs)
      bases.insert(output.base);
    for (BufferUses::Use use : analysis.uses[bases[next]])
      users.insert(use.op);
  }
  SmallVector<ThreadAccess *> found;
  for (Operation *user : users)
    accesses.collect(user, found);
  llvm::erase_if(found, [&](ThreadAccess *access) {
    return access->memref &&
           !accesses.memory.mayOverlap(access->memref, origins[base].value);
  });
  return found;
}

/// Whether the threads that run `allocation` together need one buffer.
static bool isShared(Operation *allocation, ArrayRef<ThreadAccess *> found,
                     ThreadAccesses &accesses) {
  scf::ForallOp loop = getEnclosingMappedLoop(allocation);
  if (!accesses.memory.usesMappedLoops() ||
      (loop && getMappingLevel(loop) == MappingLevel::Thread))
    return false;
  bool isUsedByThreads = false;
  for (ThreadAccess *access : found) {
    if (getEnclosingMappedLoop(access->op) != loop ||
        // A collective op, such as the store of a matrix fragment, needs it
        // too.
        isConvergent(access->op))
      isUsedByThreads = true;
    else if (access->isWrite &&
             accesses.uniformity.isThreadSpecific(access->op))
      return false;
    else
      isUsedByThreads |= access->isWrite && isDistributable(access->op);
  }
  return isUsedByThreads;
}

/// A write in a mapped loop to the private buffer of `allocation` whose element
/// another thread may expect; else null.
static Operation *findSharedWrite(Operation *allocation,
                                  ArrayRef<ThreadAccess *> found,
                                  ThreadAccesses &accesses) {
  scf::ForallOp loop = getEnclosingMappedLoop(allocation);
  unsigned depth = accesses.uniformity.getDepth(allocation->getParentRegion());
  size_t pairCount = 0;
  for (ThreadAccess *write : found) {
    if (!write->isWrite || getEnclosingMappedLoop(write->op) == loop)
      continue;
    // The iterations of a loop that runs once are independent of each other.
    scf::ForallOp writeLoop = getEnclosingMappedLoop(write->op);
    bool runsOnce = executesAtMostOnce(writeLoop, allocation->getResult(0));
    for (ThreadAccess *other : found) {
      scf::ForallOp otherLoop = getEnclosingMappedLoop(other->op);
      // Each thread repeats a write outside the loops, which may be
      // read-modify.
      bool isInitialization =
          otherLoop == loop && other->isWrite &&
          llvm::none_of(getMemoryAccesses(other->op), [&](MemoryAccess access) {
            return access.kind == MemoryAccess::Read &&
                   access.value == other->memref;
          });
      if (++pairCount > kMaxAccessPairs ||
          (!isInitialization && !(runsOnce && otherLoop == writeLoop) &&
           accesses.mayConflict(*write, *other, depth)))
        return write->op;
    }
  }
  return nullptr;
}

LogicalResult AssignmentPlanner::addAllocation(Operation *allocation,
                                               ThreadAccesses &accesses) {
  Value buffer = allocation->getResult(0);
  std::optional<BaseId> base = origins.findBaseBuffer(buffer);
  if (!base || allocation->hasAttr(kPerThreadAttrName))
    return success();
  auto type = cast<MemRefType>(buffer.getType());
  Assignment assignment{allocation, accesses.memory.getKernel(),
                        isInPrivateMemory(buffer), type.getMemorySpace()};
  if (type.getMemorySpace() && !assignment.isPrivate &&
      !isInWorkgroupMemory(buffer))
    return reject(allocation, "the schedule chose another memory space");
  if (StringRef cause = describeEffects(analysis.uses.getEffects(*base));
      !cause.empty())
    return reject(allocation, cause);
  if (!type.getLayout().isIdentity())
    return reject(allocation, "its layout is not the identity");
  std::optional<SizeBound> bound =
      computeSizeBound(allocation, [](Value) { return false; });
  if (!bound)
    return reject(allocation, "its size has no constant upper bound");
  assignment.bytes = bound->bytes;

  SmallVector<ThreadAccess *> found = collectAccesses(*base, accesses);
  if (!type.getMemorySpace()) {
    assignment.isPrivate = !isShared(allocation, found, accesses);
    assignment.memorySpace = gpu::AddressSpaceAttr::get(
        type.getContext(), assignment.isPrivate ? gpu::AddressSpace::Private
                                                : gpu::AddressSpace::Workgroup);
  }
  if (assignment.isPrivate)
    if (Operation *write = findSharedWrite(allocation, found, accesses))
      return report.emitSilenceableError(
          write, "this op writes private memory that another thread may read");
  // A buffer in a loop gets one address for all iterations.
  if (!origins[*base].outputs.empty() &&
      intervals.isLiveAcrossIterations(*base))
    return reject(allocation, "it is still needed when its op runs again; "
                              "update the iter_arg in place, or run "
                              "transform.hone.swap_loop_buffers first");
  // `planMemory` gives each iteration of a mapped loop its own workgroup
  // memory.
  bool isInPlace =
      !assignment.isPrivate ||
      (isa<memref::AllocaOp>(allocation) && type.hasStaticShape() &&
       allocation->getBlock() == &assignment.kernel->getRegion(0).front());
  if (!isInPlace || !type.getMemorySpace())
    plan.assignments.push_back(assignment);
  return success();
}

LogicalResult AssignmentPlanner::addKernel(Operation *kernel) {
  ThreadAccesses accesses(kernel);
  TransitiveEffects &effects = analysis.calls.getTransitiveEffects();
  LogicalResult result = success();
  walkScope(kernel, [&](Operation *op) {
    if (failed(result))
      return;
    if (isa<memref::AllocOp, memref::AllocaOp>(op))
      result = addAllocation(op, accesses);
    else if (!op->getNumRegions() && effects.mayAllocateOnHeap(op))
      result = report.emitSilenceableError(
          op, isa<CallOpInterface>(op)
                  ? "this call in a kernel allocates on the heap; inline it"
                  : "this op in a kernel allocates on the heap, and is no "
                    "'memref.alloc'");
  });
  return result;
}

/// Whether the owner of `use` accepts a buffer in any memory space.
static bool acceptsAnyMemorySpace(OpOperand &use,
                                  const BufferOrigins &origins) {
  Operation *op = use.getOwner();
  if (origins.isForwarded(use) || isPlainAccess(use))
    return true;
  if (isa<CallOpInterface>(op) || isOpaque(op) || isConvergent(op) ||
      op->getNumRegions() || op->hasTrait<OpTrait::IsTerminator>())
    return false;
  // Buffer results must be those that get the new type too.
  return llvm::all_of(op->getResults(),
                      [&](Value result) {
                        return isBuffer(result)
                                   ? getViewSource(result) == &use ||
                                         isa<SelectLikeOpInterface>(op)
                                   : isPointerFreeType(result.getType());
                      }) &&
         (op->getNumResults() || !getMemoryAccesses(op).empty()) &&
         !isa<memref::DistinctObjectsOp>(op) &&
         llvm::none_of(op->getOperandTypes(), [&](Type type) {
           auto table = dyn_cast<BaseMemRefType>(type);
           return table && table.getElementType() == use.get().getType();
         });
}

LogicalResult AssignmentPlanner::finish() {
  BitVector chosen(origins.size());
  DenseMap<BaseId, Attribute> newSpaces;
  auto getBase = [&](const Assignment &assignment) {
    return *origins.findBaseBuffer(assignment.allocation->getResult(0));
  };
  for (const Assignment &assignment : plan.assignments) {
    chosen.set(getBase(assignment));
    newSpaces[getBase(assignment)] = assignment.memorySpace;
  }
  // Workgroup memory needs no dealloc, so those that are in place lose theirs
  // too if they share one with a buffer that moves.
  DenseSet<ComponentId> moving;
  for (BaseId base : chosen.set_bits())
    moving.insert(origins[base].component);
  for (BaseId base : llvm::seq(origins.size()))
    if (moving.contains(origins[base].component) &&
        origins[base].kind == BufferOrigins::Heap &&
        isInWorkgroupMemory(origins[base].value))
      chosen.set(base);
  LogicalResult result = success();
  collectDeallocs(
      analysis, chosen,
      [&](BaseId base, StringRef cause) {
        if (succeeded(result))
          result = reject(origins[base].value.getDefiningOp(), cause);
      },
      plan.deallocs);
  if (failed(result))
    return failure();

  // A component changes its types if all its origins go to one space; else
  // null.
  DenseMap<ComponentId, Attribute> componentSpaces;
  for (BaseId base : llvm::seq(origins.size())) {
    const BufferOrigins::BaseBuffer &buffer = origins[base];
    if (!moving.contains(buffer.component))
      continue;
    bool isFixed = llvm::any_of(buffer.members, [&](Value member) {
      return cast<BaseMemRefType>(member.getType()).getMemorySpace() ||
             llvm::any_of(member.getUses(), [&](OpOperand &use) {
               return !acceptsAnyMemorySpace(use, origins);
             });
    });
    if (!isFixed && !buffer.ownOrigins)
      continue;
    Attribute space = isFixed ? nullptr : newSpaces.lookup(base);
    if (auto [entry, isNew] =
            componentSpaces.try_emplace(buffer.component, space);
        entry->second != space)
      entry->second = nullptr;
  }
  for (BaseId base : llvm::seq(origins.size()))
    if (Attribute space = componentSpaces.lookup(origins[base].component))
      for (Value member : origins[base].members)
        plan.retypedValues.emplace_back(member, space);
  for (Assignment &assignment : plan.assignments)
    assignment.needsCast =
        !componentSpaces.lookup(origins[getBase(assignment)].component);
  return success();
}

static BaseMemRefType getTypeInSpace(Type type, Attribute memorySpace) {
  if (auto ranked = dyn_cast<MemRefType>(type))
    return MemRefType::Builder(ranked).setMemorySpace(memorySpace);
  return UnrankedMemRefType::get(cast<ShapedType>(type).getElementType(),
                                 memorySpace);
}

static void applyAssignment(Rewriter &rewriter, const Assignment &assignment,
                            Report &report) {
  Operation *allocation = assignment.allocation;
  Location loc = allocation->getLoc();
  Type oldType = allocation->getResult(0).getType();
  auto type = cast<MemRefType>(getTypeInSpace(oldType, assignment.memorySpace));

  // LLVM keeps only the allocas of the entry block in registers.
  if (assignment.isPrivate)
    rewriter.setInsertionPointToStart(&assignment.kernel->getRegion(0).front());
  else
    rewriter.setInsertionPoint(allocation);
  bool isView = assignment.isPrivate && !type.hasStaticShape();
  BufferBuilder builder(rewriter, loc,
                        isView || allocation->getAttr("alignment")
                            ? getAlignment(allocation)
                            : 0);
  Value buffer =
      isView
          ? builder.allocateFlat(rewriter.getIndexAttr(assignment.bytes),
                                 rewriter.getI8Type(), assignment.memorySpace,
                                 BufferBuilder::Stack)
          : builder.allocate(type, allocation->getOperands(),
                             assignment.isPrivate ? BufferBuilder::Stack
                                                  : BufferBuilder::Workgroup);
  Operation *created = buffer.getDefiningOp();
  created->setDiscardableAttrs(allocation->getDiscardableAttrDictionary());
  if (assignment.isPrivate && getEnclosingMappedLoop(allocation))
    created->setAttr(kPerThreadAttrName, rewriter.getUnitAttr());
  report.addPassedRemark(created, assignment.isPrivate
                                      ? "moved to private memory"
                                      : "moved to workgroup memory");

  foldDimUsers(rewriter, allocation);
  rewriter.setInsertionPoint(allocation);
  if (isView)
    buffer =
        memref::ViewOp::create(rewriter, loc, type, buffer,
                               arith::ConstantIndexOp::create(rewriter, loc, 0),
                               allocation->getOperands());
  if (assignment.needsCast && oldType != type)
    buffer = memref::MemorySpaceCastOp::create(rewriter, loc, oldType, buffer);
  rewriter.remapHandles(allocation, created);
  rewriter.replaceOp(allocation, buffer);
}

LogicalResult hone::assignMemorySpaces(Rewriter &rewriter,
                                       const Targets &targets, Report &report) {
  FailureOr<SmallVector<Operation *>> kernels = findKernels(targets, report);
  if (failed(kernels))
    return failure();
  llvm::MapVector<Operation *, SmallVector<Operation *>> kernelsByScope;
  for (Operation *kernel : *kernels)
    kernelsByScope[getScope(kernel)].push_back(kernel);
  SmallVector<AssignmentPlan, 0> plans;
  LogicalResult result = success();
  BufferFunctionSummaries::analyze(
      llvm::to_vector(llvm::make_first_range(kernelsByScope)),
      [&](BufferAnalysis &analysis) {
        AssignmentPlanner planner(analysis, plans.emplace_back(), report);
        for (Operation *kernel : kernelsByScope[analysis.origins.getScope()])
          if (succeeded(result))
            result = planner.addKernel(kernel);
        if (succeeded(result))
          result = planner.finish();
        return false;
      });
  if (failed(result))
    return failure();

  for (AssignmentPlan &plan : plans) {
    for (auto [value, space] : plan.retypedValues)
      rewriter.modifyOpInPlace(bufferization::getOwnerOfValue(value), [&] {
        value.setType(getTypeInSpace(value.getType(), space));
      });
    for (const Assignment &assignment : plan.assignments)
      applyAssignment(rewriter, assignment, report);
    eraseDeallocs(rewriter, plan.deallocs.getArrayRef());
  }
  return success();
}
