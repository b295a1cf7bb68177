#pragma once

#include "backends/device_compiler.hpp"
#include "opencl/device.hpp"

namespace kernelscope {

/// Builds OpenCL C with a device's driver.
class OpenclCompiler : public DeviceCompiler {
public:
    explicit OpenclCompiler(Device device) : device_(std::move(device)) {}

    std::unique_ptr<DeviceProgram> build(const std::string& source, const std::string& options,
                                         const IncludeFiles& includes) override;
    std::vector<KernelSignature> signatures(const std::string& source, const std::string& options,
                                            const IncludeFiles& includes,
                                            const std::vector<std::string>& names) override;
    std::vector<KernelSignature> listKernels(const std::string& source, const std::string& options,
                                             const IncludeFiles& includes) override;
    std::string buildAhead(const std::string& source, const std::string& options,
                           const IncludeFiles& includes, const std::vector<std::string>& names) override;

    /// Only NVIDIA's counters are read, so this is the option of its driver.
    [[nodiscard]] std::string lineInfoOption() const override { return "-nv-line-info"; }
    [[nodiscard]] std::optional<std::string> adviceOnLanguage(std::string_view source) const override;
    [[nodiscard]] std::optional<std::string> missingFeature(std::string_view log) const override;

private:
    Device device_;
};

} // namespace kernelscope
