//===- TypedIndex.h - Indices that name their table -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_SUPPORT_TYPEDINDEX_H
#define HONE_LIB_SUPPORT_TYPEDINDEX_H

#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::hone {

/// An index into a table of `Entry`. It converts from and to `unsigned`, for
/// loops and bit vectors, but not to the index of another table.
template <typename Entry>
struct TypedIndex {
  constexpr TypedIndex(unsigned value = 0) : value(value) {}
  template <typename Other>
  TypedIndex(TypedIndex<Other>) = delete;
  constexpr operator unsigned() const { return value; }
  unsigned value;
};

template <typename Index, typename T>
struct IndexedVector : llvm::SmallVector<T, 0> {
  using llvm::SmallVector<T, 0>::SmallVector;
  T &operator[](Index index) {
    return llvm::SmallVector<T, 0>::operator[](index);
  }
  const T &operator[](Index index) const {
    return llvm::SmallVector<T, 0>::operator[](index);
  }
};

} // namespace mlir::hone

template <typename Entry>
struct llvm::DenseMapInfo<mlir::hone::TypedIndex<Entry>>
    : DenseMapInfo<unsigned> {};

#endif // HONE_LIB_SUPPORT_TYPEDINDEX_H
