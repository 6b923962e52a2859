//===- SizeBound.cpp - The most bytes of an allocation --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Buffer/SizeBound.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "Support/IndexBounds.h"

using namespace mlir;
using namespace mlir::hone;

std::optional<SizeBound>
hone::computeSizeBound(Operation *allocation,
                       function_ref<bool(Value)> isKnown) {
  auto type = cast<MemRefType>(allocation->getResult(0).getType());
  if (!type.getLayout().isIdentity())
    return std::nullopt;
  SmallVector<int64_t> shape(type.getShape());
  SmallVector<Value, 2> known;
  auto sizes = allocation->operand_begin();
  for (int64_t &extent : shape) {
    if (ShapedType::isStatic(extent))
      continue;
    Value size = *sizes++;
    if (isKnown(size)) {
      known.push_back(size);
      extent = 1;
    } else if (std::optional<int64_t> bound = getUpperBound(size)) {
      extent = std::max<int64_t>(*bound, 0);
    }
  }
  std::optional<int64_t> bytes = getSizeInBytes(type.clone(shape), allocation);
  return bytes ? std::optional(SizeBound{*bytes, known}) : std::nullopt;
}
