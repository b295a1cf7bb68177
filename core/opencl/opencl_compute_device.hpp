#pragma once

#include "backends/compute_device.hpp"
#include "measure/backend.hpp"
#include "opencl/opencl_compiler.hpp"
#include "opencl/opencl_utility_kernels.hpp"

namespace kernelscope {

/// Presents an OpenCL Device as a ComputeDevice. Its buffers are UntypedBuffers, and its events hold a
/// cl_event.
class OpenclComputeDevice : public ComputeDevice {
public:
    /// `firstIndex` is the position of OpenCL's first device among those of all APIs.
    explicit OpenclComputeDevice(const Device& device, std::uint64_t firstIndex = 0);

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    void open() override;
    void translateErrors(const std::function<void()>& work) const override { translateOpenclErrors(work); }
    DeviceCompiler& compiler() override { return compiler_; }
    UtilityKernels& utilityKernels() override { return utilityKernels_; }

    DeviceBuffer allocate(ElementType type, std::uint64_t size) override;
    DeviceBuffer region(const DeviceBuffer& whole, std::uint64_t byteOffset, ElementType type,
                        std::uint64_t size) override;
    std::unique_ptr<DeviceImage> makeImage(const DeviceBuffer& pixels, std::uint64_t byteOffset,
                                           ElementType type, const ImageFormat& format,
                                           std::span<const std::uint64_t> shape) override;
    std::unique_ptr<PinnedMemory> allocatePinned(std::uint64_t bytes) override;

    DeviceEvent fill(const DeviceMemory& target, std::byte value, std::uint64_t byteOffset,
                     std::uint64_t bytes) override;
    DeviceEvent copy(const DeviceMemory& source, std::uint64_t byteOffset, const DeviceMemory& target,
                     std::uint64_t bytes) override;
    DeviceEvent write(const DeviceMemory& target, std::uint64_t byteOffset,
                      std::span<const std::byte> bytes) override;
    DeviceEvent read(const DeviceMemory& source, std::uint64_t byteOffset,
                     std::span<std::byte> bytes) override;

    void flush() override { device_.queue().flush(); }
    void finish() override { device_.queue().finish(); }
    void wait(const DeviceEvent& event) override;
    void waitForSuccess(std::span<const DeviceEvent> events) override;

    bool canHoldQueue() override;
    DeviceEvent holdQueue() override;
    void releaseQueue(const DeviceEvent& hold) override;
    std::optional<Timestamps> timestampsOf(const DeviceEvent& event) override;
    std::uint64_t startDelayOf(const DeviceEvent& event) override;

private:
    Device device_;
    DeviceInfo info_;
    OpenclCompiler compiler_;
    OpenclUtilityKernels utilityKernels_;
    /// Reused by waitForSuccess(), which then allocates nothing in a sample.
    std::vector<cl_event> waitList_;
};

/// A back end on one OpenCL device, for a program that needs no other API.
///
///     Runner runner(openclBackend(Device::select()));
std::unique_ptr<Backend> openclBackend(const Device& device);

} // namespace kernelscope
