# Finds Oclgrind's headers, and those of the very LLVM that it was built with.
find_library(Oclgrind_LIBRARY oclgrind)
find_path(Oclgrind_INCLUDE_DIR oclgrind/Plugin.h)
if(Oclgrind_LIBRARY)
  execute_process(COMMAND ldd ${Oclgrind_LIBRARY} OUTPUT_VARIABLE needed ERROR_QUIET)
  if(needed MATCHES "libLLVM(-|\\.so\\.)([0-9]+)")
    set(Oclgrind_LLVM_VERSION ${CMAKE_MATCH_2})
    find_path(Oclgrind_LLVM_INCLUDE_DIR llvm/Analysis/LoopInfo.h HINTS /usr/lib/llvm-${Oclgrind_LLVM_VERSION}/include)
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Oclgrind REQUIRED_VARS Oclgrind_LIBRARY Oclgrind_INCLUDE_DIR Oclgrind_LLVM_INCLUDE_DIR)
