add_compile_options(${light_optimisation})

kernelscope_library(common USES kernelscope_runs CLI11::CLI11)

kernelscope_program(kernelscope-worker worker kernelscope_inspect_counters kernelscope_opencl kernelscope_workers)
kernelscope_program(kernelscope-cli cli kernelscope_common kernelscope_answers kernelscope_classroom kernelscope_workflows)

# This is loaded into other people's programs, so it brings its own C++ runtime and links nothing else.
file(GLOB recorder_sources CONFIGURE_DEPENDS recorder/*.cpp recorder/*.hpp)
add_library(kernelscope-recorder MODULE ${recorder_sources} ../core/base/tokens.cpp ../core/jobs/declared_variables.cpp)
target_include_directories(kernelscope-recorder PRIVATE ../core)
target_include_directories(kernelscope-recorder SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(kernelscope-recorder PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_compile_options(kernelscope-recorder PRIVATE $<$<CONFIG:Release>:-O2>)
target_link_libraries(kernelscope-recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(kernelscope-recorder PRIVATE LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/recorder/exports.map)
if(sanitizers)
  # Extensions' functions are called through wrappers of one type on purpose, as extensions.cpp explains.
  target_compile_options(kernelscope-recorder PRIVATE -fno-sanitize=function)
else()
  target_link_options(kernelscope-recorder PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
set_target_properties(kernelscope-recorder PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The dynamic linker loads this before anything else, so it cannot have a sanitizer's runtime.
add_library(kernelscope-loader-switch MODULE loader-switch/loader_switch.cpp)
target_include_directories(kernelscope-loader-switch PRIVATE ../core)
target_compile_options(kernelscope-loader-switch PRIVATE -O2 -fno-exceptions -fno-sanitize=all)
target_link_options(kernelscope-loader-switch PRIVATE -fno-sanitize=all LINKER:--as-needed)
set_target_properties(kernelscope-loader-switch PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_dependencies(kernelscope-cli kernelscope-worker kernelscope-recorder kernelscope-loader-switch)

# Oclgrind's and LLVM's functions are left undefined, and come from the Oclgrind that loads this. Packages then
# need neither of the two.
if(Oclgrind_FOUND)
  file(GLOB plugin_sources CONFIGURE_DEPENDS simulator-plugin/*.cpp simulator-plugin/*.hpp)
  add_library(kernelscope-simulator MODULE ${plugin_sources})
  target_include_directories(kernelscope-simulator SYSTEM PRIVATE ${Oclgrind_INCLUDE_DIR} ${Oclgrind_LLVM_INCLUDE_DIR}
                             ${OpenCL_INCLUDE_DIRS})
  # Oclgrind has no type information. AddressSanitizer misreads the allocators in the headers of an unchecked LLVM.
  target_compile_options(kernelscope-simulator PRIVATE -O2 -fno-access-control -fno-rtti -fno-sanitize=address,vptr)
  target_link_libraries(kernelscope-simulator PRIVATE kernelscope_model)
  set_target_properties(kernelscope-simulator PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(kernelscope-cli kernelscope-simulator)
endif()

if(KERNELSCOPE_WINDOW)
  kernelscope_program(kernelscope gui kernelscope_common kernelscope_window)
  add_dependencies(kernelscope kernelscope-cli)
endif()
