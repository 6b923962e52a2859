file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  Support/*.cpp Interfaces/*.cpp Analysis/*.cpp Transforms/*.cpp TransformOps/*.cpp
  HtmlReport/*.cpp Passes/*.cpp Embedding/*.cpp)
add_library(Hone STATIC ${sources})
add_library(Hone::Hone ALIAS Hone)
add_dependencies(Hone HoneIncGen)
target_compile_features(Hone PUBLIC cxx_std_23)

# The installed package adds the headers of the MLIR that it finds.
function(hone_add_headers target)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_include_directories(${target} SYSTEM PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include;${MLIR_INCLUDE_DIRS};${LLVM_INCLUDE_DIRS}>")
endfunction()
hone_add_headers(Hone)
target_include_directories(Hone PRIVATE .)
# Static MLIR libraries would register everything a second time in mlir-opt.
target_link_libraries(Hone PUBLIC MLIR LLVM)
target_precompile_headers(Hone PRIVATE Precompiled.h)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(Hone PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

if(HONE_SANITIZE)
  # The runtime is shared, so that mlir-opt can preload it for the plugin.
  execute_process(OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND
    ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  set(HONE_SANITIZER_RUNTIME ${runtime} PARENT_SCOPE)
  cmake_path(GET runtime PARENT_PATH runtime_dir)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(Hone PUBLIC ${sanitize} -O1 -gline-tables-only)
  target_compile_definitions(Hone PRIVATE HONE_EXPENSIVE_CHECKS)
  set(link_sanitized ${sanitize} -shared-libsan -Wl,-rpath,${runtime_dir})
  target_link_options(Hone PUBLIC ${link_sanitized})
endif()

# Every file in transform-scripts/ becomes a string literal.
file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/transform-scripts/*.mlir)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script ${scripts})
  file(READ ${script} text)
  cmake_path(GET script FILENAME name)
  string(APPEND embedded "{\"transform-scripts/${name}\", R\"mlir(${text})mlir\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/hone/TransformOps/Scripts.inc
  CONTENT "@embedded@" @ONLY)

add_library(HonePlugin MODULE Plugin/Plugin.cpp)
set_target_properties(HonePlugin PROPERTIES PREFIX "")
target_link_libraries(HonePlugin PRIVATE Hone)

add_library(HoneC SHARED CAPI/Hone.cpp)
add_library(Hone::HoneC ALIAS HoneC)
hone_add_headers(HoneC)
set_target_properties(HoneC PROPERTIES
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(HoneC PRIVATE Hone)
target_link_options(HoneC INTERFACE ${link_sanitized})

# Calls within a library need no lookup when it loads. Data stays interposable,
# since MLIR identifies types by its addresses.
foreach(target HonePlugin HoneC)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
endforeach()
