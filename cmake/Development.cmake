# Settings for KernelScope's own builds, which a project that fetches it is spared.
option(BUILD_TESTING "Build the tests and benchmarks; scripts/test does" OFF)
option(KERNELSCOPE_SANITIZE "Check memory and undefined behaviour at run time; needs Clang" OFF)
option(KERNELSCOPE_FUZZ "Build kernelscope-fuzz; needs Clang" OFF)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The CPU reference is timed, so an unoptimised build would mislead.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

if(KERNELSCOPE_SANITIZE OR KERNELSCOPE_FUZZ)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} $<$<BOOL:${KERNELSCOPE_FUZZ}>:-fsanitize=fuzzer-no-link>
                      -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/cmake/sanitizer-ignores.txt
                      -Wno-pass-failed) # checked loops are not vectorised
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
