cmake_minimum_required(VERSION 4.4)
project(User LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(Hone GIT_REPOSITORY ${HONE_URL} GIT_TAG ${HONE_COMMIT})
FetchContent_MakeAvailable(Hone)

foreach(name minimal threads)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE Hone::Hone)
endforeach()
