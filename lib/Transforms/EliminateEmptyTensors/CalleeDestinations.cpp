//===- CalleeDestinations.cpp - Destinations for private functions --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/ControlFlow/RegionSemantics.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Analysis/Tensor/MemRefTypes.h"
#include "Transforms/EliminateEmptyTensors/ProducerChain.h"
#include "Transforms/Utils/OpRebuildUtils.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::hone;
using namespace mlir::hone::empty_elimination;

static constexpr int kNoDestination = -1, kCannotAdd = -2;

/// Bounds the nested calls that one chain is followed through.
static constexpr unsigned kMaxCallDepth = 16;

static func::ReturnOp getReturn(func::FuncOp function) {
  return cast<func::ReturnOp>(function.front().getTerminator());
}

/// The callee, if it is private and returns a ranked tensor from its one block.
func::FuncOp CalleeDestinations::getCallee(OpResult result) {
  auto call = dyn_cast<func::CallOp>(result.getOwner());
  if (!call || !isa<RankedTensorType>(result.getType()))
    return nullptr;
  auto callee = moduleCache->symbolTables.lookupNearestSymbolFrom<func::FuncOp>(
      call, call.getCalleeAttr());
  if (!callee || isExternallyCallable(callee) ||
      !callee.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(callee.front().getTerminator()) ||
      callee->isAncestor(call))
    return nullptr;
  return callee;
}

OpOperand *CalleeDestinations::getDestination(OpResult result) {
  func::FuncOp callee = getCallee(result);
  if (!callee)
    return nullptr;
  std::pair<Operation *, unsigned> key(callee, result.getResultNumber());
  if (destinations.try_emplace(key, kNoDestination).second) {
    Value value = getReturn(callee).getOperand(result.getResultNumber());
    while (Operation *op = value.getDefiningOp()) {
      // A reshape may change dynamic sizes.
      OpOperand *next =
          isReshape(op) && cast<ShapedType>(result.getType()).hasStaticShape()
              ? &op->getOpOperand(0)
              : state.getDestination(value);
      if (!next && isa<func::CallOp>(op) && callDepth < kMaxCallDepth) {
        llvm::SaveAndRestore depth(callDepth, callDepth + 1);
        next = getDestination(cast<OpResult>(value));
      }
      if (!next)
        break;
      value = next->get();
    }
    if (auto argument = dyn_cast<BlockArgument>(value);
        argument && value.getType() == result.getType())
      destinations[key] = argument.getArgNumber();
  }
  int position = destinations.lookup(key);
  return position < 0 ? nullptr : &result.getOwner()->getOpOperand(position);
}

/// The chain of a result, if it starts at `tensor.empty` ops. The layout is the
/// callers'.
std::optional<ProducerChain> CalleeDestinations::getChain(func::FuncOp callee,
                                                          unsigned position) {
  OpOperand &returned = getReturn(callee)->getOpOperand(position);
  ProducerChain chain(
      state, returned, &callee.front(),
      cast<MemRefType>(getDynamicType(returned.get().getType())),
      {.callees = this, .addsDestinations = false});
  if (chain.getStarts().empty() ||
      chain.checkUnforwardedYields(chain.getStarts().back()))
    return std::nullopt;
  SmallVector<Value> sizes;
  for (const ProducerChain::ReplaceableInit &head :
       chain.getHeads(chain.getStarts().back())) {
    chain.collectSizes(head, sizes);
    if (!head.init || !sizes.empty())
      return std::nullopt;
  }
  return chain;
}

bool CalleeDestinations::canAddDestination(OpResult result) {
  func::FuncOp callee = getCallee(result);
  if (!callee ||
      destinations.lookup({callee, result.getResultNumber()}) != kNoDestination)
    return false;
  ArrayRef<Operation *> calls =
      callSites.getCalls(callee).value_or(ArrayRef<Operation *>());
  if (!calls.empty() && state.targets.contains(callee) &&
      llvm::all_of(calls,
                   [&](Operation *user) {
                     return isa<func::CallOp>(user) &&
                            state.targets.contains(user);
                   }) &&
      getChain(callee, result.getResultNumber()) &&
      // A guard may be what keeps a dynamic size small.
      (cast<ShapedType>(result.getType()).hasStaticShape() ||
       (!effects.mayNotReturn(callee) &&
        sizes.areKnown(callee, result.getResultNumber()))))
    return true;
  destinations[{callee, result.getResultNumber()}] = kCannotAdd;
  return false;
}

OpOperand *CalleeDestinations::addDestination(OpResult result) {
  if (OpOperand *existing = getDestination(result))
    return existing;
  func::FuncOp callee = getCallee(result);
  unsigned position = callee.getNumArguments();
  ProducerChain chain = *getChain(callee, result.getResultNumber());
  Rewriter &rewriter = state.rewriter;
  appendArgument(rewriter, callee, result.getType(), nullptr,
                 *callSites.getCalls(callee), [&](Operation *call) -> Value {
                   return tensor::EmptyOp::create(
                       rewriter, call->getLoc(), result.getType(),
                       sizes.build(rewriter, callee, result.getResultNumber(),
                                   call->getOperands()));
                 });
  rewriter.setInsertionPointToStart(&callee.front());
  chain.copyYieldsToDestination(chain.getStarts().back(),
                                callee.getArgument(position));
  for (const ProducerChain::ReplaceableInit &head :
       chain.getHeads(chain.getStarts().back()))
    state.replaceUse(*head.init,
                     chain.buildView(head, callee.getArgument(position)));
  for (Value value : chain.getValues(chain.getStarts().back()))
    state.ownedBuffers.erase(value);

  state.report.addPassedRemark(
      callee, "takes the destination of its result as an argument");
  destinations[{callee, result.getResultNumber()}] = position;
  return &result.getOwner()->getOpOperand(position);
}

void CalleeDestinations::addDestinationsOfRepeatedCalls() {
  // By callee, one of its calls. A callee comes after the caller that repeats
  // it.
  llvm::MapVector<Operation *, func::CallOp> repeated;
  auto addCalls = [&](Operation *root) {
    root->walk([&](func::CallOp call) {
      if (FunctionOpInterface callee = effects.resolveCallee(call))
        repeated.insert({callee, call});
    });
  };
  // Only a symbol table holds both a callee and its calls.
  for (Operation *root : state.targets.getRoots())
    if (root->hasTrait<OpTrait::SymbolTable>())
      root->walk<WalkOrder::PreOrder>([&](Operation *op) {
        if (!isa<LoopLikeOpInterface>(op))
          return WalkResult::advance();
        addCalls(op);
        return WalkResult::skip();
      });
  for (size_t next = 0; next < repeated.size(); ++next)
    addCalls(repeated.begin()[next].first);
  for (func::CallOp call : llvm::reverse(llvm::make_second_range(repeated)))
    for (OpResult result : call->getResults())
      if (isTensor(result) && !getDestination(result) &&
          canAddDestination(result))
        addDestination(result);
}
