# What `cmake --install` and CPack put where.
include(CMakePackageConfigHelpers)
set(packaging ${PROJECT_SOURCE_DIR}/resources/packaging)
set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${data}/doc/kernelscope)

set(package_files ${CMAKE_INSTALL_LIBDIR}/cmake/KernelScope)
install(TARGETS kernelscope-library EXPORT KernelScope FILE_SET HEADERS)
install(EXPORT KernelScope NAMESPACE KernelScope:: FILE KernelScopeConfig.cmake DESTINATION ${package_files})
write_basic_package_version_file(KernelScopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/KernelScopeConfigVersion.cmake DESTINATION ${package_files})

install(FILES README.md CHANGELOG.md ${packaging}/copyright DESTINATION ${manual})
install(DIRECTORY docs DESTINATION ${manual})
install(DIRECTORY resources/examples resources/recordings DESTINATION ${manual}/resources)
install(DIRECTORY resources/classroom/lessons DESTINATION ${manual}/resources/classroom)
foreach(library IN ITEMS libcli11-dev libfmt-dev libtbb-dev libtomlplusplus-dev opencl-clhpp-headers rapidjson-dev)
  install(FILES /usr/share/doc/${library}/copyright RENAME ${library} DESTINATION ${manual}/licences OPTIONAL)
endforeach()

add_custom_target(packaged ALL DEPENDS kernelscope-library)

function(install_program name summary)
  set(script ${PROJECT_SOURCE_DIR}/cmake/ManPage.cmake)
  add_custom_command(
    OUTPUT ${name}.1.gz
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${name}> "-DSUMMARY=${summary}" -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=${name}.1.gz -P ${script}
    DEPENDS ${name} ${script}
    VERBATIM)
  target_sources(packaged PRIVATE ${name}.1.gz)
  install(TARGETS ${name})
  install(FILES ${PROJECT_BINARY_DIR}/${name}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

set(CPACK_DEBIAN_PACKAGE_NAME kernelscope-headless)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS kernelscope)
if(KERNELSCOPE_PROGRAMS)
  install_program(kernelscope-worker "the part of KernelScope that calls OpenCL")
  install_program(kernelscope-cli "time and validate OpenCL kernels")
  install(TARGETS kernelscope-recorder kernelscope-loader-switch DESTINATION lib/kernelscope) # where the programs look
  if(Oclgrind_FOUND)
    install(TARGETS kernelscope-simulator DESTINATION lib/kernelscope)
  endif()
  install(FILES ${packaging}/completion.bash RENAME kernelscope-cli DESTINATION ${data}/bash-completion/completions)
endif()
if(KERNELSCOPE_WINDOW)
  install_program(kernelscope "time, validate and plot OpenCL kernels")
  install(FILES ${packaging}/completion.bash RENAME kernelscope DESTINATION ${data}/bash-completion/completions)
  install(FILES /usr/share/doc/fonts-material-design-icons-iconfont/copyright RENAME material-design-icons
          DESTINATION ${manual}/licences OPTIONAL)
  install(FILES ${packaging}/kernelscope.desktop DESTINATION ${data}/applications)
  install(FILES ${packaging}/kernelscope.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
  install(FILES ${packaging}/org.kernelscope.KernelScope.metainfo.xml DESTINATION ${data}/metainfo)
  set(CPACK_DEBIAN_PACKAGE_NAME kernelscope)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS kernelscope-headless)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core") # loaded at run time, so not found by itself
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The KernelScope authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profiler for OpenCL kernels and devices")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "KernelScope runs square, reduce, scan, compact and histogram kernels, or your\n\
own, checks every output against the CPU, and reports their throughput.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, oclgrind")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openssh-client, python3-numpy")
include(CPack)
