#pragma once

#include "model/kernel_signature.hpp"
#include "model/profile.hpp"
#include "opencl/image.hpp"

#include <string>

namespace kernelscope {

/// One kernel of a program, with its arguments.
class Kernel {
public:
    /// Throws BuildError.
    Kernel(const Device& device, const std::string& source, const std::string& name,
           const std::string& options = "");
    /// Throws MissingKernel if the program has no such kernel.
    Kernel(Device device, const cl::Program& program, const std::string& name);

    void setArgument(std::size_t index, const UntypedBuffer& buffer);
    void setArgument(std::size_t index, std::uint64_t value);
    void setArgument(std::size_t index, const Image& image);
    void setArgument(std::size_t index, const cl::Sampler& sampler);
    void setNull(std::size_t index);
    void setValue(std::size_t index, std::span<const std::byte> bytes);
    void setLocalMemory(std::size_t index, std::uint64_t bytes);

    /// The compiled kernel's limits and resource use. maxGroupSize() can be below the device's limit.
    [[nodiscard]] std::uint64_t maxGroupSize() const;
    [[nodiscard]] std::uint64_t localMemoryBytes() const;
    [[nodiscard]] KernelFacts facts() const;
    /// Needs the build option -cl-kernel-arg-info. It knows only built-in types; signaturesIn() knows all.
    [[nodiscard]] KernelSignature signature() const;
    /// The log of its program's build.
    [[nodiscard]] std::string buildLog() const;
    /// Its program's PTX. Empty unless the driver is NVIDIA's.
    [[nodiscard]] std::string ptx() const;

    [[nodiscard]] cl::Event enqueue(const Extent& grid, const Extent& group,
                                    const Extent& offset = {0, 0, 0}) const;

private:
    Device device_;
    cl::Kernel kernel_;
};

std::vector<std::string> kernelNamesIn(const cl::Program& program);

} // namespace kernelscope
