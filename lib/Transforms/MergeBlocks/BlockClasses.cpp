//===- BlockClasses.cpp - Blocks that look alike --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/MergeBlocks/BlockClasses.h"
#include "Support/BranchUtils.h"
#include "llvm/Support/Allocator.h"

using namespace mlir;
using namespace mlir::hone;

BlockClasses::BlockClasses(Region &region, const MergeLegality &legality,
                           bool exactOnly) {
  BlockSet reachable = getReachableBlocks(region);
  blocks.reserve(reachable.size());
  numbers.reserve(reachable.size());
  for (Block &block : region) {
    if (!reachable.contains(&block))
      continue;
    numbers[&block] = size();
    blocks.emplace_back().block = &block;
  }

  // Only a block whose own ops match those of another is looked into, so that
  // deep nests are not read again at each level. The entry block stays alone.
  SmallVector<unsigned> opNameHashes;
  DenseMap<uint64_t, unsigned> blockCountByHash;
  for (const Contents &contents : blocks) {
    llvm::hash_code hash(0);
    for (Operation &op : *contents.block)
      hash = llvm::hash_combine(hash, op.getName());
    opNameHashes.push_back(hash);
    ++blockCountByHash[opNameHashes.back()];
  }
  for (unsigned number : llvm::seq(1u, size()))
    if (blockCountByHash[opNameHashes[number]] > 1)
      collectContents(number, *blocks[number].block);

  llvm::BumpPtrAllocator allocator;
  DenseMap<ArrayRef<uintptr_t>, unsigned> classOfShape;
  SmallVector<uintptr_t> shape;
  for (unsigned number : llvm::seq(size())) {
    for (Block *successor : blocks[number].block->getSuccessors())
      cfg.addEdge(numbers.at(successor));
    cfg.finishNode();

    shape.clear();
    if (blocks[number].ops.empty())
      shape.push_back(number);
    else
      encodeShape(number, legality, exactOnly, shape);
    auto found = classOfShape.find(shape);
    if (found == classOfShape.end())
      found =
          classOfShape
              .insert({ArrayRef(shape).copy(allocator), classOfShape.size()})
              .first;
    classOf.push_back(found->second);
  }

  members.resize(refinePartition(cfg, classOf));
  for (auto [number, id] : llvm::enumerate(classOf))
    members[id].push_back(number);
}

void BlockClasses::collectContents(unsigned number, Block &block) {
  Contents &contents = blocks[number];
  auto define = [&](ValueRange values) {
    for (Value value : values) {
      definitions[value] = {number, unsigned(contents.values.size())};
      contents.values.push_back(value);
    }
  };
  define(block.getArguments());
  for (Operation &op : block) {
    contents.ops.push_back(&op);
    define(op.getResults());
    for (Region &region : op.getRegions())
      for (Block &nested : region)
        collectContents(number, nested);
  }
}

void BlockClasses::encodeShape(unsigned number, const MergeLegality &legality,
                               bool exactOnly,
                               SmallVectorImpl<uintptr_t> &shape) {
  Contents &contents = blocks[number];
  auto addPointer = [&](const void *pointer) {
    shape.push_back(reinterpret_cast<uintptr_t>(pointer));
  };
  auto addHeader = [&](Block &block) {
    shape.push_back(block.getNumArguments());
    for (Type type : block.getArgumentTypes())
      addPointer(type.getAsOpaquePointer());
    shape.push_back(block.getOperations().size());
  };
  bool blockHasAffineOps =
      llvm::any_of(contents.ops, MergeLegality::hasAffineOperands);
  DenseMap<Block *, unsigned> nestedNumbers;

  addHeader(*contents.block);
  for (Operation *op : contents.ops) {
    addPointer(*opShapes.insert(op).first);
    // A local value is odd, a free one is zero, and any other is its address.
    for (OpOperand &operand : op->getOpOperands()) {
      std::optional<Definition> definition = findDefinition(operand.get());
      if (definition && definition->block == number) {
        shape.push_back(2 * definition->index + 1);
      } else if (!exactOnly &&
                 legality.mayBecomeArgument(operand, blockHasAffineOps)) {
        shape.push_back(0);
        contents.freeOperands.push_back(&operand);
      } else {
        addPointer(operand.get().getAsOpaquePointer());
      }
    }
    for (Region &region : op->getRegions()) {
      shape.push_back(region.getBlocks().size());
      for (auto [index, block] : llvm::enumerate(region)) {
        nestedNumbers[&block] = index;
        addHeader(block);
      }
    }
    if (op->getBlock() != contents.block)
      for (Block *successor : op->getSuccessors())
        shape.push_back(nestedNumbers.at(successor));
  }
}

std::optional<unsigned> BlockClasses::find(Block *block) const {
  auto found = numbers.find(block);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

std::optional<BlockClasses::Definition>
BlockClasses::findDefinition(Value value) const {
  auto found = definitions.find(value);
  return found == definitions.end() ? std::nullopt
                                    : std::optional(found->second);
}
