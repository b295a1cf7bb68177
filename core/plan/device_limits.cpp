#include "plan/device_limits.hpp"

namespace kernelscope {

void requireUsable(const DeviceInfo& device, ElementType type, const DispatchRequest& dispatch) {
    for (const auto& problem : {device.unusableReason(), dispatchError(dispatch)}) {
        if (problem) {
            throw Unsupported("{}", *problem);
        }
    }
    if (const auto refusal = dispatchRefusal(dispatch, device)) {
        throw Unsupported("{}", *refusal);
    }
    if (type == ElementType::F64 && !device.hasDouble) {
        throw Unsupported("the device has no f64 (cl_khr_fp64)");
    }
}

void requireMemory(const LaunchPlan& plan, const DeviceInfo& device) {
    std::uint64_t total = 0;
    for (const PlannedBuffer& buffer : plan.buffers) {
        if (buffer.bytes() + (3 * guardBytes) > device.maxBufferBytes) {
            throw Unsupported("the {} takes {} and guards, and the device's limit for one buffer is {}",
                              buffer.name, formatBytes(buffer.bytes()), formatBytes(device.maxBufferBytes));
        }
        total += buffer.bytes();
    }
    if (total > device.memoryBytes) {
        throw Unsupported("the buffers take {} together, and the device has {}", formatBytes(total),
                          formatBytes(device.memoryBytes));
    }
}

} // namespace kernelscope
