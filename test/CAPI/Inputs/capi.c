//===- capi.c - Drives the C API ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "hone-c/Hone.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const kPayload = "func.func @f(%x: f32) -> tensor<8xf32> {\n"
                                    "  %t = tensor.splat %x : tensor<8xf32>\n"
                                    "  return %t : tensor<8xf32>\n"
                                    "}";

static const char *const kScript =
    "!op = !transform.any_op\n"
    "module attributes {transform.with_named_sequence} {\n"
    "  transform.named_sequence @__transform_main(%root: !op "
    "{transform.readonly},\n"
    "      %n: !transform.param<i64> {transform.readonly}) {\n"
    "    transform.debug.emit_param_as_remark %n : !transform.param<i64>\n"
    "    transform.hone.bufferize %root : (!op) -> (!op, !op)\n"
    "    transform.yield\n"
    "  }\n"
    "}";

static MlirStringRef ref(const char *text) {
  return mlirStringRefCreateFromCString(text);
}

static HoneSource source(const char *text) {
  return (HoneSource){.contents = ref(text), .name = ref("in.mlir")};
}

static void print(const char *title, HoneResult result) {
  printf("%s: %s, peak %" PRId64 "\n", title,
         honeResultIsSuccess(result) ? "success" : "failure",
         honeResultGetFigure(result, ref("peak_bytes")));
  HoneMessages diagnostics = honeResultGetDiagnostics(result);
  for (intptr_t i = 0; i < diagnostics.size; ++i) {
    MlirStringRef text = diagnostics.data[i].formatted;
    printf("%.*s\n", (int)text.length, text.data);
  }
}

static void consume(const char *title, HoneResult result) {
  print(title, result);
  honeResultDestroy(result);
}

static void testCompiler() {
  HoneCompiler compiler = honeCompilerCreate(nullptr, ref(""));
  HoneOptions options = {.outputFormat = HoneOutputFormatBytecode};
  HoneResult result = honeCompilerCompile(compiler, source(kPayload), &options);
  print("to bytecode", result);
  HoneSource bytecode = {.contents = honeResultGetOutput(result)};
  consume("from bytecode", honeCompilerCompile(compiler, bytecode, nullptr));
  bytecode.contents.length /= 2;
  consume("cut short", honeCompilerCompile(compiler, bytecode, nullptr));
  consume("not MLIR", honeCompilerCompile(compiler, source("what"), nullptr));
  consume("empty", honeCompilerCompile(compiler, (HoneSource){}, nullptr));
  honeCompilerDestroy(compiler);

  print("outlives its compiler", result);
  printf("unknown figure: %" PRId64 ", %zu\n",
         honeResultGetFigure(result, ref("speed")),
         honeGetFigureName(honeGetNumFigures()).length);
  honeResultDestroy(result);
}

static void testInvalidCompiler() {
  HoneCompiler compiler = honeCompilerCreate(nullptr, ref("hone_what"));
  print("status", honeCompilerGetStatus(compiler));
  consume("used anyway",
          honeCompilerCompile(compiler, source(kPayload), nullptr));
  honeCompilerDestroy(compiler);
}

static void testSchedule() {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  honeRegisterAll(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);

  MlirModule script = mlirModuleCreateParse(context, ref(kScript));
  HoneSchedule schedule = honeScheduleCreateFromModule(script, ref(""));
  mlirModuleDestroy(script);

  MlirModule payload = mlirModuleCreateParse(context, ref(kPayload));
  MlirOperation root = mlirModuleGetOperation(payload);
  consume("no parameter", honeScheduleApply(schedule, root, nullptr));
  HoneOptions options = {.numParameters = 1, .parameters = &(int64_t){42}};
  consume("in place", honeScheduleApply(schedule, root, &options));
  consume("null payload",
          honeScheduleApply(schedule, (MlirOperation){}, nullptr));
  mlirModuleDestroy(payload);
  honeScheduleDestroy(schedule);

  schedule = honeScheduleCreateFromModule((MlirModule){}, ref(""));
  print("null script", honeScheduleGetStatus(schedule));
  honeScheduleDestroy(schedule);
  schedule = honeScheduleCreate((MlirContext){}, nullptr, ref(""));
  print("null context", honeScheduleGetStatus(schedule));
  honeScheduleDestroy(schedule);
  mlirContextDestroy(context);
}

int main() {
  testCompiler();
  testInvalidCompiler();
  testSchedule();
  return 0;
}
