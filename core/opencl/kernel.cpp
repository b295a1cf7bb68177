#include "opencl/kernel.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace kernelscope {
namespace {

/// PoCL puts this before every name that a built-in function has too, such as `step` or `min`.
constexpr auto poclsPrefix = "_cl_";

std::string nameInSource(std::string_view reported) {
    const std::string_view name = trimmed(reported);
    return std::string(name.substr(name.starts_with(poclsPrefix) ? std::strlen(poclsPrefix) : 0));
}

KernelSignature::Parameter parameterOf(const cl::Kernel& kernel, cl_uint index) {
    const std::map<cl_kernel_arg_address_qualifier, AddressSpace> spaces{
        {CL_KERNEL_ARG_ADDRESS_GLOBAL, AddressSpace::Global},
        {CL_KERNEL_ARG_ADDRESS_CONSTANT, AddressSpace::Constant},
        {CL_KERNEL_ARG_ADDRESS_LOCAL, AddressSpace::Local},
        {CL_KERNEL_ARG_ADDRESS_PRIVATE, AddressSpace::Private}};
    const AddressSpace space = spaces.at(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index));
    const auto access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
    const bool isConst =
        (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
    const std::string name = nameInSource(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index));
    const std::string typeName(trimmed(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index)));
    const bool isImage = access != CL_KERNEL_ARG_ACCESS_NONE && !typeName.ends_with('*');
    return {
        .name = name,
        .typeName = typeName,
        .space = space,
        .isConst = isImage ? access == CL_KERNEL_ARG_ACCESS_READ_ONLY
                           : space == AddressSpace::Constant || (isConst && space == AddressSpace::Global),
        .isImage = isImage,
        .isSampler = typeName == "sampler_t",
        .type = TypeFacts::ofBuiltIn(trimmed(typeName.substr(0, typeName.find('*')))).value_or(TypeFacts())};
}

} // namespace

Kernel::Kernel(const Device& device, const std::string& source, const std::string& name,
               const std::string& options)
    : Kernel(device, device.build(source, options), name) {}

Kernel::Kernel(Device device, const cl::Program& program, const std::string& name)
    : device_(std::move(device)) {
    const bool isRenamed =
        std::ranges::count(split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';'), poclsPrefix + name) > 0;
    try {
        kernel_ = cl::Kernel(program, (isRenamed ? poclsPrefix + name : name).c_str());
    } catch (const cl::Error& error) {
        if (error.err() != CL_INVALID_KERNEL_NAME) {
            throw;
        }
        const std::vector<std::string> names = kernelNamesIn(program);
        if (std::ranges::count(names, name) > 0) {
            throw Unsupported("{} cannot run {}, which uses a function or an instruction that it lacks",
                              device_.info().name, name);
        }
        throw MissingKernel("the source has no kernel named \"{}\"{}{}", name,
                            names.empty() ? "" : "; it has ", fmt::join(names, ", "));
    }
}

void Kernel::setArgument(std::size_t index, const UntypedBuffer& buffer) {
    kernel_.setArg(static_cast<cl_uint>(index), buffer.handle());
}

void Kernel::setArgument(std::size_t index, std::uint64_t value) {
    kernel_.setArg(static_cast<cl_uint>(index), cl_ulong{value});
}

void Kernel::setArgument(std::size_t index, const Image& image) {
    kernel_.setArg(static_cast<cl_uint>(index), image.handle());
}

void Kernel::setArgument(std::size_t index, const cl::Sampler& sampler) {
    kernel_.setArg(static_cast<cl_uint>(index), sampler);
}

void Kernel::setNull(std::size_t index) {
    kernel_.setArg(static_cast<cl_uint>(index), cl::Buffer());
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
    return {nameInSource(kernel_.getInfo<CL_KERNEL_FUNCTION_NAME>()), localMemoryBytes(),
            kernel_.getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(device_.handle())};
}

KernelSignature Kernel::signature() const {
    KernelSignature signature{.name = nameInSource(kernel_.getInfo<CL_KERNEL_FUNCTION_NAME>()),
                              .maxGroupSize = maxGroupSize()};
    if (const auto group = kernel_.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device_.handle());
        group[0] > 0) {
        signature.requiredGroup = Extent{group[0], group[1], group[2]}.normalised();
    }
    signature.parameters.resize(kernel_.getInfo<CL_KERNEL_NUM_ARGS>());
    try {
        for (cl_uint index = 0; index < signature.parameters.size(); ++index) {
            signature.parameters[index] = parameterOf(kernel_, index);
        }
    } catch (const cl::Error& error) {
        if (error.err() != CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
            throw;
        }
        signature.describesParameters = false;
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

cl::Event Kernel::enqueue(const Extent& grid, const Extent& group, const Extent& offset) const {
    cl::Event event;
    device_.queue().enqueueNDRangeKernel(
        kernel_, offset == Extent{0, 0, 0} ? cl::NullRange : cl::NDRange(offset.x, offset.y, offset.z),
        {grid.x, grid.y, grid.z}, {group.x, group.y, group.z}, nullptr, &event);
    return event;
}

std::vector<std::string> kernelNamesIn(const cl::Program& program) {
    std::vector<std::string> names = split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';');
    std::erase(names, "");
    std::ranges::transform(names, names.begin(), nameInSource);
    return names;
}

} // namespace kernelscope
