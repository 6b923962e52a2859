//===- Hone.h - The C API of Hone ---------------------------------*- C -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef HONE_C_HONE_H
#define HONE_C_HONE_H

// Whatever a function with `Create`, `Apply` or `Compile` in its name returns
// is the caller's, who passes it to the matching `Destroy` once. It is never
// null: bad input gives an object that holds the errors. Everything else is
// borrowed, and lives as long as the object that it came from. No function
// keeps a pointer into its arguments, except that a context must outlive its
// schedules. Strings need no final zero, and have none.

#include "mlir-c/IR.h"
#include "mlir-c/Support.h"

#ifdef __cplusplus
extern "C" {
#endif

#define DEFINE_C_API_STRUCT(name, storage)                                     \
  struct name {                                                                \
    storage *ptr;                                                              \
  };                                                                           \
  typedef struct name name

DEFINE_C_API_STRUCT(HoneCompiler, const void);
DEFINE_C_API_STRUCT(HoneResult, const void);
DEFINE_C_API_STRUCT(HoneSchedule, const void);

#undef DEFINE_C_API_STRUCT

/// The version of the library, as "major.minor.patch".
MLIR_CAPI_EXPORTED MlirStringRef honeGetVersion(void);

/// MLIR as UTF-8 text or as bytecode.
typedef struct HoneSource {
  MlirStringRef contents;
  /// The file name in locations. May be empty.
  MlirStringRef name;
} HoneSource;

typedef enum HoneOutputFormat {
  HoneOutputFormatText,
  HoneOutputFormatGenericText,
  HoneOutputFormatBytecode,
} HoneOutputFormat;

/// All zeros, like a null pointer to options, gives the defaults.
typedef struct HoneOptions {
  /// One for each `!transform.param<i64>` that follows the first argument of
  /// the entry point.
  intptr_t numParameters;
  const int64_t *parameters;
  bool skipRemarks;
  bool skipFigures;
  /// The rest concerns only `honeCompilerCompile`.
  bool allowUnregisteredDialects;
  HoneOutputFormat outputFormat;
} HoneOptions;

//===----------------------------------------------------------------------===//
// Results
//===----------------------------------------------------------------------===//

typedef struct HoneMessages {
  intptr_t size;
  const struct HoneMessage *data;
} HoneMessages;

/// A diagnostic or a remark.
typedef struct HoneMessage {
  /// "error", "warning", "remark" or "note" for a diagnostic; "stays" or
  /// "changed" for a remark.
  MlirStringRef kind;
  MlirStringRef text;
  /// Empty and zero where the location names no file.
  MlirStringRef file;
  unsigned line, column;
  /// For a remark: who says so, where, and what might help.
  MlirStringRef rewrite, function, remedy;
  /// All of it and the notes, as a compiler would print them.
  MlirStringRef formatted;
  HoneMessages notes;
} HoneMessage;

/// A function that writes its former results to arguments.
typedef struct HoneSignature {
  MlirStringRef function;
  /// For each former result, the index of its argument, or -1 if it is still a
  /// result.
  intptr_t numResults;
  const int64_t *resultArguments;
  /// The function that returns the dynamic sizes of the new arguments, or
  /// empty.
  MlirStringRef sizeFunction;
} HoneSignature;

typedef struct HoneSignatures {
  intptr_t size;
  const HoneSignature *data;
} HoneSignatures;

MLIR_CAPI_EXPORTED bool honeResultIsSuccess(HoneResult result);
MLIR_CAPI_EXPORTED HoneMessages honeResultGetDiagnostics(HoneResult result);
MLIR_CAPI_EXPORTED HoneMessages honeResultGetRemarks(HoneResult result);
MLIR_CAPI_EXPORTED HoneSignatures honeResultGetSignatures(HoneResult result);

/// The names of the metrics, such as "copies" and "peak_bytes". The name is
/// empty for a position out of range.
MLIR_CAPI_EXPORTED intptr_t honeGetNumFigures(void);
MLIR_CAPI_EXPORTED MlirStringRef honeGetFigureName(intptr_t pos);

/// -1 after a failure, if not asked for, for a metric that is not known, and
/// for an unknown name.
MLIR_CAPI_EXPORTED int64_t honeResultGetFigure(HoneResult result,
                                               MlirStringRef name);

/// The IR after a successful `honeCompilerCompile`, or else empty.
MLIR_CAPI_EXPORTED MlirStringRef honeResultGetOutput(HoneResult result);

MLIR_CAPI_EXPORTED void honeResultDestroy(HoneResult result);

//===----------------------------------------------------------------------===//
// Compilers: from source to source, without a context
//===----------------------------------------------------------------------===//

/// Parses `script`; if that is null, `entryPoint` names a built-in sequence. An
/// empty `entryPoint` means `__transform_main` in a script, or else
/// `hone_pipeline`. Options of its Hone ops may follow after a space, as in
/// "hone_pipeline alignment=128".
MLIR_CAPI_EXPORTED HoneCompiler honeCompilerCreate(const HoneSource *script,
                                                   MlirStringRef entryPoint);

/// Whether the script is valid, and why not. Borrowed.
MLIR_CAPI_EXPORTED HoneResult honeCompilerGetStatus(HoneCompiler compiler);

/// Any number of threads may call this at once.
MLIR_CAPI_EXPORTED HoneResult honeCompilerCompile(HoneCompiler compiler,
                                                  HoneSource payload,
                                                  const HoneOptions *options);

MLIR_CAPI_EXPORTED void honeCompilerDestroy(HoneCompiler compiler);

//===----------------------------------------------------------------------===//
// Schedules: in place, for a host that uses the same shared MLIR library
//===----------------------------------------------------------------------===//

/// Adds the `transform.hone` ops and the built-in sequences to `registry`.
MLIR_CAPI_EXPORTED void honeRegisterExtension(MlirDialectRegistry registry);

/// Adds Hone, and all upstream dialects and their extensions.
MLIR_CAPI_EXPORTED void honeRegisterAll(MlirDialectRegistry registry);

/// As `honeCompilerCreate`, for the payloads of `context`.
MLIR_CAPI_EXPORTED HoneSchedule honeScheduleCreate(MlirContext context,
                                                   const HoneSource *script,
                                                   MlirStringRef entryPoint);

/// Copies `script`.
MLIR_CAPI_EXPORTED HoneSchedule
honeScheduleCreateFromModule(MlirModule script, MlirStringRef entryPoint);

/// Whether the script is valid, and why not. Borrowed.
MLIR_CAPI_EXPORTED HoneResult honeScheduleGetStatus(HoneSchedule schedule);

/// Transforms `payload` in place.
MLIR_CAPI_EXPORTED HoneResult honeScheduleApply(HoneSchedule schedule,
                                                MlirOperation payload,
                                                const HoneOptions *options);

MLIR_CAPI_EXPORTED void honeScheduleDestroy(HoneSchedule schedule);

#ifdef __cplusplus
}
#endif

#endif // HONE_C_HONE_H
