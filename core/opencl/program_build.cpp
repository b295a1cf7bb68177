#include "opencl/program_build.hpp"

#include "base/digest.hpp"
#include "base/includes.hpp"
#include "base/text.hpp"
#include "opencl/include_folder.hpp"

// This file uses the C API to build. The C++ wrapper fetches the log first, and an error from that would hide
// the cause.

namespace kernelscope {
namespace {

/// Empty if the driver fails to give the log.
std::string buildLogOf(const cl::Program& program, const cl::Device& device) {
    try {
        return std::string(trimmed(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
    } catch (const cl::Error&) {
        return {};
    }
}

/// `status` is the outcome of building or compiling `unit` as `program`.
void requireCompiled(cl_int status, const cl::Program& program, const LinkedUnit& unit,
                     const Device& device) {
    if (status == CL_SUCCESS) {
        return;
    }
    const std::string log = buildLogOf(program, device.handle());
    const bool blamesOptions = status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS;
    // Drivers return various codes for an error in the source, so treat any failure with a log as one.
    if (log.empty() && status != CL_BUILD_PROGRAM_FAILURE && !blamesOptions) {
        throw cl::Error(status, "clBuildProgram");
    }
    // Oclgrind and NVIDIA ignore #line in their logs, and have names of their own for the source.
    const char* driversFileName = device.info().isSimulator() ? "input.cl" : "<kernel>";
    const std::string usersLog = withOriginalLines(log, driversFileName, unit.text);
    if (blamesOptions) {
        throw BuildError("the kernel does not build with the options {}:\n{}", unit.options, usersLog);
    }
    throw BuildError("the kernel does not build:\n{}", usersLog);
}

cl::Program linkUnits(const std::vector<cl::Program>& units, const Device& device) {
    std::vector<cl_program> handles;
    for (const cl::Program& unit : units) {
        handles.push_back(unit.get());
    }
    cl_device_id target = device.handle().get();
    cl_int status = CL_SUCCESS;
    cl::Program program(clLinkProgram(device.context().get(), 1, &target, "",
                                      static_cast<cl_uint>(handles.size()), handles.data(), nullptr, nullptr,
                                      &status));
    if (status != CL_SUCCESS) {
        throw BuildError("the kernel does not link. A function may be missing, or be defined twice.\n{}",
                         buildLogOf(program, device.handle()));
    }
    return program;
}

} // namespace

std::string includeDigestLine(const IncludeFiles& includes) {
    if (includes.folders.empty()) {
        return {};
    }
    Digest digest;
    for (const auto& [path, text] : includes.texts) {
        digest.add(path, text);
    }
    for (const std::string& folder : includes.folders) {
        digest.add(folder);
    }
    for (const LinkedUnit& unit : includes.linked) {
        digest.add(unit.text, unit.options);
    }
    return fmt::format("\n#define KERNELSCOPE_INCLUDES {}\n", digest.text());
}

cl::Program buildProgram(const Device& device, const LinkedUnit& main, const IncludeFiles& includes) {
    // Drivers read included files from disk, so those are written to a temporary folder for the build.
    std::optional<IncludeFolder> folder;
    std::string folderOptions;
    if (!includes.folders.empty()) {
        folderOptions = folder.emplace(includes).options();
    }
    const auto programOf = [&](const LinkedUnit& unit) {
        const std::string text = unit.text + includeDigestLine(includes);
        return cl::Program(device.context(), folder ? folder->redirected(text) : text);
    };
    cl_device_id target = device.handle().get();
    if (includes.linked.empty()) {
        const cl::Program program = programOf(main);
        const std::string options = main.options + folderOptions;
        requireCompiled(clBuildProgram(program.get(), 1, &target, options.c_str(), nullptr, nullptr), program,
                        main, device);
        return program;
    }

    std::vector<LinkedUnit> units{main};
    units.insert(units.end(), includes.linked.begin(), includes.linked.end());
    std::vector<cl::Program> compiled;
    for (const LinkedUnit& unit : units) {
        const cl::Program& program = compiled.emplace_back(programOf(unit));
        // A driver may describe the kernels' parameters only if all units have this option.
        const std::string options = unit.options + folderOptions + " -cl-kernel-arg-info";
        requireCompiled(clCompileProgram(program.get(), 1, &target, options.c_str(), 0, nullptr, nullptr,
                                         nullptr, nullptr),
                        program, unit, device);
    }
    return linkUnits(compiled, device);
}

} // namespace kernelscope
