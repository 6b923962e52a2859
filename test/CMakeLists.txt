add_library(HoneCheckingAllocator SHARED
  support/CheckingAllocator.cpp support/FuzzRuntime.cpp
  support/ThreadSimulator.cpp)
target_include_directories(HoneCheckingAllocator SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
add_library(HoneOtherLLVM SHARED Tools/Inputs/OtherLLVM.cpp)
target_link_options(HoneOtherLLVM PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Tools/Inputs/OtherLLVM.map)
add_executable(hone-test-opt
  support/hone-test-opt.cpp support/PrintAnalysis.cpp support/TestDialect.cpp
  support/TestCallbacks.cpp)
target_include_directories(hone-test-opt PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(hone-test-opt PRIVATE Hone)
foreach(name schedule threads)
  add_executable(hone-test-${name} Embedding/Inputs/${name}.cpp)
  target_link_libraries(hone-test-${name} PRIVATE Hone)
endforeach()
add_executable(hone-test-packing Transforms/PlanMemory/Inputs/packing.cpp)
target_include_directories(hone-test-packing PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(hone-test-packing PRIVATE Hone)
add_executable(hone-test-capi CAPI/Inputs/capi.c)
# MLIR's C API is an archive, whose target would bring a second, static MLIR.
target_link_libraries(hone-test-capi PRIVATE HoneC $<TARGET_FILE:MLIRCAPIIR> MLIR LLVM)
set_target_properties(hone-test-capi PROPERTIES LINKER_LANGUAGE CXX)

if(HONE_SANITIZE)
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/bin/mlir-opt
    CONTENT "#!/bin/sh\nLD_PRELOAD='${HONE_SANITIZER_RUNTIME}' exec '${LLVM_TOOLS_BINARY_DIR}/mlir-opt' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
find_program(HONE_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
add_custom_target(check-hone
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}
  COMMAND ${HONE_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
