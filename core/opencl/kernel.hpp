#pragma once

#include "model/kernel_signature.hpp"
#include "model/profile.hpp"
#include "opencl/buffer.hpp"

#include <string>

namespace kernelscope {

/// One kernel of a program, with its arguments.
class Kernel {
public:
    /// Throws BuildError.
    Kernel(Device device, const std::string& source, const std::string& name,
           const std::string& options = "");

    void setArgument(std::size_t index, const UntypedBuffer& buffer);
    void setArgument(std::size_t index, std::uint64_t value);
    void setValue(std::size_t index, std::span<const std::byte> bytes);
    void setLocalMemory(std::size_t index, std::uint64_t bytes);

    /// The compiled kernel's limits and resource use. maxGroupSize() can be below the device's limit.
    [[nodiscard]] std::uint64_t maxGroupSize() const;
    [[nodiscard]] std::uint64_t localMemoryBytes() const;
    [[nodiscard]] KernelFacts facts() const;
    /// Needs the build option -cl-kernel-arg-info. Empty if the driver still gives no argument information.
    [[nodiscard]] std::optional<KernelSignature> signature() const;
    /// The log of its program's build.
    [[nodiscard]] std::string buildLog() const;
    /// Its program's PTX. Empty unless the driver is NVIDIA's.
    [[nodiscard]] std::string ptx() const;

    [[nodiscard]] cl::Event enqueue(const Extent& grid, const Extent& group) const;

private:
    Device device_;
    cl::Kernel kernel_;
};

/// Builds the source and returns the signatures of its kernels, without running them. Throws BuildError.
std::vector<KernelSignature> signaturesIn(const Device& device, const std::string& source,
                                          const std::string& options);

} // namespace kernelscope
