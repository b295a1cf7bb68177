kernelscope_library(model USES fmt::fmt)
target_compile_definitions(kernelscope_model PUBLIC KERNELSCOPE_VERSION="${PROJECT_VERSION}")

kernelscope_library(cases USES kernelscope_model TBB::tbb PRIVATE muparser::muparser)
# The host baseline marks its loops with `omp simd`, which needs no OpenMP runtime.
target_compile_options(kernelscope_cases PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl)
set(embed_script ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(
  OUTPUT embedded_kernels.cpp
  COMMAND ${CMAKE_COMMAND} -DKERNELS=${PROJECT_SOURCE_DIR}/kernels -DOUTPUT=embedded_kernels.cpp -P ${embed_script}
  DEPENDS ${kernels} ${embed_script}
  VERBATIM)
target_sources(kernelscope_cases PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_kernels.cpp)

kernelscope_library(opencl USES kernelscope_model OpenCL::OpenCL Threads::Threads)
target_compile_definitions(kernelscope_opencl PUBLIC CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120
                                                     CL_HPP_MINIMUM_OPENCL_VERSION=120)

kernelscope_library(measure USES kernelscope_cases kernelscope_opencl)
kernelscope_library(formats USES kernelscope_model Qt6::Core ${CSV_LIBRARY} PRIVATE tomlplusplus::tomlplusplus)
kernelscope_library(analysis USES kernelscope_model)
kernelscope_library(workers MOC USES kernelscope_formats)
kernelscope_library(setup MOC USES kernelscope_analysis kernelscope_cases kernelscope_workers)
