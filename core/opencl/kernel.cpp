#include "opencl/kernel.hpp"

#include "base/text.hpp"
#include "opencl/events.hpp"
#include "opencl/image.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace kernelscope {
namespace {

/// If a kernel or a parameter has the name of a built-in function, such as `step` or `min`, PoCL renames it
/// by putting this in front.
constexpr auto poclsPrefix = "_cl_";

/// OpenCL's name for a kernel's largest work-group, which the error message quotes.
constexpr auto nameOfGroupLimit = "CL_KERNEL_WORK_GROUP_SIZE";

/// Takes PoCL's prefix off a name that the driver has reported.
std::string nameInSource(std::string_view reported) {
    std::string_view name = trimmed(reported);
    if (name.starts_with(poclsPrefix)) {
        name.remove_prefix(std::strlen(poclsPrefix));
    }
    return std::string(name);
}

/// Describes one parameter from the driver's argument information.
KernelSignature::Parameter parameterOf(const cl::Kernel& kernel, cl_uint index) {
    const std::map<cl_kernel_arg_address_qualifier, AddressSpace> spaces{
        {CL_KERNEL_ARG_ADDRESS_GLOBAL, AddressSpace::Global},
        {CL_KERNEL_ARG_ADDRESS_CONSTANT, AddressSpace::Constant},
        {CL_KERNEL_ARG_ADDRESS_LOCAL, AddressSpace::Local},
        {CL_KERNEL_ARG_ADDRESS_PRIVATE, AddressSpace::Private}};
    const AddressSpace space = spaces.at(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index));
    const auto access = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index);
    const bool hasConstQualifier =
        (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
    const std::string name = nameInSource(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index));
    const std::string typeName(trimmed(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index)));
    // An image shows by its access qualifier, such as read_only. A pointer is no image, whatever the driver
    // says.
    const bool isImage = access != CL_KERNEL_ARG_ACCESS_NONE && !typeName.ends_with('*');
    bool isReadOnly = space == AddressSpace::Constant || (hasConstQualifier && space == AddressSpace::Global);
    if (isImage) {
        isReadOnly = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    }
    // The type without its `*`. It stays unknown here unless it is spelt as a built-in one, such as float4.
    const TypeFacts type =
        TypeFacts::ofBuiltIn(trimmed(typeName.substr(0, typeName.find('*')))).value_or(TypeFacts());
    return {.name = name,
            .typeName = typeName,
            .space = space,
            .isConst = isReadOnly,
            .isImage = isImage,
            .isSampler = typeName == "sampler_t",
            .type = type};
}

} // namespace

Kernel::Kernel(const Device& device, const std::string& source, const std::string& name,
               const std::string& options)
    : Kernel(device, device.build(source, options), name) {}

Kernel::Kernel(Device device, const cl::Program& program, const std::string& name)
    : device_(std::move(device)) {
    std::string driversName = name;
    if (std::ranges::count(split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';'), poclsPrefix + name) > 0) {
        driversName = poclsPrefix + name;
    }
    try {
        kernel_ = cl::Kernel(program, driversName.c_str());
    } catch (const cl::Error& error) {
        if (error.err() != CL_INVALID_KERNEL_NAME) {
            throw;
        }
        // A driver may list a kernel and still reject its name, if it could not compile it for this device.
        const std::vector<std::string> names = kernelNamesIn(program);
        if (std::ranges::count(names, name) > 0) {
            throw Unsupported("{} cannot run {}, which uses a function or an instruction that it lacks",
                              device_.info().name, name);
        }
        if (names.empty()) {
            throw MissingKernel("the source has no kernel named \"{}\"", name);
        }
        throw MissingKernel("the source has no kernel named \"{}\"; it has {}", name, fmt::join(names, ", "));
    }
}

void Kernel::setBuffer(std::size_t index, const DeviceMemory& buffer) {
    kernel_.setArg(static_cast<cl_uint>(index), asOpencl(buffer).handle());
}

void Kernel::setImage(std::size_t index, const DeviceImage& image) {
    kernel_.setArg(static_cast<cl_uint>(index), static_cast<const Image&>(image).handle());
}

void Kernel::setSampler(std::size_t index, const Sampler& sampler) {
    cl::Sampler& made = samplers_[sampler];
    if (made.get() == nullptr) {
        made = makeSampler(device_, sampler);
    }
    kernel_.setArg(static_cast<cl_uint>(index), made);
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

// NVIDIA's driver can launch the work-group size that the source requires, even above its reported limit. Its
// devices are therefore not tested here, but in launch().
void Kernel::requireGroupFits(std::uint64_t size) const {
    const std::uint64_t limit = maxGroupSize();
    // The major compute capability is 0 for other vendors.
    if (size > limit && device_.info().nvidiaMajor == 0) {
        throw GroupTooLarge(size, limit, nameOfGroupLimit);
    }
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
    // The driver gives zeros unless the source requires a group size.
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
    // NVIDIA's program binary is the PTX text, which ends at a zero byte.
    const auto binary = kernel_.getInfo<CL_KERNEL_PROGRAM>().getInfo<CL_PROGRAM_BINARIES>().at(0);
    return {binary.begin(), std::ranges::find(binary, 0)};
}

cl::Event Kernel::enqueue(const Extent& grid, const Extent& group, const Extent& offset,
                          std::uint64_t dimensions) const {
    const auto rangeOf = [&](const Extent& extent) -> cl::NDRange {
        if (dimensions >= 3 || grid.z > 1) {
            return {extent.x, extent.y, extent.z};
        }
        if (dimensions == 2 || grid.y > 1) {
            return {extent.x, extent.y};
        }
        return {extent.x};
    };
    cl::NDRange firstIds = cl::NullRange;
    if (offset != Extent{0, 0, 0}) {
        firstIds = rangeOf(offset);
    }
    cl::Event event;
    device_.queue().enqueueNDRangeKernel(kernel_, firstIds, rangeOf(grid), rangeOf(group), nullptr, &event);
    return event;
}

// NVIDIA's driver rejects a work-group only at launch, if it needs more registers than a compute unit has.
DeviceEvent Kernel::launch(const Extent& grid, const Extent& group, const Extent& offset,
                           std::uint64_t dimensions) {
    try {
        return toDeviceEvent(enqueue(grid, group, offset, dimensions));
    } catch (const cl::Error& error) {
        const bool blamesGroup =
            error.err() == CL_OUT_OF_RESOURCES || error.err() == CL_INVALID_WORK_GROUP_SIZE;
        if (blamesGroup && group.volume() > maxGroupSize()) {
            throw GroupTooLarge(group.volume(), maxGroupSize(), nameOfGroupLimit);
        }
        throw;
    }
}

std::vector<std::string> kernelNamesIn(const cl::Program& program) {
    std::vector<std::string> names = split(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';');
    std::erase(names, "");
    for (std::string& name : names) {
        name = nameInSource(name);
    }
    return names;
}

} // namespace kernelscope
