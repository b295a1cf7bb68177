cmake_minimum_required(VERSION 3.25)
project(KernelScope VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The CPU reference is timed, so an unoptimised build would mislead.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Each target compiles as one unit, which spares reading Qt's headers again for every file. Names in unnamed
# namespaces must therefore differ within a folder.
option(CMAKE_UNITY_BUILD "Compile each target as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(KERNELSCOPE_WERROR "Treat warnings as errors" OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${KERNELSCOPE_WERROR})
set(warnings -Wall -Wextra -Wshadow -Wconversion -Wno-missing-field-initializers)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")
# Generated data and references must not depend on whether the host fuses a multiply and an add.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

option(KERNELSCOPE_SANITIZE "Check memory and undefined behaviour at run time; needs Clang" OFF)
option(KERNELSCOPE_FUZZ "Build kernelscope-fuzz; needs Clang" OFF)
if(KERNELSCOPE_SANITIZE OR KERNELSCOPE_FUZZ)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} $<$<BOOL:${KERNELSCOPE_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_compile_options(-fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/cmake/sanitizer-ignores.txt)
  add_compile_options(-Wno-pass-failed) # checked loops are not vectorised
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

find_package(Qt6 6.4 REQUIRED COMPONENTS Concurrent Core PrintSupport Widgets)
find_package(QCustomPlotQt6 REQUIRED)
find_package(OpenCL REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(muparser REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(RapidJSON REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

include(cmake/Targets.cmake)
add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
