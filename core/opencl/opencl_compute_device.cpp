#include "opencl/opencl_compute_device.hpp"

#include "backends/device_backend.hpp"
#include "opencl/commands.hpp"
#include "opencl/events.hpp"
#include "opencl/image.hpp"
#include "opencl/queue_hold.hpp"

namespace kernelscope {
namespace {

/// OpenCL pins the host memory behind a buffer that is allocated on the host and mapped.
class MappedBuffer : public PinnedMemory {
public:
    MappedBuffer(const Device& device, std::uint64_t size)
        : queue_(device.queue()), buffer_(device.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size) {
        void* start = queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size);
        bytes_ = {static_cast<std::byte*>(start), size};
    }

    // A destructor must not throw, so this uses the C calls and not the C++ wrapper.
    ~MappedBuffer() override {
        clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), bytes_.data(), 0, nullptr, nullptr);
        clFinish(queue_.get());
    }

    MappedBuffer(const MappedBuffer&) = delete;
    MappedBuffer& operator=(const MappedBuffer&) = delete;

    [[nodiscard]] std::span<std::byte> bytes() const override { return bytes_; }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    std::span<std::byte> bytes_;
};

} // namespace

OpenclComputeDevice::OpenclComputeDevice(const Device& device, std::uint64_t firstIndex)
    : device_(device), info_(device.info()), compiler_(device), utilityKernels_(device) {
    info_.index += firstIndex;
}

void OpenclComputeDevice::open() {
    std::ignore = device_.context(); // Asking for the context creates it, and the queue.
}

DeviceBuffer OpenclComputeDevice::allocate(ElementType type, std::uint64_t size) {
    return std::make_shared<UntypedBuffer>(device_, type, size);
}

DeviceBuffer OpenclComputeDevice::region(const DeviceBuffer& whole, std::uint64_t byteOffset,
                                         ElementType type, std::uint64_t size) {
    return std::make_shared<UntypedBuffer>(asOpencl(*whole), byteOffset, type, size);
}

std::unique_ptr<DeviceImage> OpenclComputeDevice::makeImage(const DeviceBuffer& pixels,
                                                            std::uint64_t byteOffset, ElementType type,
                                                            const ImageFormat& format,
                                                            std::span<const std::uint64_t> shape) {
    return std::make_unique<Image>(asOpencl(*pixels), byteOffset, type, format, shape);
}

std::unique_ptr<PinnedMemory> OpenclComputeDevice::allocatePinned(std::uint64_t bytes) {
    return std::make_unique<MappedBuffer>(device_, bytes);
}

DeviceEvent OpenclComputeDevice::fill(const DeviceMemory& target, std::byte value, std::uint64_t byteOffset,
                                      std::uint64_t bytes) {
    return toDeviceEvent(enqueueFill(asOpencl(target), value, byteOffset, bytes));
}

DeviceEvent OpenclComputeDevice::copy(const DeviceMemory& source, std::uint64_t byteOffset,
                                      const DeviceMemory& target, std::uint64_t bytes) {
    return toDeviceEvent(enqueueCopy(asOpencl(source), byteOffset, asOpencl(target), bytes));
}

DeviceEvent OpenclComputeDevice::write(const DeviceMemory& target, std::uint64_t byteOffset,
                                       std::span<const std::byte> bytes) {
    return toDeviceEvent(enqueueWrite(asOpencl(target), byteOffset, bytes));
}

DeviceEvent OpenclComputeDevice::read(const DeviceMemory& source, std::uint64_t byteOffset,
                                      std::span<std::byte> bytes) {
    return toDeviceEvent(enqueueRead(asOpencl(source), byteOffset, bytes));
}

void OpenclComputeDevice::wait(const DeviceEvent& event) {
    cl_event handle = handleOf(event);
    waitForEvents(std::span(&handle, 1));
}

void OpenclComputeDevice::waitForSuccess(std::span<const DeviceEvent> events) {
    waitList_.clear();
    for (const DeviceEvent& event : events) {
        waitList_.push_back(handleOf(event));
    }
    waitForCompletion(waitList_);
}

// A held queue starts no command until it is released, so that a sample's commands then run back to back. The
// hold is a barrier that waits for a user event, and releasing it completes that event.
bool OpenclComputeDevice::canHoldQueue() {
    return queueHoldWorksOn(device_);
}

DeviceEvent OpenclComputeDevice::holdQueue() {
    return toDeviceEvent(enqueueHold(device_.context(), device_.queue()));
}

void OpenclComputeDevice::releaseQueue(const DeviceEvent& hold) {
    requireSuccess(clSetUserEventStatus(handleOf(hold), CL_COMPLETE), "clSetUserEventStatus");
}

std::optional<Timestamps> OpenclComputeDevice::timestampsOf(const DeviceEvent& event) {
    try {
        return Timestamps{timestampOf(handleOf(event), CL_PROFILING_COMMAND_START),
                          timestampOf(handleOf(event), CL_PROFILING_COMMAND_END)};
    } catch (const cl::Error& error) {
        if (error.err() != CL_PROFILING_INFO_NOT_AVAILABLE) {
            throw;
        }
        return std::nullopt;
    }
}

std::uint64_t OpenclComputeDevice::startDelayOf(const DeviceEvent& event) {
    const std::uint64_t start = timestampOf(handleOf(event), CL_PROFILING_COMMAND_START);
    const std::uint64_t queued = timestampOf(handleOf(event), CL_PROFILING_COMMAND_QUEUED);
    // The nanoseconds from queuing to start, or 0 if the driver's timestamps are out of order.
    return start - std::min(queued, start);
}

std::unique_ptr<Backend> openclBackend(const Device& device) {
    return std::make_unique<DeviceBackend>(std::make_shared<OpenclComputeDevice>(device));
}

} // namespace kernelscope
