#pragma once

#include "backends/utility_kernels.hpp"
#include "opencl/buffer.hpp"

#include <optional>

namespace kernelscope {

/// KernelScope's own small kernels in OpenCL C. Each is built when it is first used.
class OpenclUtilityKernels : public UtilityKernels {
public:
    explicit OpenclUtilityKernels(Device device) : device_(std::move(device)) {}

    DeviceEvent enqueueEviction(const DeviceMemory& words) override;
    void enqueueBusyLoop(const DeviceMemory& words) override;
    void fillWithMultiples(const DeviceMemory& words, std::uint32_t factor) override;
    bool areEqual(const DeviceMemory& one, const DeviceMemory& other) override;
    bool surelyMatch(const DeviceSlice& expected, const DeviceSlice& actual, std::uint64_t count,
                     Tolerance tolerance, const DeviceSlice& scales) override;
    std::uint64_t addressOf(const DeviceMemory& buffer) override;
    std::unique_ptr<DeviceKernel> emptyKernel() override;

private:
    Device device_;
    /// Four words for the kernel of surelyMatch(): where the expected values, the actual ones and the scales
    /// start, and a flag that it sets if an element may differ.
    std::optional<Buffer<std::uint64_t>> matchWords_;
};

} // namespace kernelscope
