#include "launch_data.hpp"

#include "global_variables.hpp"

#include <span>

namespace kernelscope::recorder {
namespace {

std::size_t byteSizeOf(cl_mem memory) {
    if (!isImage(memory)) {
        return askMemory<std::size_t>(memory, CL_MEM_SIZE);
    }
    const Sizes region = regionOf(memory);
    const auto pixelBytes =
        ask<std::size_t>(driver.clGetImageInfo, memory, cl_image_info{CL_IMAGE_ELEMENT_SIZE});
    return region[0] * region[1] * region[2] * pixelBytes;
}

bool isReadableBuffer(cl_mem memory) {
    constexpr cl_mem_flags forbidReading = CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;
    return !isImage(memory) && (askMemory<cl_mem_flags>(memory, CL_MEM_FLAGS) & forbidReading) == 0;
}

/// What stands in the way of copying an argument of this kind. Null if nothing does.
const char* obstacleOf(ksr::ArgumentKind kind) {
    switch (kind) {
    case ksr::ArgumentKind::Shared:
        return "points into shared virtual memory";
    case ksr::ArgumentKind::Pipe:
        return "is a pipe";
    case ksr::ArgumentKind::Queue:
        return "is a queue on the device";
    case ksr::ArgumentKind::Foreign:
    case ksr::ArgumentKind::Unset:
        return "comes from an extension, as unified shared memory does";
    default:
        return nullptr;
    }
}

} // namespace

std::string whyNotCopyable(const Launch& launch, const Kernel& kernel, const Queue& queue) {
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        if (const char* obstacle = obstacleOf(kernel.arguments[index].kind)) {
            return "argument " + std::to_string(index + 1) + ' ' + obstacle;
        }
    }
    if (kernel.followsPointers) {
        return "it follows pointers into shared virtual memory";
    }
    if (!kernel.programHasGlobals) {
        auto* handle =
            ask<cl_program>(driver.clGetKernelInfo, launch.kernel, cl_kernel_info{CL_KERNEL_PROGRAM});
        kernel.programHasGlobals = hasGlobalVariables(*kernel.program, handle, queue.device);
    }
    if (kernel.programHasGlobals == true) {
        return "its program has global variables, which last from one launch to the next";
    }
    return "";
}

bool isImage(cl_mem memory) {
    return askMemory<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER;
}

cl_mem wholeObjectOf(cl_mem memory) {
    auto* parent = askMemory<cl_mem>(memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    if (parent == nullptr || isImage(memory)) {
        return memory;
    }
    return parent;
}

Sizes regionOf(cl_mem image) {
    const auto length = [image](cl_image_info name) {
        return std::max<std::size_t>(ask<std::size_t>(driver.clGetImageInfo, image, name), 1);
    };
    const auto type = askMemory<cl_mem_object_type>(image, CL_MEM_TYPE);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
        return {length(CL_IMAGE_WIDTH), length(CL_IMAGE_ARRAY_SIZE), 1};
    }
    if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY) {
        return {length(CL_IMAGE_WIDTH), length(CL_IMAGE_HEIGHT), length(CL_IMAGE_ARRAY_SIZE)};
    }
    return {length(CL_IMAGE_WIDTH), length(CL_IMAGE_HEIGHT), length(CL_IMAGE_DEPTH)};
}

cl_int enqueueBarrier(cl_command_queue queue) {
    return driver.clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
}

void enqueueWaitForInputs(const Launch& launch) {
    if (launch.waitCount == 0 || launch.waitList == nullptr) {
        return;
    }
    // The program may flush the events' own queues only later.
    for (cl_event event : std::span(launch.waitList, launch.waitCount)) {
        if (auto* queue =
                ask<cl_command_queue>(driver.clGetEventInfo, event, cl_event_info{CL_EVENT_COMMAND_QUEUE})) {
            driver.clFlush(queue);
        }
    }
    driver.clEnqueueBarrierWithWaitList(launch.queue, launch.waitCount, launch.waitList, nullptr);
}

cl_int startReading(cl_command_queue queue, cl_mem memory, std::string& bytes) {
    bytes.resize(byteSizeOf(memory));
    if (isReadableBuffer(memory)) {
        return driver.clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, bytes.size(), bytes.data(), 0, nullptr,
                                          nullptr);
    }
    // The host may be forbidden to read the object, but not a copy of it.
    cl_int status = CL_SUCCESS;
    cl_mem copy = driver.clCreateBuffer(askMemory<cl_context>(memory, CL_MEM_CONTEXT), CL_MEM_READ_WRITE,
                                        bytes.size(), nullptr, &status);
    if (copy == nullptr) {
        return status;
    }
    if (isImage(memory)) {
        const Sizes origin{};
        const Sizes region = regionOf(memory);
        status = driver.clEnqueueCopyImageToBuffer(queue, memory, copy, origin.data(), region.data(), 0, 0,
                                                   nullptr, nullptr);
    } else {
        status = driver.clEnqueueCopyBuffer(queue, memory, copy, 0, 0, bytes.size(), 0, nullptr, nullptr);
    }
    enqueueBarrier(queue);
    if (status == CL_SUCCESS) {
        status = driver.clEnqueueReadBuffer(queue, copy, CL_FALSE, 0, bytes.size(), bytes.data(), 0, nullptr,
                                            nullptr);
    }
    driver.clReleaseMemObject(copy);
    return status;
}

} // namespace kernelscope::recorder
