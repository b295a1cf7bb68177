find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
find_library(OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)

# Nothing here is timed, and optimising it would take longer than running it.
set(quick_to_compile -O0)

foreach(fake IN ITEMS faulty_layer broken_driver)
  add_library(${fake} MODULE fakes/${fake}.cpp)
  target_compile_definitions(${fake} PRIVATE CL_TARGET_OPENCL_VERSION=120 CL_USE_DEPRECATED_OPENCL_1_1_APIS)
endforeach()
target_link_libraries(broken_driver PRIVATE TBB::tbb ${CMAKE_DL_LIBS})
set_target_properties(broken_driver PROPERTIES BUILD_RPATH $ORIGIN)
add_library(old_tbb SHARED fakes/old_tbb.cpp)
set_target_properties(old_tbb PROPERTIES OUTPUT_NAME tbb SOVERSION 12 LIBRARY_OUTPUT_DIRECTORY old)

add_library(stand_in_nvml MODULE fakes/stand_in_nvml.cpp)
set_target_properties(stand_in_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY nvml)

add_executable(kernelscope-sample-program programs/sample_program.cpp)
target_link_libraries(kernelscope-sample-program PRIVATE KernelScope::clhpp Threads::Threads)
target_compile_definitions(kernelscope-sample-program PRIVATE CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=300
                                                              CL_HPP_MINIMUM_OPENCL_VERSION=200 CL_HPP_CL_1_2_DEFAULT_BUILD)
target_compile_options(kernelscope-sample-program PRIVATE -O1)

kernelscope_library(support USES kernelscope_cases kernelscope_jobs Qt6::Test rapidcheck)
target_compile_options(kernelscope_support PUBLIC ${quick_to_compile})
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.8)
  target_compile_options(kernelscope_support PUBLIC -Wno-conversion) # Qt's own QTRY_ macros narrow a count
  # What replaces the functions that later versions deprecate is missing from Qt 6.4.
  target_compile_definitions(kernelscope_support PUBLIC QT_WARN_DEPRECATED_UP_TO=0x060400)
endif()
target_compile_definitions(kernelscope_support PUBLIC RESOURCES="${PROJECT_SOURCE_DIR}/resources"
                           SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples" OCLGRIND_ICD="${OCLGRIND_ICD}"
                           OPENCL_LOADER="${OpenCL_LIBRARY}"
                           FAULTY_LAYER="$<TARGET_FILE:faulty_layer>" BROKEN_DRIVER="$<TARGET_FILE:broken_driver>"
                           NVML_FOLDER="$<TARGET_FILE_DIR:stand_in_nvml>" TBB_LIBRARY="$<TARGET_FILE:TBB::tbb>"
                           OLD_TBB="$<TARGET_FILE:old_tbb>" HAS_OCLGRIND=$<BOOL:${Oclgrind_FOUND}>)

