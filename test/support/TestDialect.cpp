//===- TestDialect.cpp - Ops that Hone knows by interface -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TestSupport.h"
#include "hone/Interfaces/CarriedValuesOpInterface.h"
#include "hone/Interfaces/OpSemanticsInterface.h"
#include "mlir/Dialect/Bufferization/IR/AllocationOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

using namespace mlir;
using bufferization::AnalysisState;

namespace {
/// A loop whose operands, arguments, yielded values and results correspond.
template <typename OpTy, template <typename> class... Traits>
struct LoopOp : Op<OpTy, OpTrait::OneRegion, OpTrait::HasRecursiveMemoryEffects,
                   LoopLikeOpInterface::Trait, Traits...> {
  using LoopOp::Op::Op;
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
  SmallVector<Region *> getLoopRegions() { return {&this->getRegion()}; }
};

struct OpaqueRepeatOp : LoopOp<OpaqueRepeatOp> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OpaqueRepeatOp)
  using LoopOp::LoopOp;
  static StringRef getOperationName() { return "hone_test.opaque_repeat"; }
};

struct RepeatOp : LoopOp<RepeatOp, hone::CarriedValuesOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RepeatOp)
  using LoopOp::LoopOp;
  static StringRef getOperationName() { return "hone_test.repeat"; }

  void forEachCarriedValue(hone::CarriedValueCallback callback) {
    Block &body = getRegion().front();
    for (auto [argument, result, init, yielded] :
         llvm::zip_equal(body.getArguments(), (*this)->getResults(),
                         (*this)->getOpOperands(), body.back().getOpOperands()))
      callback({hone::CarriedValue::Forwarded,
                {argument, result},
                {&init, &yielded},
                /*combiners=*/{}});
  }
};

struct YieldOp : Op<YieldOp, OpTrait::IsTerminator> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(YieldOp)
  using Op::Op;
  static StringRef getOperationName() { return "hone_test.yield"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

/// Its bufferization model reports success, and does nothing.
struct StubbornOp
    : Op<StubbornOp, bufferization::BufferizableOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StubbornOp)
  using Op::Op;
  static StringRef getOperationName() { return "hone_test.stubborn"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  LogicalResult bufferize(RewriterBase &,
                          const bufferization::BufferizationOptions &,
                          bufferization::BufferizationState &) {
    return success();
  }
};

/// An op without attributes.
template <typename OpTy, template <typename> class... Traits>
struct PlainOp : Op<OpTy, Traits...> {
  using PlainOp::Op::Op;
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

/// Runs its region as often as its first operand says. The others are inits.
struct TimesOp
    : PlainOp<TimesOp, OpTrait::OneRegion, OpTrait::HasRecursiveMemoryEffects,
              LoopLikeOpInterface::Trait, RegionBranchOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TimesOp)
  using PlainOp::PlainOp;
  static StringRef getOperationName() { return "hone_test.times"; }

  SmallVector<Region *> getLoopRegions() { return {&getRegion()}; }
  MutableArrayRef<OpOperand> getInitsMutable() {
    return (*this)->getOpOperands().drop_front();
  }
  Block::BlockArgListType getRegionIterArgs() {
    return getRegion().getArguments();
  }
  std::optional<MutableArrayRef<OpOperand>> getYieldedValuesMutable() {
    return getRegion().front().back().getOpOperands();
  }
  std::optional<ResultRange> getLoopResults() { return (*this)->getResults(); }
  OperandRange getEntrySuccessorOperands(RegionSuccessor) {
    return (*this)->getOperands().drop_front();
  }
  using RegionBranchOpInterface::Trait<TimesOp>::getSuccessorRegions;
  void getSuccessorRegions(RegionBranchPoint,
                           SmallVectorImpl<RegionSuccessor> &successors) {
    successors.emplace_back(&getRegion(), getRegion().getArguments());
    successors.emplace_back(getOperation(), (*this)->getResults());
  }
};

struct ContinueOp
    : PlainOp<ContinueOp, OpTrait::IsTerminator, OpTrait::ZeroResults,
              OpTrait::ZeroSuccessors, MemoryEffectOpInterface::Trait,
              RegionBranchTerminatorOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ContinueOp)
  using PlainOp::PlainOp;
  static StringRef getOperationName() { return "hone_test.continue"; }
  void getEffects(Effects &) {}
  MutableOperandRange getMutableSuccessorOperands(RegionSuccessor) {
    return MutableOperandRange(getOperation());
  }
};

