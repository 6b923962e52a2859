include_directories(${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS})

set(LLVM_TARGET_DEFINITIONS TransformOps/HoneOps.td)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/TransformOps)
mlir_tablegen(TransformOps/HoneOps.h.inc -gen-op-decls)
mlir_tablegen(TransformOps/HoneOps.cpp.inc -gen-op-defs)

set(LLVM_TARGET_DEFINITIONS Interfaces/CarriedValuesOpInterface.td)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/Interfaces)
mlir_tablegen(Interfaces/CarriedValuesOpInterface.h.inc -gen-op-interface-decls)
mlir_tablegen(Interfaces/CarriedValuesOpInterface.cpp.inc -gen-op-interface-defs)

set(LLVM_TARGET_DEFINITIONS Passes.td)
mlir_tablegen(Passes.h.inc -gen-pass-decls -name Hone)

add_public_tablegen_target(HoneIncGen)

configure_file(Version.h.in Version.h @ONLY)
