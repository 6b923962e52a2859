//===- minimal.c - Applies @hone_pipeline to a string, from C -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone-c/Hone.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static MlirStringRef ref(const char *text) {
  return mlirStringRefCreate(text, strlen(text));
}

static void print(FILE *stream, MlirStringRef text) {
  fprintf(stream, "%.*s\n", (int)text.length, text.data);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: minimal-c \"$(cat FILE)\"\n", stderr);
    return 2;
  }

  HoneCompiler compiler = honeCompilerCreate(nullptr, ref("hone_pipeline"));
  HoneSource payload = {.contents = ref(argv[1])};
  HoneResult result = honeCompilerCompile(compiler, payload, nullptr);

  HoneMessages diagnostics = honeResultGetDiagnostics(result);
  for (intptr_t i = 0; i < diagnostics.size; ++i)
    print(stderr, diagnostics.data[i].formatted);
  bool succeeded = honeResultIsSuccess(result);
  if (succeeded) {
    print(stdout, honeResultGetOutput(result));
    printf("// copies: %" PRId64 "\n",
           honeResultGetFigure(result, ref("copies")));
  }

  honeResultDestroy(result);
  honeCompilerDestroy(compiler);
  return succeeded ? 0 : 1;
}
