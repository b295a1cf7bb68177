# Finds Oclgrind's headers, and those of the very LLVM that it was built with.
find_library(Oclgrind_LIBRARY oclgrind)
find_path(Oclgrind_INCLUDE_DIR oclgrind/Plugin.h)

function(kernelscope_is_oclgrinds_llvm result folder)
  set(config ${folder}/llvm/Config/llvm-config.h)
  if(EXISTS ${config})
    file(STRINGS ${config} same_version REGEX "#define LLVM_VERSION_MAJOR ${Oclgrind_LLVM_VERSION}$")
  endif()
  if(NOT same_version)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(Oclgrind_LIBRARY)
  execute_process(COMMAND ldd ${Oclgrind_LIBRARY} OUTPUT_VARIABLE needed ERROR_QUIET)
  if(needed MATCHES "libLLVM(-|\\.so\\.)([0-9]+)[^ ]* => ([^\n]*)/libLLVM")
    set(Oclgrind_LLVM_VERSION ${CMAKE_MATCH_2})
    # Debian's folder, Fedora's and Arch's for an LLVM that is not the system's newest, and the library's own prefix.
    find_path(Oclgrind_LLVM_INCLUDE_DIR llvm/Analysis/LoopInfo.h VALIDATOR kernelscope_is_oclgrinds_llvm
              HINTS /usr/lib/llvm-${Oclgrind_LLVM_VERSION}/include /usr/lib64/llvm${Oclgrind_LLVM_VERSION}/include
                    /usr/lib/llvm${Oclgrind_LLVM_VERSION}/include ${CMAKE_MATCH_3}/../include)
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Oclgrind REQUIRED_VARS Oclgrind_LIBRARY Oclgrind_INCLUDE_DIR Oclgrind_LLVM_INCLUDE_DIR)
