# Finds MLIR 22: the one that MLIR_DIR names, or else the one of llvm-config-22.
find_program(HONE_LLVM_CONFIG llvm-config-22)
if(HONE_LLVM_CONFIG)
  execute_process(COMMAND ${HONE_LLVM_CONFIG} --prefix
    OUTPUT_VARIABLE hone_llvm_prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(MLIR REQUIRED CONFIG HINTS ${hone_mlir_hint} ${hone_llvm_prefix})
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "Hone needs MLIR 22, but ${MLIR_DIR} holds MLIR "
    "${LLVM_PACKAGE_VERSION}. Set MLIR_DIR to the lib/cmake/mlir directory of MLIR 22.")
endif()
if(NOT TARGET MLIR)
  message(FATAL_ERROR "Hone needs MLIR as a shared library. "
    "Build MLIR with -DLLVM_LINK_LLVM_DYLIB=ON.")
endif()
