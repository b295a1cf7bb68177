#include "opencl/kernel.hpp"

#include <algorithm>

namespace kernelscope {

Kernel::Kernel(Device device, const std::string& source, const std::string& name, const std::string& options)
    : device_(std::move(device)) {
    try {
        kernel_ = cl::Kernel(device_.build(source, options), name.c_str());
    } catch (const cl::Error& error) {
        if (error.err() == CL_INVALID_KERNEL_NAME) {
            throw BuildError("the source has no kernel named \"{}\"", name);
        }
        throw;
    }
}

void Kernel::setArgument(std::size_t index, const UntypedBuffer& buffer) {
    kernel_.setArg(static_cast<cl_uint>(index), buffer.handle());
}

void Kernel::setArgument(std::size_t index, std::uint64_t value) {
    kernel_.setArg(static_cast<cl_uint>(index), cl_ulong{value});
}

std::uint64_t Kernel::maxGroupSize() const {
    return kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_.handle());
}

std::uint64_t Kernel::localMemoryBytes() const {
    return kernel_.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_.handle());
}

KernelFacts Kernel::facts() const {
    return {std::string(trimmed(kernel_.getInfo<CL_KERNEL_FUNCTION_NAME>())), localMemoryBytes(),
            kernel_.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device_.handle())};
}

std::string Kernel::buildLog() const {
    const cl::Program program = kernel_.getInfo<CL_KERNEL_PROGRAM>();
    return std::string(trimmed(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_.handle())));
}

std::string Kernel::ptx() const {
    if (device_.info().nvidiaMajor == 0) {
        return {};
    }
    const auto binary = kernel_.getInfo<CL_KERNEL_PROGRAM>().getInfo<CL_PROGRAM_BINARIES>().at(0);
    return {binary.begin(), std::ranges::find(binary, 0)};
}

cl::Event Kernel::enqueue(const Extent& grid, const Extent& group) const {
    cl::Event event;
    device_.queue().enqueueNDRangeKernel(kernel_, cl::NullRange, {grid.x, grid.y, grid.z},
                                         {group.x, group.y, group.z}, nullptr, &event);
    return event;
}

} // namespace kernelscope
