cmake_minimum_required(VERSION 4.4)
project(Hone VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Bufferization and buffer optimization for MLIR's Transform dialect")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Hone needs GCC 16, but ${CMAKE_CXX_COMPILER} is GCC "
    "${CMAKE_CXX_COMPILER_VERSION}. Set CC and CXX, and configure a new build folder.")
endif()

option(HONE_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(HONE_SANITIZE "Check Hone with ASan and UBSan; needs clang" OFF)
option(HONE_UNITY_BUILD "Compile each directory of lib/ as one translation unit" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# MLIR usually lies outside the loader's path.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(cmake/HoneFindMLIR.cmake)
list(APPEND CMAKE_MODULE_PATH ${LLVM_CMAKE_DIR} ${MLIR_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)

add_compile_options(-Wall -Wextra -Wno-unused-parameter)
# MLIR's headers refer to checks that only a build with assertions defines.
if(NOT LLVM_ENABLE_ASSERTIONS)
  add_compile_definitions(NDEBUG)
endif()

add_subdirectory(include/hone)
add_subdirectory(lib)
if(HONE_UNITY_BUILD)
  # One translation unit for each directory, so that only its files need distinct local names.
  set_target_properties(Hone PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(hone_sources Hone SOURCES)
  foreach(source ${hone_sources})
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(RELATIVE_PATH directory)
    string(MAKE_C_IDENTIFIER "${directory}" group)
    set_source_files_properties(${source} TARGET_DIRECTORY Hone PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(Hone PROPERTIES UNITY_BUILD_CODE_AFTER_INCLUDE "#undef DEBUG_TYPE")
endif()
add_subdirectory(tools)
add_subdirectory(python)
if(HONE_BUILD_TESTS)
  add_subdirectory(bench)
  add_subdirectory(examples/embedding)
  add_subdirectory(test)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/HoneInstall.cmake)
else()
  # A parent project builds only what it links or names.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
