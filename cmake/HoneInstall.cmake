# What `cmake --install` and `cpack` ship. Nothing in it names the prefix.

install(TARGETS Hone HoneC HonePlugin hone-opt hone-lsp-server EXPORT HoneTargets
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION include
  FILES_MATCHING PATTERN *.h PATTERN *.h.inc PATTERN *.td PATTERN CMakeFiles EXCLUDE)
install(DIRECTORY transform-scripts DESTINATION share/hone)
install(DIRECTORY docs examples DESTINATION share/doc/hone PATTERN __pycache__ EXCLUDE)
file(GLOB pages CONFIGURE_DEPENDS *.md)
install(FILES ${pages} DESTINATION share/doc/hone)
install(FILES LICENSE DESTINATION share/doc/hone RENAME copyright)

set(python_dir lib/python3/dist-packages)
install(DIRECTORY python/hone_mlir DESTINATION ${python_dir} PATTERN __pycache__ EXCLUDE)
file(CREATE_LINK ../../../libHoneC.so ${PROJECT_BINARY_DIR}/python/libHoneC.so SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/python/libHoneC.so DESTINATION ${python_dir}/hone_mlir)

include(CMakePackageConfigHelpers)
configure_file(cmake/HoneConfig.cmake.in HoneConfig.cmake @ONLY)
write_basic_package_version_file(HoneConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT HoneTargets NAMESPACE Hone:: DESTINATION lib/cmake/Hone)
install(FILES cmake/HoneFindMLIR.cmake ${PROJECT_BINARY_DIR}/HoneConfig.cmake
  ${PROJECT_BINARY_DIR}/HoneConfigVersion.cmake DESTINATION lib/cmake/Hone)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME hone)
set(CPACK_PACKAGE_CONTACT "The Hone project")
set(CPACK_PACKAGE_DESCRIPTION "Takes scheduled tensor IR to buffer IR with few allocations, copies and checks.
Holds the mlir-opt plugin, hone-opt, hone-lsp-server, the C++ and C libraries
and the Python package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The scan misses libLLVM, which it reaches through a link in another package.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm22, mlir-22-tools")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS " libmlir-22-dev, llvm-22-dev, python3 (>= 3.10)")
include(CPack)
