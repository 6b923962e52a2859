//===- OtherLLVM.cpp - Makes a host claim another version -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void LLVMGetVersion(unsigned *major, unsigned *minor,
                               unsigned *patch) {
  *major = 19;
  *minor = 1;
  *patch = 7;
}
