//===- LiveBytes.cpp - Heap bytes at each program point -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/LiveBytes.h"
#include "Analysis/Buffer/SizeBound.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::hone;

static std::optional<int64_t>
getMaxBytes(Value buffer, const BufferFunctionSummaries &calls) {
  int64_t bytes = getAllocationSize(buffer, calls);
  if (bytes != BufferFunctionSummary::Result::kUnknownSize)
    return bytes;
  if (auto allocation = buffer.getDefiningOp<memref::AllocOp>())
    if (auto bound = computeSizeBound(allocation, [](Value) { return false; }))
      return bound->bytes;
  return std::nullopt;
}

SmallVector<HeapBuffer, 0>
hone::getHeapBuffers(const BufferAnalysis &analysis,
                     const BufferLiveIntervals &intervals) {
  SmallVector<HeapBuffer, 0> buffers;
  for (BaseId base : llvm::seq(analysis.origins.size())) {
    Value buffer = analysis.origins[base].value;
    if (buffer.getDefiningOp() &&
        (analysis.origins[base].ownOrigins & BufferOrigins::Heap))
      buffers.push_back({buffer, intervals.getInterval(base),
                         getMaxBytes(buffer, analysis.calls)});
  }
  return buffers;
}

void LiveBytes::add(LiveInterval interval, int64_t bytes) {
  unsigned first = std::max(interval.first, range.first),
           last = std::min(interval.last, range.last);
  if (first > last)
    return;
  changes[first - range.first] += bytes;
  changes[last - range.first + 1] -= bytes;
}

SmallVector<int64_t, 0> LiveBytes::computeSums() const {
  SmallVector<int64_t, 0> sums;
  uint64_t sum = 0;
  for (uint64_t change : ArrayRef(changes).drop_back())
    sums.push_back(std::min<uint64_t>(sum += change, INT64_MAX));
  return sums;
}
