cmake_minimum_required(VERSION 4.4)
project(HoneExamples LANGUAGES C CXX)

if(NOT TARGET Hone::Hone)
  find_package(Hone 0.1 REQUIRED)
endif()

add_executable(minimal-cpp minimal.cpp)
target_link_libraries(minimal-cpp PRIVATE Hone::Hone)

add_executable(minimal-c minimal.c)
target_compile_features(minimal-c PRIVATE c_std_23)
target_link_libraries(minimal-c PRIVATE Hone::HoneC)

add_executable(tiled-matmul tiled-matmul.cpp)
target_link_libraries(tiled-matmul PRIVATE Hone::Hone)
