find_package(Qt6 REQUIRED COMPONENTS Test)

kernelscope_library(support USES kernelscope_cases Qt6::Test)
target_compile_definitions(kernelscope_support INTERFACE RESOURCES="${PROJECT_SOURCE_DIR}/resources")

# The suite in FOLDER/NAME_test.cpp. Its program lies beside the worker, where it looks for it.
function(kernelscope_suite folder name)
  add_executable(${name}_test ${folder}/${name}_test.cpp)
  set_target_properties(${name}_test PROPERTIES AUTOMOC ON)
  target_link_libraries(${name}_test PRIVATE kernelscope_support ${ARGN})
endfunction()

# Runs a suite, or only its FUNCTIONS, with the given NAME=VALUE settings in its environment.
function(kernelscope_run title name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" FUNCTIONS)
  add_test(NAME ${title} COMMAND ${name}_test ${arg_FUNCTIONS})
  set_tests_properties(${title} PROPERTIES TIMEOUT 1500 ENVIRONMENT
                       "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=1200000;${arg_UNPARSED_ARGUMENTS}")
endfunction()

function(kernelscope_test folder name)
  kernelscope_suite(${folder} ${name} ${ARGN})
  # PoCL's two drivers make two real devices on any machine.
  kernelscope_run(${name} ${name} "POCL_DEVICES=pthread basic")
endfunction()

kernelscope_test(model model)
kernelscope_test(model device_selection)
kernelscope_test(formats dispatch_file kernelscope_formats)
kernelscope_test(formats data_file kernelscope_formats)
kernelscope_test(formats results_csv kernelscope_formats)
kernelscope_test(formats results_json kernelscope_formats)
kernelscope_test(analysis analysis kernelscope_analysis)
kernelscope_test(analysis changes kernelscope_analysis)
kernelscope_test(analysis findings kernelscope_analysis)
kernelscope_test(analysis tuner kernelscope_analysis)
kernelscope_test(cases reference)
kernelscope_test(cases planner)
kernelscope_test(setup job_file kernelscope_setup)
kernelscope_test(classroom lesson kernelscope_classroom)
add_dependencies(lesson_test kernelscope-worker)
kernelscope_test(opencl library kernelscope_opencl)
kernelscope_test(measure validation kernelscope_measure)
kernelscope_test(measure own_kernel kernelscope_measure kernelscope_setup)
kernelscope_test(measure host kernelscope_measure)
kernelscope_test(measure oclgrind kernelscope_measure)
find_library(OCLGRIND_ICD oclgrind-rt-icd PATH_SUFFIXES oclgrind)
target_compile_definitions(oclgrind_test PRIVATE OCLGRIND_ICD="${OCLGRIND_ICD}")
kernelscope_test(workers workers kernelscope_setup)
foreach(name IN ITEMS cli investigate own_kernels exercises)
  kernelscope_test(app ${name} kernelscope_formats)
  add_dependencies(${name}_test kernelscope-cli kernelscope)
endforeach()
foreach(name IN ITEMS window investigation editor classroom)
  kernelscope_test(ui ${name} kernelscope_window)
  add_dependencies(${name}_test kernelscope)
endforeach()
add_dependencies(workers_test kernelscope-worker)
target_link_libraries(editor_test PRIVATE ${QSCINTILLA_LIBRARY})

kernelscope_suite(measure kernels kernelscope_measure)
foreach(case IN ITEMS square reduce scan compact histogram halve copy)
  kernelscope_run(kernels_${case} kernels KERNELSCOPE_TEST_CASE=${case})
endforeach()
# Here a group that waited for a later one would wait for ever.
kernelscope_run(kernels_one_thread kernels POCL_DEVICES=basic FUNCTIONS singlePassesRepeatOnFreshData
                tilesThatNeverReportAreAddedUpByOthers)

add_subdirectory(bench)
