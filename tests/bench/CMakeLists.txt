find_package(Boost 1.74 CONFIG QUIET)
if(Boost_FOUND)
  add_executable(kernelscope-bench main.cpp contest.cpp scenarios.cpp boost_backend.cpp)
  target_link_libraries(kernelscope-bench PRIVATE kernelscope_opencl kernelscope_formats CLI11::CLI11 Boost::headers)

  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    set(KERNELSCOPE_CUB_ARCHITECTURES 90 CACHE STRING "The GPUs that the CUB peer is built for")
    add_library(kernelscope_cub STATIC cub_calls.cu)
    set_target_properties(kernelscope_cub PROPERTIES CUDA_STANDARD 17
                                                     CUDA_ARCHITECTURES "${KERNELSCOPE_CUB_ARCHITECTURES}")
    target_sources(kernelscope-bench PRIVATE cub_backend.cpp)
    target_link_libraries(kernelscope-bench PRIVATE kernelscope_cub)
    target_compile_definitions(kernelscope-bench PRIVATE KERNELSCOPE_HAS_CUB)
  endif()
endif()

add_executable(kernelscope-window-bench window_bench.cpp)
target_link_libraries(kernelscope-window-bench PRIVATE kernelscope_window)
add_dependencies(kernelscope-window-bench kernelscope-worker)

add_executable(kernelscope-rows-bench rows_bench.cpp)
target_link_libraries(kernelscope-rows-bench PRIVATE kernelscope_window)

add_executable(kernelscope-timeline-bench timeline_bench.cpp)
target_link_libraries(kernelscope-timeline-bench PRIVATE kernelscope_window)

add_executable(kernelscope-search-bench search_bench.cpp)
target_link_libraries(kernelscope-search-bench PRIVATE kernelscope_search_learning kernelscope_formats CLI11::CLI11)
