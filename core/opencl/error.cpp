#include "opencl/error.hpp"

#include "measure/backend.hpp"

namespace kernelscope {
namespace {

const char* causeOf(cl_int code) {
    switch (code) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available, or was lost";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "the device ran out of resources, or a kernel touched memory that is not its own";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    case CL_PROFILING_INFO_NOT_AVAILABLE:
        return "the driver gives no timestamps";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
    case CL_INVALID_COMMAND_QUEUE:
        return "a command failed on the device";
    case CL_INVALID_ARG_INDEX:
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_ARG_SIZE:
    case CL_INVALID_KERNEL_ARGS:
    case CL_INVALID_MEM_OBJECT:
        return "the kernel's parameters do not match the arguments";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
        return "the kernel cannot run with this group size";
    case CL_INVALID_GLOBAL_WORK_SIZE:
        return "the grid is too large";
    case CL_INVALID_BUFFER_SIZE:
        return "the buffer is too large";
    default:
        return "the driver reported an error";
    }
}

} // namespace

std::string describe(const cl::Error& error) {
    return fmt::format("{} ({} returned {})", causeOf(error.err()), error.what(), error.err());
}

void requireSuccess(cl_int status, const char* call) {
    if (status != CL_SUCCESS) {
        throw cl::Error(status, call);
    }
}

void translateOpenclErrors(const std::function<void()>& work) {
    try {
        work();
    } catch (const cl::Error& error) {
        throw DeviceFailure("{}", describe(error));
    }
}

} // namespace kernelscope
