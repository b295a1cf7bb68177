// A driver reports the size of a program's variables, but that does not settle it. Intel's counts constants
// too, and PoCL 3 reports 0 for variables that it does keep. So the source decides where it can.

#include "global_variables.hpp"

#include "base/tokens.hpp"
#include "jobs/declared_variables.hpp"

namespace kernelscope::recorder {

bool hasGlobalVariables(const Program& program, cl_program handle, cl_device_id device) {
    const auto hasOption = [&](const char* option) {
        return program.options.find(option) != std::string::npos;
    };
    const bool allowsThem =
        hasOption("-cl-std=CL2") || hasOption("-cl-std=CL3") || hasOption("-cl-std=CLC++");
    bool hasIncludes = false;
    bool hasConstants = false;
    for (const Unit& unit : program.units) {
        if (declaresGlobalVariable(unit.source, allowsThem)) {
            return true;
        }
        hasIncludes = hasIncludes || unit.source.find("include") != std::string::npos;
        for (const std::string_view token : tokensOf(unit.source)) {
            hasConstants = hasConstants || isAmong(token, {"constant", "__constant", "printf"});
        }
    }
    // A macro or a header may hide a variable. The driver's size shows that, unless constants explain it.
    const bool goesByDriver = !program.hasSource || (allowsThem && (hasIncludes || !hasConstants));
    return goesByDriver &&
           ask<std::size_t>(driver.clGetProgramBuildInfo, handle, device,
                            cl_program_build_info{CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE}) > 0;
}

} // namespace kernelscope::recorder
