add_compile_options(${light_optimisation})

kernelscope_library(common USES kernelscope_runs CLI11::CLI11)

kernelscope_program(kernelscope-worker worker kernelscope_backends kernelscope_workers)
kernelscope_program(kernelscope-cli cli kernelscope_common kernelscope_classroom kernelscope_search)

add_dependencies(kernelscope-cli kernelscope-worker)

if(KERNELSCOPE_WINDOW)
  kernelscope_program(kernelscope gui kernelscope_common kernelscope_window)
  add_dependencies(kernelscope kernelscope-worker)
endif()
