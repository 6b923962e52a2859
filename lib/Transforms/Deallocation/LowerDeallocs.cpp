//===- LowerDeallocs.cpp - Lowering dealloc and clone ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/BufferOrigins.h"
#include "Transforms/Deallocation/AddressList.h"
#include "Transforms/Deallocation/DeallocUtils.h"
#include "Transforms/Utils/BufferBuilder.h"
#include "hone/Transforms/Deallocation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::hone;
using bufferization::CloneOp;
using bufferization::DeallocOp;

static void lowerDealloc(Rewriter &rewriter, DeallocOp op, Report &report) {
  Location loc = op.getLoc();
  size_t numEntries = op.getMemrefs().size();
  size_t numBuffers = numEntries + op.getRetained().size();

  rewriter.setInsertionPoint(op);
  FlagBuilder logic(rewriter, loc);
  auto getAddresses = [&](ValueRange buffers) {
    return llvm::map_to_vector(buffers, [&](Value buffer) {
      if (numBuffers == 1 || numEntries == 0)
        return Value();
      // A `memref.view` has another aligned pointer than its allocation.
      Value address = memref::ExtractAlignedPointerAsIndexOp::create(
          rewriter, loc, skipViews(buffer));
      report.addMissedRemark(
          address.getDefiningOp(),
          "whether the buffers of a 'bufferization.dealloc' "
          "alias is known only at run time",
          "apply simplify_deallocs to the whole function first");
      return address;
    });
  };
  SmallVector<Value> addresses = getAddresses(op.getMemrefs());
  SmallVector<Value> retainedAddresses = getAddresses(op.getRetained());
  SmallVector<Value> conditions(op.getConditions());
  SmallVector<Operation *> deallocs;
  AddressList entries =
      createDeallocsByAddress(rewriter, loc, op.getMemrefs(), addresses,
                              conditions, retainedAddresses, deallocs);
  for (auto [result, address] : llvm::zip(op.getResults(), retainedAddresses))
    if (!result.use_empty())
      rewriter.replaceValue(
          result, logic.materialize(entries.contains(address, numEntries)));
  rewriter.eraseOp(op);
}

static LogicalResult lowerClone(Rewriter &rewriter, CloneOp op,
                                Report &report) {
  if (!canAllocate(op.getType()))
    return failure();
  rewriter.setInsertionPoint(op);
  Value copy = createCopy(rewriter, op.getLoc(), op.getInput(), op.getType());
  addCopyRemark(copy, report, [](Remark &remark) {
    remark.message = "'bufferization.clone' asks for a copy";
  });
  skipViews(copy).getDefiningOp()->setDiscardableAttrs(
      op->getDiscardableAttrDictionary());
  rewriter.replaceOp(op, copy);
  return success();
}

LogicalResult hone::lowerDeallocs(Rewriter &rewriter, const Targets &targets,
                                  Report &report,
                                  SmallVectorImpl<Operation *> &remainingOps) {
  SmallVector<Operation *> ops;
  targets.walk([&](Operation *op) {
    if (isa<DeallocOp, CloneOp>(op))
      ops.push_back(op);
  });

  for (Operation *&op : ops) {
    auto clone = dyn_cast<CloneOp>(op);
    if (!clone)
      continue;
    op = nullptr;
    if (succeeded(lowerClone(rewriter, clone, report)))
      continue;
    remainingOps.push_back(clone);
    report.addMissedRemark(clone,
                           "no 'memref.alloc' has the type of this clone",
                           "give the buffer a strided layout");
  }
  for (Operation *op : ops)
    if (op)
      lowerDealloc(rewriter, cast<DeallocOp>(op), report);
  return success();
}
