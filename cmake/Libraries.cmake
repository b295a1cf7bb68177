# Finds the libraries that have no CMake package, or whose package differs between distributions.

# Makes TARGET from a HEADER and the first of the library NAMES that is found. To choose other files, set
# TARGET_LIBRARY and TARGET_INCLUDE_DIR.
function(kernelscope_find target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "NAMES;HEADER_HINTS")
  find_library(${target}_LIBRARY NAMES ${arg_NAMES})
  find_path(${target}_INCLUDE_DIR ${arg_HEADER} HINTS ${arg_HEADER_HINTS} PATH_SUFFIXES ${target})
  if(NOT ${target}_LIBRARY OR NOT ${target}_INCLUDE_DIR)
    message(FATAL_ERROR "${target} or its header ${arg_HEADER} was not found. docs/installing.md names its package.")
  endif()
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${${target}_LIBRARY}
                                             INTERFACE_INCLUDE_DIRECTORIES ${${target}_INCLUDE_DIR})
endfunction()

# OpenCL's C++ header is a package of its own on most distributions.
find_path(OpenCL_CLHPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)
add_library(KernelScope::clhpp INTERFACE IMPORTED GLOBAL)
target_include_directories(KernelScope::clhpp INTERFACE ${OpenCL_CLHPP_INCLUDE_DIR})
target_link_libraries(KernelScope::clhpp INTERFACE OpenCL::OpenCL)

if(KERNELSCOPE_PROGRAMS)
  kernelscope_find(libcsv HEADER csv.h NAMES csv)
  kernelscope_find(MiniZip HEADER minizip/unzip.h NAMES minizip)
  find_path(RapidJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
  add_library(RapidJSON INTERFACE IMPORTED)
  target_include_directories(RapidJSON INTERFACE ${RapidJSON_INCLUDE_DIR})
endif()

if(KERNELSCOPE_WINDOW)
  # A library whose name does not say Qt 6 is built for Qt 5.
  kernelscope_find(QCustomPlot HEADER qcustomplot.h NAMES QCustomPlotQt6 qcustomplot-qt6 qcustomplot_qt6)
  kernelscope_find(QScintilla HEADER Qsci/qsciscintilla.h NAMES qscintilla2_qt6 HEADER_HINTS ${Qt6Core_INCLUDE_DIRS})

  # Each distribution has its own folder for the font.
  list(TRANSFORM CMAKE_SYSTEM_PREFIX_PATH APPEND /share/fonts OUTPUT_VARIABLE font_folders)
  list(APPEND font_folders $ENV{HOME}/.local/share/fonts)
  list(TRANSFORM font_folders APPEND /MaterialIcons-Regular.ttf OUTPUT_VARIABLE font_patterns)
  file(GLOB_RECURSE fonts ${font_patterns})
  list(TRANSFORM fonts REPLACE /[^/]*$ "" OUTPUT_VARIABLE font_folders)
  find_file(ICON_FONT MaterialIcons-Regular.ttf PATHS ${font_folders})
  if(NOT ICON_FONT)
    message(FATAL_ERROR "The window's icons need the font MaterialIcons-Regular.ttf. docs/installing.md names its "
                        "package. To use a file elsewhere, add -DICON_FONT=FILE.")
  endif()
endif()
