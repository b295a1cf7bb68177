# Run as a script: writes OUTPUT, a C++ file that holds the text of every kernel below KERNELS.
file(GLOB_RECURSE names RELATIVE ${KERNELS} ${KERNELS}/*.cl)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${KERNELS}/${name} text)
  string(APPEND entries "{\"${name}\", R\"opencl(${text})opencl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"cases/kernel_source.hpp\"
const std::map<std::string_view, std::string_view>& kernelscope::embeddedKernels() {
static const std::map<std::string_view, std::string_view> files{
${entries}};
return files;
}
")
