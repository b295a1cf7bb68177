cmake_minimum_required(VERSION 3.25)
project(Example LANGUAGES CXX)

set(KERNELSCOPE_GIT_URL "" CACHE STRING "Build KernelScope from this repository, in place of an installed one")
if(KERNELSCOPE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(KernelScope GIT_REPOSITORY ${KERNELSCOPE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(KernelScope)
else()
  find_package(KernelScope 0.1 REQUIRED)
endif()

add_executable(example main.cpp)
target_link_libraries(example PRIVATE KernelScope::kernelscope)
