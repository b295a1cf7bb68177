#include "opencl/kernel.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <map>

namespace kernelscope {

Kernel::Kernel(Device device, const std::string& source, const std::string& name, const std::string& options)
    : device_(std::move(device)) {
    const cl::Program program = device_.build(source, options);
    try {
        kernel_ = cl::Kernel(program, name.c_str());
    } catch (const cl::Error& error) {
        if (error.err() == CL_INVALID_KERNEL_NAME) {
            const std::string names = program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
            throw MissingKernel(
                "the source has no kernel named \"{}\"{}", name,
                names.empty() ? "" : fmt::format("; it has {}", fmt::join(split(names, ';'), ", ")));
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

void Kernel::setValue(std::size_t index, std::span<const std::byte> bytes) {
    kernel_.setArg(static_cast<cl_uint>(index), bytes.size(), bytes.data());
}

void Kernel::setLocalMemory(std::size_t index, std::uint64_t bytes) {
    kernel_.setArg(static_cast<cl_uint>(index), cl::Local(bytes));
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

std::optional<KernelSignature> Kernel::signature() const {
    const std::map<cl_kernel_arg_address_qualifier, AddressSpace> spaces{
        {CL_KERNEL_ARG_ADDRESS_GLOBAL, AddressSpace::Global},
        {CL_KERNEL_ARG_ADDRESS_CONSTANT, AddressSpace::Constant},
        {CL_KERNEL_ARG_ADDRESS_LOCAL, AddressSpace::Local},
        {CL_KERNEL_ARG_ADDRESS_PRIVATE, AddressSpace::Private}};
    KernelSignature signature{std::string(trimmed(kernel_.getInfo<CL_KERNEL_FUNCTION_NAME>()))};
    try {
        for (cl_uint index = 0; index < kernel_.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
            const AddressSpace space = spaces.at(kernel_.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index));
            const bool isConst =
                (kernel_.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
            signature.parameters.push_back(
                {std::string(trimmed(kernel_.getArgInfo<CL_KERNEL_ARG_NAME>(index))),
                 std::string(trimmed(kernel_.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index))), space,
                 space == AddressSpace::Constant || (isConst && space == AddressSpace::Global)});
        }
    } catch (const cl::Error& error) {
        if (error.err() == CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
            return std::nullopt;
        }
        throw;
    }
    return signature;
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

std::vector<KernelSignature> signaturesIn(const Device& device, const std::string& source,
                                          const std::string& options) {
    const std::string allOptions = options + " -cl-kernel-arg-info";
    std::vector<KernelSignature> signatures;
    for (const std::string& name :
         split(device.build(source, allOptions).getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';')) {
        if (!name.empty()) {
            signatures.push_back(
                Kernel(device, source, name, allOptions).signature().value_or(KernelSignature{name}));
        }
    }
    return signatures;
}

} // namespace kernelscope
