//===- Plot.h - Live bytes and lifetimes as SVG -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_LIB_HTMLREPORT_PLOT_H
#define HONE_LIB_HTMLREPORT_PLOT_H

#include "HtmlReport/ArenaProfile.h"
#include "hone/Analysis/Metrics.h"

namespace mlir::hone {

/// The first time at which `profile` holds the most bytes.
unsigned getPeakIndex(const MemoryProfile &profile);

/// Draws the live bytes of `profile` above a bar for each allocation, and marks
/// the peak. `writeTooltip` writes the escaped tooltip of a bar, which links to
/// the element with the id `idPrefix` followed by the index of the allocation.
void writePlot(
    const MemoryProfile &profile, StringRef idPrefix,
    function_ref<void(const MemoryProfile::Allocation &)> writeTooltip,
    raw_ostream &os);

/// Draws each slot of `arena` as a rectangle of offsets and time.
void writeArenaPlot(const MemoryProfile &profile, const ArenaProfile &arena,
                    function_ref<void(const ArenaProfile::Slot &)> writeTooltip,
                    raw_ostream &os);

} // namespace mlir::hone

#endif // HONE_LIB_HTMLREPORT_PLOT_H
