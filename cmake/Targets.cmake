# A library from all the sources in FOLDER. USES is what it may include and link: the linker enforces the
# layers that docs/contributing/architecture.md describes. With MOC, the source of each QObject includes its
# moc_NAME.cpp, which would otherwise be a second unit that reads all the headers again.
function(kernelscope_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "MOC" "" "USES;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
  string(REPLACE / _ target kernelscope_${folder})
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
  set_target_properties(${target} PROPERTIES AUTOMOC ${arg_MOC} CXX_VISIBILITY_PRESET hidden)
endfunction()

function(kernelscope_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

# Builds the text files below FOLDER into a library, as the map that FUNCTION returns.
function(kernelscope_embed library folder pattern header function)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/${pattern})
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
  add_custom_command(
    OUTPUT ${function}.cpp
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/${folder} -DPATTERN=${pattern} -DHEADER=${header}
            -DFUNCTION=${function} -DOUTPUT=${function}.cpp -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(kernelscope_${library} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
endfunction()
