#include "opencl/events.hpp"

namespace kernelscope {

DeviceEvent toDeviceEvent(cl::Event event) {
    // The call operator of OpenCL's C++ wrapper gives a reference to the handle that it owns.
    cl_event handle = event();
    event() = nullptr; // The wrapper then releases nothing.
    return {handle, [](void* owned) { clReleaseEvent(static_cast<cl_event>(owned)); }};
}

void waitForEvents(std::span<const cl_event> events) {
    const auto count = static_cast<cl_uint>(events.size());
    const cl_int status = clWaitForEvents(count, events.data());
    if (status != CL_SUCCESS) {
        // Wait once more before throwing: the commands may still be running, and the exception will free the
        // host memory that they use.
        clWaitForEvents(count, events.data());
    }
    requireSuccess(status, "clWaitForEvents");
}

void waitForCompletion(std::span<const cl_event> events) {
    waitForEvents(events);
    for (cl_event event : events) {
        cl_int state = CL_COMPLETE;
        requireSuccess(
            clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr),
            "clGetEventInfo");
        // A negative state is the error code of a command that failed.
        if (state < 0) {
            throw cl::Error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "clWaitForEvents");
        }
    }
}

std::uint64_t timestampOf(cl_event event, cl_profiling_info which) {
    cl_ulong nanoseconds = 0;
    requireSuccess(clGetEventProfilingInfo(event, which, sizeof nanoseconds, &nanoseconds, nullptr),
                   "clGetEventProfilingInfo");
    return nanoseconds;
}

} // namespace kernelscope
