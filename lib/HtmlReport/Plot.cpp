//===- Plot.cpp - Live bytes and lifetimes as SVG -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HtmlReport/Plot.h"
#include "llvm/Support/FormatVariadic.h"

#include <queue>

using namespace mlir;
using namespace mlir::hone;
using llvm::formatv;

unsigned hone::getPeakIndex(const MemoryProfile &profile) {
  return llvm::max_element(profile.liveBytes) - profile.liveBytes.begin();
}

/// Starts a drawing in which one unit across is one op.
static void startSvg(const MemoryProfile &profile, StringRef label,
                     unsigned units, unsigned pixels, raw_ostream &os) {
  os << formatv("<svg role='img' aria-label='{0}' viewBox='0 0 {1} {2}' "
                "height='{3}' preserveAspectRatio='none'>",
                label, profile.liveBytes.size(), units, pixels);
}

static void endSvg(unsigned peakIndex, unsigned units, raw_ostream &os) {
  os << formatv("<path class='peak' d='M{0}.5 0V{1}'/></svg>\n", peakIndex,
                units);
}

static void writeLiveBytes(const MemoryProfile &profile, unsigned peakIndex,
                           raw_ostream &os) {
  constexpr unsigned kUnits = 1000, kPixels = 120;
  double peak = std::max<int64_t>(profile.liveBytes[peakIndex], 1);
  startSvg(profile, "live bytes", kUnits, kPixels, os);
  os << "<path class='live' d='M0 " << kUnits;
  int64_t previous = 0;
  for (auto [point, bytes] : llvm::enumerate(profile.liveBytes))
    if (std::exchange(previous, bytes) != bytes)
      os << formatv("H{0}V{1:F0}", point, kUnits * (1 - bytes / peak));
  os << formatv("H{0}V{1}Z'/>", profile.liveBytes.size(), kUnits);
  endSvg(peakIndex, kUnits, os);
}

/// Gives each allocation the first row that is free throughout its span.
static SmallVector<unsigned> assignRows(const MemoryProfile &profile) {
  auto order = llvm::to_vector(llvm::seq<unsigned>(profile.allocations.size()));
  std::ranges::stable_sort(order, {}, [&](unsigned index) {
    return profile.allocations[index].interval.first;
  });
  using EndAndRow = std::pair<unsigned, unsigned>;
  std::priority_queue<EndAndRow, std::vector<EndAndRow>, std::greater<>> busy;
  std::priority_queue<unsigned, std::vector<unsigned>, std::greater<>> free;
  SmallVector<unsigned> rows(order.size());
  for (unsigned index : order) {
    LiveInterval interval = profile.allocations[index].interval;
    for (; !busy.empty() && busy.top().first < interval.first; busy.pop())
      free.push(busy.top().second);
    if (free.empty())
      free.push(busy.size());
    rows[index] = free.top();
    free.pop();
    busy.emplace(interval.last, rows[index]);
  }
  return rows;
}

void hone::writePlot(
    const MemoryProfile &profile, StringRef idPrefix,
    function_ref<void(const MemoryProfile::Allocation &)> writeTooltip,
    raw_ostream &os) {
  unsigned peakIndex = getPeakIndex(profile);
  writeLiveBytes(profile, peakIndex, os);

  constexpr unsigned kRowPixels = 16, kMaxPixels = 400;
  SmallVector<unsigned> rows = assignRows(profile);
  unsigned numRows = *llvm::max_element(rows) + 1;
  startSvg(profile, "buffer lifetimes", numRows,
           std::min(numRows * kRowPixels, kMaxPixels), os);
  for (auto [index, allocation] : llvm::enumerate(profile.allocations)) {
    auto [first, last] = allocation.interval;
    if (first > last)
      continue;
    StringRef style = !allocation.bytes                         ? "dynamic"
                      : first <= peakIndex && peakIndex <= last ? "at-peak"
                                                                : "other";
    os << formatv("<a href='#{0}{1}'><rect class='{2}' x='{3}' y='{4}.1' "
                  "width='{5}.8' height='.8'><title>",
                  idPrefix, index, style, first, rows[index], last - first);
    writeTooltip(allocation);
    os << "</title></rect></a>\n";
  }
  endSvg(peakIndex, numRows, os);
}

void hone::writeArenaPlot(
    const MemoryProfile &profile, const ArenaProfile &arena,
    function_ref<void(const ArenaProfile::Slot &)> writeTooltip,
    raw_ostream &os) {
  constexpr unsigned kUnits = 1000, kPixels = 240;
  double scale = double(kUnits) / std::max<int64_t>(arena.bytes, 1);
  startSvg(profile, "arena offsets", kUnits, kPixels, os);
  for (const ArenaProfile::Slot &slot : arena.slots) {
    os << formatv(
        "<rect class='slot' x='{0}' y='{1:F2}' width='{2}' "
        "height='{3:F2}'><title>",
        slot.interval.first, kUnits - scale * slot.offset - scale * slot.bytes,
        slot.interval.last - slot.interval.first + 1, scale * slot.bytes);
    writeTooltip(slot);
    os << "</title></rect>\n";
  }
  os << "</svg>\n";
}
