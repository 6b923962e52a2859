//===- BlockClasses.h - Blocks that look alike ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_TRANSFORMS_MERGEBLOCKS_BLOCKCLASSES_H
#define HONE_LIB_TRANSFORMS_MERGEBLOCKS_BLOCKCLASSES_H

#include "Support/GraphAlgorithms.h"
#include "Transforms/MergeBlocks/MergeLegality.h"

namespace mlir::hone {

/// The reachable blocks of a region, numbered in order, and partitioned so that
/// the blocks of a class differ only in operands that arguments could replace,
/// and in successors of one class.
class BlockClasses {
public:
  /// The contents of a block, nested regions included. The lists of the blocks
  /// of a class correspond entry by entry. They may be empty for a block that
  /// is alone.
  struct Contents {
    Block *block = nullptr;
    SmallVector<Operation *, 4> ops;
    SmallVector<Value, 4> values;
    /// The operands from other blocks that an argument could replace.
    SmallVector<OpOperand *, 4> freeOperands;
  };

  /// An entry of the `values` of a block.
  struct Definition {
    unsigned block, index;
  };

  /// With `exactOnly`, no operand is free.
  BlockClasses(Region &region, const MergeLegality &legality, bool exactOnly);

  unsigned size() const { return blocks.size(); }
  const Contents &operator[](unsigned block) const { return blocks[block]; }
  ArrayRef<unsigned> getSuccessors(unsigned block) const { return cfg[block]; }

  /// The number of `block`, unless it is unreachable.
  std::optional<unsigned> find(Block *block) const;
  /// Where `value` is defined, if the lists of some block hold it.
  std::optional<Definition> findDefinition(Value value) const;

  unsigned getNumClasses() const { return members.size(); }
  unsigned getClass(unsigned block) const { return classOf[block]; }
  ArrayRef<unsigned> getMembers(unsigned id) const { return members[id]; }

private:
  void collectContents(unsigned number, Block &block);
  void encodeShape(unsigned number, const MergeLegality &legality,
                   bool exactOnly, SmallVectorImpl<uintptr_t> &shape);

  SmallVector<Contents, 0> blocks;
  DenseMap<Block *, unsigned> numbers;
  DenseMap<Value, Definition> definitions;
  /// The first op seen of each shape.
  DenseSet<Operation *, OpStructureInfo> opShapes;
  IndexGraph cfg;
  SmallVector<unsigned> classOf;
  SmallVector<SmallVector<unsigned, 2>, 0> members;
};

} // namespace mlir::hone

#endif // HONE_LIB_TRANSFORMS_MERGEBLOCKS_BLOCKCLASSES_H