/// A slice of a tensor of rank 1, from the offset in its second operand.
struct WindowOp
    : PlainOp<WindowOp, OpTrait::OneResult, MemoryEffectOpInterface::Trait,
              bufferization::BufferizableOpInterface::Trait,
              SubsetOpInterface::Trait, SubsetExtractionOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(WindowOp)
  using PlainOp::PlainOp;
  static StringRef getOperationName() { return "hone_test.window"; }
  void getEffects(Effects &) {}

  OpOperand &getSourceOperand() { return (*this)->getOpOperand(0); }
  FailureOr<HyperrectangularSlice> getAccessedHyperrectangularSlice() {
    int64_t size = cast<ShapedType>((*this)->getResultTypes()[0]).getDimSize(0);
    return HyperrectangularSlice(
        OpFoldResult((*this)->getOperand(1)),
        OpFoldResult(Builder(getContext()).getIndexAttr(size)));
  }

  bool bufferizesToMemoryRead(OpOperand &, const AnalysisState &) {
    return false;
  }
  bool bufferizesToMemoryWrite(OpOperand &, const AnalysisState &) {
    return false;
  }
  bufferization::AliasingValueList getAliasingValues(OpOperand &,
                                                     const AnalysisState &) {
    return {{(*this)->getResult(0), bufferization::BufferRelation::Unknown}};
  }
  LogicalResult bufferize(RewriterBase &rewriter,
                          const bufferization::BufferizationOptions &options,
                          bufferization::BufferizationState &state) {
    FailureOr<Value> source = bufferization::getBuffer(
        rewriter, (*this)->getOperand(0), options, state);
    if (failed(source))
      return failure();
    HyperrectangularSlice slice = *getAccessedHyperrectangularSlice();
    bufferization::replaceOpWithNewBufferizedOp<memref::SubViewOp>(
        rewriter, *this, *source, slice.getMixedOffsets(),
        slice.getMixedSizes(), slice.getMixedStrides());
    return success();
  }
};

struct ReleaseOp : PlainOp<ReleaseOp, MemoryEffectOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReleaseOp)
  using PlainOp::PlainOp;
  static StringRef getOperationName() { return "hone_test.release"; }
  void getEffects(Effects &effects) {
    effects.emplace_back(MemoryEffects::Free::get(), &(*this)->getOpOperand(0));
  }
};

struct AcquireOp : PlainOp<AcquireOp, MemoryEffectOpInterface::Trait,
                           bufferization::AllocationOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AcquireOp)
  using PlainOp::PlainOp;
  static StringRef getOperationName() { return "hone_test.acquire"; }
  void getEffects(Effects &effects) {
    effects.emplace_back(MemoryEffects::Allocate::get(),
                         (*this)->getOpResult(0));
  }
  static std::optional<Operation *> buildDealloc(OpBuilder &builder,
                                                 Value buffer) {
    return builder.create(buffer.getLoc(),
                          builder.getStringAttr(ReleaseOp::getOperationName()),
                          buffer);
  }
};

/// Reads its operand until the next `FenceOp`.
struct SendOp : PlainOp<SendOp> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(SendOp)
  using PlainOp::PlainOp;
  static StringRef getOperationName() { return "hone_test.send"; }
};

struct FenceOp : PlainOp<FenceOp> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FenceOp)
  using PlainOp::PlainOp;
  static StringRef getOperationName() { return "hone_test.fence"; }
};

struct TestSemantics : hone::OpSemanticsInterface {
  using OpSemanticsInterface::OpSemanticsInterface;
  hone::OpProperty getProperties(Operation *op) const override {
    using enum hone::OpProperty;
    return isa<TimesOp>(op)   ? SequentialLoop
           : isa<SendOp>(op)  ? Asynchronous | NoCapture
           : isa<FenceOp>(op) ? Waits
                              : None;
  }
  Operation *findMatchingWait(Operation *op) const override {
    while (op && !isa<FenceOp>(op))
      op = op->getNextNode();
    return op;
  }
};

struct TestDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TestDialect)
  explicit TestDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<TestDialect>()) {
    addOperations<AcquireOp, ContinueOp, FenceOp, OpaqueRepeatOp, ReleaseOp,
                  RepeatOp, SendOp, StubbornOp, TimesOp, WindowOp, YieldOp>();
    addInterfaces<TestSemantics>();
  }
  static StringRef getDialectNamespace() { return "hone_test"; }
};
} // namespace

void hone::test::registerTestDialect(DialectRegistry &registry) {
  registry.insert<TestDialect>();
}
