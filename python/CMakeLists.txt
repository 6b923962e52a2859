# Makes the package importable from the build directory, with its library in it.
set(package ${CMAKE_CURRENT_BINARY_DIR}/hone_mlir)
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/hone_mlir
  hone_mlir/*.py hone_mlir/py.typed)
foreach(source ${sources})
  configure_file(hone_mlir/${source} ${package}/${source} COPYONLY)
endforeach()
file(CREATE_LINK ../../lib/libHoneC.so ${package}/libHoneC.so SYMBOLIC)
