//===- HtmlReport.cpp - A page on memory and copies -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone/HtmlReport/HtmlReport.h"
#include "Analysis/Buffer/OpCosts.h"
#include "Analysis/Semantics/OpSemantics.h"
#include "HtmlReport/Plot.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::hone;
using llvm::formatv;

static constexpr StringLiteral kHtmlHeader = R"html(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>Hone report</title>
<style>
:root { color-scheme: light dark; --rule: #8884; --dim: light-dark(#59636e, #a0a8b0) }
body { font: 14px/1.4 system-ui, sans-serif; max-width: 1200px; margin: 1.5em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em } h2 { font-size: 1.25em; margin: 1.4em 0 .3em } h3 { font-size: 1em; margin: 1.2em 0 .3em }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
th, td { text-align: left; vertical-align: top; padding: .25em .6em .25em 0; border-bottom: 1px solid var(--rule) }
th, small, summary, label { color: var(--dim); font-weight: normal }
.ops th:first-child { width: 7em }
code { font-size: 12px } summary { cursor: pointer; padding: .4em 0 }
tr:target { background: #fc04 }
.plot { overflow-x: auto; margin-top: .4em }
svg { display: block; width: 100%; margin-bottom: .4em; background: #8881 }
input:checked ~ .plot svg { width: 2000% }
.live { fill: #4e79a799 } .other { fill: #4e79a7 } .at-peak { fill: #e8762c } .dynamic { fill: #999 }
.slot { fill: #4e79a799; stroke: #4e79a7; stroke-width: 1; vector-effect: non-scaling-stroke }
.peak { stroke: #d62728; stroke-width: 2; stroke-dasharray: 4 3; vector-effect: non-scaling-stroke; pointer-events: none }
</style>
<h1>Hone report</h1>
)html";

static std::string describeBytes(std::optional<int64_t> bytes) {
  if (!bytes)
    return "dynamic";
  if (*bytes < 1024)
    return formatv("{0} B", *bytes);
  unsigned power = llvm::Log2_64(*bytes) / 10;
  return formatv("{0:F1} {1}iB", std::ldexp(*bytes, -10 * int(power)),
                 StringRef("KMGTPE").substr(power - 1, 1));
}

namespace {
/// An op in a table, with the buffer that it allocates, copies or checks.
struct Row {
  Operation *op;
  Type type;
  std::optional<int64_t> bytes;
  std::string id;
};

struct Function {
  const MemoryProfile *profile;
  SmallVector<Row, 0> copies, checks;
  SmallVector<ArenaProfile, 0> arenas;
  int64_t peak = 0;
  bool hasDynamicSizes = false;
};

/// Text from the input reaches the page only through `writeText`.
class PageWriter {
public:
  PageWriter(const RemarkLog &log, raw_ostream &os) : log(log), os(os) {}

  void writeOverview(ArrayRef<Function> functions);
  void writeFunction(const Function &function, unsigned index);

private:
  void writeText(StringRef text) { llvm::printHTMLEscaped(text, os); }
  StringRef getSourceLine(FileLineColLoc location);
  void writeSource(Location location);
  void writeRow(const Row &row);
  void writeTable(StringRef title, SmallVector<Row, 0> rows,
                  size_t visibleRowCount);

  const RemarkLog &log;
  raw_ostream &os;
  llvm::SourceMgr sources;
  /// Zero for a file that cannot be read.
  DenseMap<StringAttr, unsigned> sourceIds;
};
} // namespace

static std::string getName(const Function &function) {
  Operation *scope = function.profile->scope;
  auto symbol =
      scope->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  return symbol ? "@" + symbol.str() : scope->getName().getStringRef().str();
}

static std::string describePeak(const Function &function) {
  return describeBytes(function.peak) +
         (function.hasDynamicSizes ? " plus dynamic sizes" : "");
}

StringRef PageWriter::getSourceLine(FileLineColLoc location) {
  auto [entry, isNew] = sourceIds.try_emplace(location.getFilename());
  StringRef path = location.getFilename();
  if (isNew && llvm::sys::fs::is_regular_file(path))
    if (auto buffer = llvm::MemoryBuffer::getFile(path))
      entry->second = sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
  if (!entry->second || !location.getLine())
    return {};
  SMLoc start =
      sources.FindLocForLineAndColumn(entry->second, location.getLine(), 1);
  if (!start.isValid())
    return {};
  const char *end = sources.getMemoryBuffer(entry->second)->getBufferEnd();
  // A line may hold megabytes of weights.
  constexpr size_t kMaxLength = 1000;
  StringRef rest(start.getPointer(), end - start.getPointer());
  return rest.take_front(kMaxLength).split('\n').first.trim();
}

void PageWriter::writeSource(Location location) {
  auto file = location->findInstanceOf<FileLineColLoc>();
  os << "<small title=\"";
  writeText(describeLocation(location));
  os << "\">";
  if (!file) {
    auto named = location->findInstanceOf<NameLoc>();
    writeText(named ? named.getName().getValue() : "unknown location");
    os << "</small>";
    return;
  }
  writeText(llvm::sys::path::filename(file.getFilename()));
  os << ":" << file.getLine() << "</small> <code>";
  constexpr size_t kMaxLength = 120;
  StringRef line = getSourceLine(file), shown = line.take_front(kMaxLength);
  writeText(shown);
  os << (shown.size() < line.size() ? "&hellip;" : "") << "</code>";
}

void PageWriter::writeRow(const Row &row) {
  os << (row.id.empty() ? "<tr>" : "<tr id='" + row.id + "'>") << "<td>"
     << describeBytes(row.bytes) << "<td><code>";
  writeText(formatv("{0} {1}", row.op->getName(), row.type).str());
  os << "</code><br>";
  writeSource(row.op->getLoc());
  os << "<td>";
  for (const Remark &remark : log.explain(row.op)) {
    os << "<div>";
    writeText(remark.message);
    for (const Remark::Note &note : remark.notes) {
      os << "<br>&rarr; ";
      writeText(note.message);
      os << ": ";
      writeSource(note.location);
    }
    if (!remark.suggestion.empty()) {
      os << "<br><i>";
      writeText(remark.suggestion);
      os << "</i>";
    }
    os << "</div>";
  }
  os << "\n";
}

void PageWriter::writeTable(StringRef title, SmallVector<Row, 0> rows,
                            size_t visibleRowCount) {
  if (rows.empty())
    return;
  // A dynamic size may be the largest.
  std::ranges::stable_sort(rows, std::greater(), [](const Row &row) {
    return row.bytes.value_or(INT64_MAX);
  });
  auto writeRows = [&](ArrayRef<Row> some) {
    if (some.empty())
      return;
    os << "<table class='ops'><tr><th>bytes<th>op and source<th>reason\n";
    for (const Row &row : some)
      writeRow(row);
    os << "</table>\n";
  };
  os << formatv("<h3>{0} ({1})</h3>\n", title, rows.size());
  writeRows(ArrayRef(rows).take_front(visibleRowCount));
  if (rows.size() <= visibleRowCount)
    return;
  os << formatv("<details><summary>Show {0}{1}</summary>",
                rows.size() - visibleRowCount, visibleRowCount ? " more" : "");
  writeRows(ArrayRef(rows).drop_front(visibleRowCount));
  os << "</details>\n";
}

void PageWriter::writeOverview(ArrayRef<Function> functions) {
  if (functions.empty()) {
    os << "<p>No function allocates, copies or checks a buffer.\n";
    return;
  }
  os << "<table><tr><th>function<th>peak<th>allocations<th>copies"
        "<th>alias checks\n";
  for (auto [index, function] : llvm::enumerate(functions)) {
    os << formatv("<tr><td><a href='#f{0}'>", index);
    writeText(getName(function));
    os << formatv("</a><td>{0}<td>{1}<td>{2}<td>{3}\n", describePeak(function),
                  function.profile->allocations.size(), function.copies.size(),
                  function.checks.size());
  }
  os << "</table>\n<p><small>A copy counts its bytes over all "
        "executions.</small>\n";
}

void PageWriter::writeFunction(const Function &function, unsigned index) {
  const MemoryProfile &profile = *function.profile;
  os << formatv("<section id='f{0}'><h2>", index);
  writeText(getName(function));
  os << "</h2>\n";

  SmallVector<Row, 0> atPeak, others;
  if (!profile.allocations.empty()) {
    unsigned peakIndex = getPeakIndex(profile);
    std::string idPrefix = formatv("f{0}a", index);
    os << "<div>Peak of <b>" << describePeak(function) << "</b> at ";
    writeSource(profile.ops[peakIndex]->getLoc());
    os << formatv("</div><input type='checkbox' id='z{0}'><label for='z{0}'>"
                  "Zoom.</label> <small>Live bytes and buffer lifetimes over "
                  "{1} ops. The dashed line is the peak, and orange buffers "
                  "are alive at it.</small><div class='plot'>",
                  index, profile.ops.size());
    auto writeTooltip = [&](const MemoryProfile::Allocation &allocation) {
      writeText(formatv("{0}, {1}, {2}", describeBytes(allocation.bytes),
                        allocation.op->getResult(0).getType(),
                        describeLocation(allocation.op->getLoc()))
                    .str());
    };
    writePlot(profile, idPrefix, writeTooltip, os);
    os << "</div>\n";
    for (auto [number, allocation] : llvm::enumerate(profile.allocations)) {
      auto [op, interval, bytes] = allocation;
      (interval.first <= peakIndex && peakIndex <= interval.last ? atPeak
                                                                 : others)
          .push_back({op, op->getResult(0).getType(), bytes,
                      idPrefix + std::to_string(number)});
    }
  }
  for (const ArenaProfile &arena : function.arenas) {
    os << formatv("<h3>Arena of {0}</h3><small>Offset against time, for {1} "
                  "buffers.</small><div class='plot'>",
                  describeBytes(arena.bytes), arena.slots.size());
    writeArenaPlot(
        profile, arena,
        [&](const ArenaProfile::Slot &slot) {
          writeText(formatv("{0} at offset {1}, {2}, {3}",
                            describeBytes(slot.bytes), slot.offset,
                            slot.view->getResult(0).getType(),
                            describeLocation(slot.view->getLoc()))
                        .str());
        },
        os);
    os << "</div>\n";
  }
  constexpr size_t kNumShown = 5;
  writeTable("Copies", function.copies, kNumShown);
  writeTable("Alias checks", function.checks, kNumShown);
  writeTable("Alive at the peak", std::move(atPeak), kNumShown);
  writeTable("Other allocations", std::move(others), 0);
  os << "</section>\n";
}

/// The ops that count towards `figure`, by their scope.
static DenseMap<Operation *, SmallVector<Row, 0>>
getRows(Figure figure, const Targets &targets) {
  DenseMap<Operation *, SmallVector<Row, 0>> rows;
  for (auto [op, amount] : measure(figure, targets).contributions) {
    Value destination = getCopyDestination(op);
    rows[op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()].push_back(
        {op,
         (destination ? destination : op->getOperand(0)).getType(),
         !destination ? getSizeInBytes(op->getOperand(0).getType(), op)
         : amount == Measurement::kUnknownAmount ? std::nullopt
                                                 : std::optional(amount),
         {}});
  }
  return rows;
}

void hone::writeHtmlReport(const Targets &targets, const RemarkLog &log,
                           raw_ostream &os) {
  auto copies = getRows(Figure::CopiedBytes, targets);
  auto checks = getRows(Figure::AliasChecks, targets);
  SmallVector<MemoryProfile, 0> profiles = getMemoryProfiles(targets);
  SmallVector<Function, 0> functions;
  for (const MemoryProfile &profile : profiles) {
    Function function{&profile, copies.lookup(profile.scope),
                      checks.lookup(profile.scope), getArenaProfiles(profile)};
    if (!profile.allocations.empty())
      function.peak = profile.liveBytes[getPeakIndex(profile)];
    else if (function.copies.empty() && function.checks.empty() &&
             function.arenas.empty())
      continue;
    function.hasDynamicSizes =
        llvm::any_of(profile.allocations,
                     [](const auto &allocation) { return !allocation.bytes; });
    functions.push_back(std::move(function));
  }
  std::ranges::stable_sort(functions, std::greater(), &Function::peak);

  os << kHtmlHeader;
  PageWriter writer(log, os);
  writer.writeOverview(functions);
  for (auto [index, function] : llvm::enumerate(functions))
    writer.writeFunction(function, index);
  os << "</html>\n";
}
