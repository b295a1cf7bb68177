add_compile_options(${light_optimisation})

# What the pages share.
kernelscope_library(style USES kernelscope_analysis Qt6::Widgets PRIVATE Qt6::Svg)
kernelscope_library(plots MOC USES kernelscope_style kernelscope_classroom kernelscope_search
                    PRIVATE QCustomPlot Qt6::PrintSupport)
kernelscope_library(editor MOC USES kernelscope_style PRIVATE QScintilla Qt6::PrintSupport)
kernelscope_library(widgets MOC USES kernelscope_style)
kernelscope_library(models MOC USES kernelscope_style kernelscope_answers kernelscope_classroom kernelscope_workflows Qt6::Concurrent)
kernelscope_library(workspace MOC USES kernelscope_models)
kernelscope_library(timeline MOC USES kernelscope_recording kernelscope_style)
kernelscope_library(lines USES kernelscope_classroom kernelscope_style)
kernelscope_library(setup MOC USES kernelscope_widgets kernelscope_workspace)
kernelscope_library(results MOC USES kernelscope_plots kernelscope_setup)

# The pages, and the window that arranges them.
kernelscope_library(start USES kernelscope_setup)
kernelscope_library(benchmark MOC USES kernelscope_results)
kernelscope_library(teaching MOC USES kernelscope_editor kernelscope_lines kernelscope_widgets kernelscope_workspace)
kernelscope_library(lessons MOC USES kernelscope_teaching kernelscope_timeline kernelscope_plots)
kernelscope_library(kernel MOC USES kernelscope_lessons kernelscope_results)
kernelscope_library(application MOC USES kernelscope_recording_control kernelscope_timeline kernelscope_widgets kernelscope_workspace)
kernelscope_library(window MOC USES kernelscope_application kernelscope_benchmark kernelscope_kernel kernelscope_start)

set(application_icon ${PROJECT_SOURCE_DIR}/resources/packaging/kernelscope.svg)
set_property(SOURCE ${ICON_FONT} PROPERTY QT_RESOURCE_ALIAS MaterialIcons-Regular.ttf)
set_property(SOURCE ${application_icon} PROPERTY QT_RESOURCE_ALIAS kernelscope.svg)
qt_add_resources(kernelscope_style icons PREFIX / FILES ${ICON_FONT} ${application_icon})

set(examples_folder ${PROJECT_SOURCE_DIR}/resources/examples)
file(GLOB examples CONFIGURE_DEPENDS ${examples_folder}/*.cl ${examples_folder}/*.h ${examples_folder}/*.py
     ${examples_folder}/*.toml ${examples_folder}/*.ksr)
qt_add_resources(kernelscope_models examples PREFIX /examples BASE ${examples_folder} FILES ${examples})

# The manual, with the files that it links to.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/* ${examples_folder}/*
     ${PROJECT_SOURCE_DIR}/resources/classroom/lessons/*.toml)
list(FILTER manual EXCLUDE REGEX "\\.(ksr|pyc)$")
qt_add_resources(kernelscope_window manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
                 FILES ${manual} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md)
