# Run as a script: writes OUTPUT, a C++ file in which FUNCTION, declared in HEADER, gives the text of every file
# below FOLDER that matches PATTERN.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/${PATTERN})
set(entries "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} text)
  string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${HEADER}\"

const std::map<std::string_view, std::string_view>& kernelscope::${FUNCTION}() {
    static const std::map<std::string_view, std::string_view> files{
${entries}};
    return files;
}
")
