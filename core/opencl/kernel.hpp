#pragma once

#include "backends/device_compiler.hpp"
#include "opencl/device.hpp"

#include <map>
#include <string>

namespace kernelscope {

/// One kernel of an OpenCL program, with its arguments.
class Kernel : public DeviceKernel {
public:
    /// Throws BuildError.
    Kernel(const Device& device, const std::string& source, const std::string& name,
           const std::string& options = "");
    /// Throws MissingKernel if the program has no such kernel, and Unsupported if the device cannot run it.
    Kernel(Device device, const cl::Program& program, const std::string& name);

    void setBuffer(std::size_t index, const DeviceMemory& buffer) override;
    void setImage(std::size_t index, const DeviceImage& image) override;
    void setSampler(std::size_t index, const Sampler& sampler) override;
    void setNull(std::size_t index) override;
    void setValue(std::size_t index, std::span<const std::byte> bytes) override;
    void setLocalMemory(std::size_t index, std::uint64_t bytes) override;

    [[nodiscard]] DeviceEvent launch(const Extent& grid, const Extent& group, const Extent& offset,
                                     std::uint64_t dimensions) override;
    /// Like launch(), but it returns OpenCL's own event and throws only cl::Error.
    [[nodiscard]] cl::Event enqueue(const Extent& grid, const Extent& group, const Extent& offset = {0, 0, 0},
                                    std::uint64_t dimensions = 3) const;

    [[nodiscard]] std::uint64_t maxGroupSize() const override;
    void requireGroupFits(std::uint64_t size) const override;
    [[nodiscard]] std::uint64_t localMemoryBytes() const override;
    [[nodiscard]] KernelFacts facts() const override;
    [[nodiscard]] std::string buildLog() const override;
    [[nodiscard]] std::string ptx() const override;

    /// Needs the build option -cl-kernel-arg-info. It resolves only types that are spelt with their built-in
    /// names. signaturesIn() also resolves typedefs and structs.
    [[nodiscard]] KernelSignature signature() const;

private:
    Device device_;
    cl::Kernel kernel_;
    std::map<Sampler, cl::Sampler> samplers_; ///< Each is made once, since arguments are set in every sample.
};

/// The names of a program's kernels, as they are in its source.
std::vector<std::string> kernelNamesIn(const cl::Program& program);

} // namespace kernelscope
