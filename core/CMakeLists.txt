kernelscope_library(base USES fmt::fmt PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(kernelscope_base PUBLIC KERNELSCOPE_VERSION="${PROJECT_VERSION}")

kernelscope_library(model USES kernelscope_base)

kernelscope_library(parallel USES TBB::tbb)

kernelscope_library(plan USES kernelscope_model kernelscope_parallel)
kernelscope_embed(plan kernels *.cl plan/kernel_source.hpp embeddedKernels)

kernelscope_library(jobs USES kernelscope_plan)

kernelscope_library(cases USES kernelscope_plan)
# The host baseline marks its loops with `omp simd`, which needs no OpenMP runtime.
target_compile_options(kernelscope_cases PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)

kernelscope_library(measure USES kernelscope_cases)
kernelscope_library(backends USES kernelscope_jobs kernelscope_measure)

# Each API is one folder, which implements the ComputeDevice of `backends`.
kernelscope_library(opencl USES kernelscope_backends KernelScope::clhpp Threads::Threads)
target_compile_definitions(kernelscope_opencl PUBLIC CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120
                                                     CL_HPP_MINIMUM_OPENCL_VERSION=120)

if(sanitizers)
  # Only these loop over all the data, or over a search's combinations. The rest is slower to optimise than to run.
  foreach(library IN ITEMS base plan jobs cases measure backends)
    target_compile_options(kernelscope_${library} PRIVATE -O1)
  endforeach()
endif()

# The one library that is installed. All of the above is hidden within it.
add_library(kernelscope-library SHARED library/devices.cpp library/plain_threads.cpp library/timing.cpp)
add_library(KernelScope::kernelscope ALIAS kernelscope-library)
target_sources(kernelscope-library PUBLIC FILE_SET HEADERS BASE_DIRS ../include
                                          FILES ../include/kernelscope/kernelscope.hpp)
target_compile_features(kernelscope-library PUBLIC cxx_std_20)
target_link_libraries(kernelscope-library PRIVATE kernelscope_opencl)
target_link_options(kernelscope-library PRIVATE LINKER:--as-needed) # drops oneTBB; see plain_threads.cpp
set_target_properties(kernelscope-library PROPERTIES OUTPUT_NAME kernelscope EXPORT_NAME kernelscope SOVERSION 0
                                                     VERSION ${PROJECT_VERSION} CXX_VISIBILITY_PRESET hidden)
if(NOT KERNELSCOPE_PROGRAMS)
  return()
endif()

kernelscope_library(formats USES kernelscope_model Qt6::Core libcsv RapidJSON PRIVATE MiniZip)
kernelscope_library(jobs/file USES kernelscope_jobs kernelscope_formats
                    PRIVATE tomlplusplus::tomlplusplus)
kernelscope_library(jobs/python USES kernelscope_jobs_file)
kernelscope_embed(jobs_python core/jobs/python/script *.py jobs/python/interpreter.hpp pythonScripts)
kernelscope_library(report USES kernelscope_base Qt6::Core)
kernelscope_library(analysis USES kernelscope_model kernelscope_report)
kernelscope_library(workers MOC USES kernelscope_jobs_python)
kernelscope_library(runs MOC USES kernelscope_analysis kernelscope_cases kernelscope_jobs_file
                    kernelscope_workers)
kernelscope_library(portrait MOC USES kernelscope_runs)
file(GLOB recorded_devices CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/devices/*)
qt_add_resources(kernelscope_portrait recorded_devices PREFIX /devices BASE ${PROJECT_SOURCE_DIR}/resources/devices
                 FILES ${recorded_devices})
kernelscope_library(paired USES kernelscope_runs)
kernelscope_library(search/learning USES kernelscope_base)
target_compile_options(kernelscope_search_learning PRIVATE -fopenmp-simd -fno-trapping-math)
if(sanitizers)
  # A search evaluates a job file's constraints and its own model millions of times.
  target_compile_options(kernelscope_jobs_file PRIVATE -O1)
  target_compile_options(kernelscope_search_learning PRIVATE -O1)
endif()
kernelscope_library(search USES kernelscope_paired kernelscope_search_learning)
kernelscope_library(inspect MOC USES kernelscope_runs)
kernelscope_library(inspect/lines MOC USES kernelscope_inspect)
kernelscope_library(inspect/instruments USES kernelscope_measure Qt6::Core)
kernelscope_library(inspect/counters USES kernelscope_inspect_instruments kernelscope_formats)
kernelscope_library(recording USES kernelscope_analysis kernelscope_formats)
kernelscope_library(recording/control USES kernelscope_recording kernelscope_workers PRIVATE tomlplusplus::tomlplusplus)
target_compile_definitions(kernelscope_recording_control PRIVATE CL_TARGET_OPENCL_VERSION=120) # only for its constants
target_include_directories(kernelscope_recording_control SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
kernelscope_library(answers USES kernelscope_inspect_lines kernelscope_recording_control kernelscope_search)
kernelscope_library(workflows USES kernelscope_portrait kernelscope_recording_control kernelscope_search)
kernelscope_library(exercises MOC USES kernelscope_inspect_lines)
kernelscope_library(classroom MOC USES kernelscope_exercises kernelscope_recording kernelscope_paired kernelscope_portrait
                    PRIVATE tomlplusplus::tomlplusplus)
set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB_RECURSE exercises CONFIGURE_DEPENDS ${resources}/classroom/exercises/*)
qt_add_resources(kernelscope_exercises exercises PREFIX /resources BASE ${resources} FILES ${exercises})
file(GLOB_RECURSE lessons CONFIGURE_DEPENDS ${resources}/classroom/lessons/* ${resources}/recordings/*)
qt_add_resources(kernelscope_classroom lessons PREFIX /resources BASE ${resources} FILES ${lessons})