# Runs a suite, or only its FUNCTIONS, with the given NAME=VALUE settings in its environment.
function(kernelscope_run title program suite)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" FUNCTIONS)
  add_test(NAME ${title} COMMAND ${program}_tests ${suite} ${arg_FUNCTIONS})
  # Qt Test exits with 0 when it skips a whole suite, which ctest would report as passed.
  set_tests_properties(${title} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP +: [A-Za-z]+::initTestCase")
  set_tests_properties(${title} PROPERTIES TIMEOUT 1500 ENVIRONMENT
                       "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=1200000;${arg_UNPARSED_ARGUMENTS}")
endfunction()

# One program for the suites in FOLDERS. It lies beside the product's programs, where it looks for them. There are
# few programs, because each costs some seconds of reading headers in the compiler, the sanitizer build and the linter.
function(kernelscope_tests program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;USES;RUNS;EXCEPT")
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  add_executable(${program}_tests ${sources} main.cpp)
  set_target_properties(${program}_tests PROPERTIES AUTOMOC ON)
  target_link_libraries(${program}_tests PRIVATE kernelscope_support ${arg_USES})
  add_dependencies(${program}_tests kernelscope_support ${arg_RUNS})
  foreach(source IN LISTS sources)
    if(source MATCHES "([a-z0-9_]+)_test.cpp$" AND NOT CMAKE_MATCH_1 IN_LIST arg_EXCEPT)
      # PoCL's two drivers make two real devices on any machine.
      kernelscope_run(${CMAKE_MATCH_1} ${program} ${CMAKE_MATCH_1} "POCL_DEVICES=pthread basic")
    endif()
  endforeach()
endfunction()

# Without a device. This program does not link OpenCL, and so shows that `backends` needs none of it.
kernelscope_tests(core FOLDERS model cases backends formats analysis jobs inspect search paired fuzz
                  USES kernelscope_answers kernelscope_backends kernelscope_classroom kernelscope_inspect_counters
                       kernelscope_portrait kernelscope_recording_control kernelscope_search)
# With a device in the test's own process.
kernelscope_tests(measure FOLDERS opencl measure USES kernelscope_opencl kernelscope_runs EXCEPT kernels)
kernelscope_tests(library FOLDERS library USES KernelScope::kernelscope)
# With workers and the other programs as processes.
kernelscope_tests(app FOLDERS workers workflows classroom app recording drivers remote
                  USES kernelscope_classroom kernelscope_workflows
                  RUNS kernelscope-sample-program kernelscope-cli kernelscope faulty_layer broken_driver old_tbb stand_in_nvml)
kernelscope_tests(ui FOLDERS ui USES kernelscope_window QScintilla
                  RUNS kernelscope kernelscope-sample-program faulty_layer)

# The entry point is compiled everywhere, so that it is checked.
add_library(kernelscope_fuzzer OBJECT fuzzer.cpp)
target_link_libraries(kernelscope_fuzzer PUBLIC kernelscope_support)
if(KERNELSCOPE_FUZZ)
  add_executable(kernelscope-fuzz fuzz/targets.cpp)
  target_link_libraries(kernelscope-fuzz PRIVATE kernelscope_fuzzer kernelscope_classroom kernelscope_recording_control
                                                 kernelscope_inspect_counters kernelscope_search -fsanitize=fuzzer)
endif()

if(sanitizers)
  # Its kernels include files by new paths each time, so PoCL has none cached, and its compiler leaks.
  set_property(TEST compiler_facts APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
  # Only a program with the sanitizers' runtime can load a recorder that was built with them.
  set_property(TEST third_party PROPERTY DISABLED ON)
  # The recorder and the sample program never free what must last until the end.
  set_property(TEST record capture apply tune_program application APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
  # Oclgrind deletes an image as if it were a buffer.
  set_property(TEST own_kernels PROPERTY ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::new_delete_type_mismatch=0)
  return() # a sanitizer sees nothing of a kernel
endif()

foreach(case IN ITEMS square reduce scan compact histogram halve copy)
  kernelscope_run(kernels_${case} measure kernels KERNELSCOPE_TEST_CASE=${case})
endforeach()

# The other real drivers, and PoCL with odd limits.
set(tour FUNCTIONS autoPassesAtAnySize everyVariantRuns anyJobAgreesWithItsReference)
kernelscope_run(kernels_groups_of_1 measure kernels POCL_MAX_WORK_GROUP_SIZE=1 KERNELSCOPE_TEST_THIRD=1 ${tour})
kernelscope_run(kernels_groups_of_12 measure kernels POCL_MAX_WORK_GROUP_SIZE=12 KERNELSCOPE_TEST_THIRD=2 ${tour})
kernelscope_run(kernels_groups_of_64 measure kernels POCL_MAX_WORK_GROUP_SIZE=64 KERNELSCOPE_TEST_THIRD=3 ${tour})
kernelscope_run(kernels_in_1_gib measure kernels POCL_MEMORY_LIMIT=1 KERNELSCOPE_TEST_THIRD=1 ${tour})
# Here a group that waited for a later one would wait for ever.
kernelscope_run(kernels_one_thread measure kernels POCL_DEVICES=basic KERNELSCOPE_TEST_THIRD=2 ${tour}
                singlePassesRepeatOnFreshData tilesThatNeverReportAreAddedUpByOthers)
kernelscope_run(kernels_llvmpipe measure kernels OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe ${tour}
                theAutomaticGridKeepsLoopsShortEnough anyNumberOfBins)
if(Oclgrind_FOUND)
  kernelscope_run(kernels_oclgrind measure kernels OCL_ICD_VENDORS=${OCLGRIND_ICD} FUNCTIONS autoPassesAtAnySize)
endif()

# Here only to be compiled and linted. tests/packages/run builds it as a user would.
add_executable(library_example ../resources/examples/library/main.cpp)
target_link_libraries(library_example PRIVATE KernelScope::kernelscope)

# Likewise, the program that a lesson's recordings are of.
add_executable(smooth_example ../resources/recordings/smooth.cpp)
target_link_libraries(smooth_example PRIVATE KernelScope::clhpp)

add_subdirectory(bench)
