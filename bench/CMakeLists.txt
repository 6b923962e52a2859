add_executable(hone-bench-interfaces interfaces.cpp)
target_link_libraries(hone-bench-interfaces PRIVATE Hone HoneC)
