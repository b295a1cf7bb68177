#include "plan/device_limits.hpp"

namespace kernelscope {

void requireUsable(const DeviceInfo& device, ElementType type, const DispatchSettings& dispatch) {
    if (const auto reason = device.unusableReason()) {
        throw Unsupported("{}", *reason);
    }
    // An error breaks a rule that holds on every device, and a refusal exceeds a limit of this one.
    if (const auto error = dispatchError(dispatch)) {
        throw Unsupported("{}", *error);
    }
    if (const auto refusal = dispatchRefusal(dispatch, device)) {
        throw Unsupported("{}", *refusal);
    }
    if (type == ElementType::F64 && !device.hasDouble) {
        throw Unsupported("the device has no f64 (cl_khr_fp64)");
    }
}

std::uint64_t evictionBytes(const DeviceInfo& device) {
    if (device.isSimulator()) {
        return KiB; // A simulator has no cache to empty.
    }
    // GPU drivers report far less than their last-level cache: 4 MiB for an H100's 50 MB.
    std::uint64_t wanted = 256 * MiB;
    if (!device.isGpu) {
        // A CPU's reported size can be trusted, and writing twice as much leaves none of the job's data.
        wanted = std::clamp(2 * device.cacheBytes, 32 * MiB, GiB);
    }
    return std::min({wanted, device.maxBufferBytes, device.memoryBytes / 8});
}

void requireMemory(const LaunchPlan& plan, const DeviceInfo& device) {
    std::uint64_t total = 0;
    for (const PlannedBuffer& buffer : plan.buffers) {
        // A buffer has two guards. The third is ample room for the padding that guardedBytes() adds.
        if (buffer.bytes() + (3 * guardBytes) > device.maxBufferBytes) {
            throw Unsupported("the {} takes {} and guards, and the device's limit for one buffer is {}",
                              buffer.name, formatBytes(buffer.bytes()), formatBytes(device.maxBufferBytes));
        }
        total += buffer.bytes();
        if (buffer.image) {
            total += buffer.bytes(); // An image is read back through a buffer of the same size.
        }
    }
    if (total + evictionBytes(device) > device.memoryBytes) {
        throw Unsupported(
            "the buffers take {} together and emptying the cache takes {}, and the device has {}",
            formatBytes(total), formatBytes(evictionBytes(device)), formatBytes(device.memoryBytes));
    }
}

} // namespace kernelscope
