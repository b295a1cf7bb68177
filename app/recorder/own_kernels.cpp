#include "own_kernels.hpp"

#include "arguments.hpp"

namespace kernelscope::recorder {
namespace {

OwnProgram programWithText(const std::string& source, cl_context context) {
    const char* text = source.c_str();
    return OwnProgram(driver.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr));
}

/// `status` is the outcome of building, compiling or linking the program.
void requireBuilt(cl_int status, cl_program program, cl_device_id device) {
    if (status == CL_SUCCESS) {
        return;
    }
    std::string log = "OpenCL error " + std::to_string(status);
    if (program != nullptr) {
        log = askText(driver.clGetProgramBuildInfo, program, device,
                      cl_program_build_info{CL_PROGRAM_BUILD_LOG});
    }
    throw OverrideFailure{"the source does not compile:\n" + log};
}

OwnProgram compiled(const Unit& unit, cl_context context, cl_device_id device) {
    std::vector<OwnProgram> ownedHeaders;
    std::vector<cl_program> headers;
    std::vector<const char*> names;
    for (const auto& [name, text] : unit.headers) {
        headers.push_back(ownedHeaders.emplace_back(programWithText(text, context)).get());
        names.push_back(name.c_str());
    }
    OwnProgram program = programWithText(unit.source, context);
    // The lists of an empty vector are null, as OpenCL demands without headers.
    requireBuilt(driver.clCompileProgram(program.get(), 1, &device, unit.options.c_str(),
                                         static_cast<cl_uint>(headers.size()), headers.data(), names.data(),
                                         nullptr, nullptr),
                 program.get(), device);
    return program;
}

OwnProgram built(const std::vector<Unit>& units, cl_context context, cl_device_id device) {
    if (units.size() == 1 && units.front().headers.empty()) {
        OwnProgram program = programWithText(units.front().source, context);
        requireBuilt(
            driver.clBuildProgram(program.get(), 1, &device, units.front().options.c_str(), nullptr, nullptr),
            program.get(), device);
        return program;
    }
    std::vector<OwnProgram> ownedParts;
    std::vector<cl_program> parts;
    for (const Unit& unit : units) {
        parts.push_back(ownedParts.emplace_back(compiled(unit, context, device)).get());
    }
    cl_int status = CL_SUCCESS;
    OwnProgram program(driver.clLinkProgram(context, 1, &device, "", static_cast<cl_uint>(parts.size()),
                                            parts.data(), nullptr, nullptr, &status));
    requireBuilt(status, program.get(), device);
    return program;
}

cl_int passArgument(const Argument& argument, cl_kernel kernel, cl_uint index) {
    // Shared means a pointer into shared virtual memory (SVM), and not CUDA's shared memory.
    if (argument.kind == ksr::ArgumentKind::Shared) {
        return driver.clSetKernelArgSVMPointer(kernel, index, handleIn<const void*>(argument));
    }
    // Local memory has only a size, and a null pointer has no bytes either.
    if (argument.bytes.empty()) {
        return driver.clSetKernelArg(kernel, index, argument.size, nullptr);
    }
    return driver.clSetKernelArg(kernel, index, argument.size, argument.bytes.data());
}

} // namespace

void requireSuccess(cl_int status, const std::string& what) {
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE) {
        throw OverrideFailure{
            "the driver refused the group: it is too large, or the kernel requires another"};
    }
    if (status != CL_SUCCESS) {
        throw OverrideFailure{what + " failed with OpenCL error " + std::to_string(status)};
    }
}

OwnKernel buildKernel(const std::vector<Unit>& units, const std::string& name, cl_context context,
                      cl_device_id device) {
    const std::uint64_t startNs = ksr::clockNs();
    const OwnProgram program = built(units, context, device);
    // The record has no hash of the program, so this build is never reported as a repeat of the program's
    // own.
    Process::current().writeCall(startNs, {Kind::Build});
    OwnKernel kernel(driver.clCreateKernel(program.get(), name.c_str(), nullptr));
    if (!kernel) {
        throw OverrideFailure{"the source has no such kernel"};
    }
    return kernel;
}

void passArguments(const std::vector<Argument>& arguments, cl_kernel kernel) {
    bool fits =
        ask<cl_uint>(driver.clGetKernelInfo, kernel, cl_kernel_info{CL_KERNEL_NUM_ARGS}) == arguments.size();
    for (cl_uint index = 0; fits && index < arguments.size(); ++index) {
        fits = passArgument(arguments[index], kernel, index) == CL_SUCCESS;
    }
    if (!fits) {
        throw OverrideFailure{"the edited kernel takes other arguments than the program's"};
    }
}

} // namespace kernelscope::recorder
