//===- HtmlReport.h - A page on memory and copies ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_HTMLREPORT_HTMLREPORT_H
#define HONE_HTMLREPORT_HTMLREPORT_H

#include "hone/Analysis/Targets.h"
#include "hone/Transforms/RemarkLog.h"

namespace mlir::hone {

/// Writes one self-contained page, without scripts: the buffer lifetimes and
/// live bytes of each function in `targets`, and its copies and alias checks
/// with their remarks from `log`. Quotes the source files that locations name.
void writeHtmlReport(const Targets &targets, const RemarkLog &log,
                     raw_ostream &os);

} // namespace mlir::hone

#endif // HONE_HTMLREPORT_HTMLREPORT_H
