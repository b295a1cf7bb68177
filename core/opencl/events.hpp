#pragma once

#include "backends/device_event.hpp"
#include "opencl/error.hpp"

#include <span>

namespace kernelscope {

/// Takes over the event's handle, without a call to the driver.
DeviceEvent toDeviceEvent(cl::Event event);

/// The handle of an event that came from toDeviceEvent(). The event still owns it.
inline cl_event handleOf(const DeviceEvent& event) {
    return static_cast<cl_event>(event.handle());
}

/// Waits for the commands. If the wait itself fails, it waits once more before it throws cl::Error.
void waitForEvents(std::span<const cl_event> events);

/// Waits for the commands, and throws if one failed. Not every driver reports that from the wait itself.
void waitForCompletion(std::span<const cl_event> events);

/// Nanoseconds on the device's clock, such as those of CL_PROFILING_COMMAND_START. The event must be
/// complete.
std::uint64_t timestampOf(cl_event event, cl_profiling_info which);

} // namespace kernelscope
