//===- ArenaProfile.h - The buffers in an arena -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_HTMLREPORT_ARENAPROFILE_H
#define HONE_LIB_HTMLREPORT_ARENAPROFILE_H

#include "hone/Analysis/Metrics.h"

namespace mlir::hone {

struct ArenaProfile {
  /// A view with a constant offset and size.
  struct Slot {
    Operation *view;
    int64_t offset, bytes;
    /// From its first use to its last, in the ops of the memory profile.
    LiveInterval interval;
  };

  /// The end of the last slot.
  int64_t bytes = 0;
  SmallVector<Slot, 0> slots;
};

/// The arenas in the scope of `profile` that have a slot.
SmallVector<ArenaProfile, 0> getArenaProfiles(const MemoryProfile &profile);

} // namespace mlir::hone

#endif // HONE_LIB_HTMLREPORT_ARENAPROFILE_H
