// Records launches, and carries out the orders for them.

#include "arguments.hpp"
#include "capture.hpp"
#include "overrides.hpp"
#include "programs.hpp"
#include "queues.hpp"

namespace kernelscope::recorder {
namespace {

/// The kernel's number in the recording. Its first launch on a device writes its record. Kernels that are
/// made again and again from the same program have the same number.
std::uint64_t numberOf(Kernel& kernel, cl_kernel handle, cl_device_id device) {
    Process& process = Process::current();
    std::unique_lock lock(process.mutex);
    if (kernel.device == device) {
        return kernel.number;
    }
    lock.unlock();
    const auto wave =
        ask<std::size_t>(driver.clGetKernelWorkGroupInfo, handle, device,
                         cl_kernel_work_group_info{CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE});
    const std::uint32_t source = kernel.program->sourceHash();
    const std::uint32_t options = kernel.program->optionsHash();
    lock.lock();
    const auto [entry, isNew] = process.kernelNumbers.try_emplace({kernel.name, source, options, device},
                                                                  process.kernelNumbers.size());
    if (isNew) {
        process.log.write({Kind::Kernel, {entry->second, wave, source, options}, kernel.name});
    }
    kernel.device = device;
    kernel.number = entry->second;
    return kernel.number;
}

/// `change` is the override that applies to the launch, or null.
cl_int recordLaunch(Launch launch, Kernel& kernel, const Queue& queue, const Order* change, cl_event* event) {
    return recordCommand(
        launch.queue, false, event,
        [&](cl_event* own) {
            if (change != nullptr && tryOverride(*change, kernel, launch, own)) {
                return cl_int{CL_SUCCESS};
            }
            return launch.enqueue(own);
        },
        [&] {
            Record record{Kind::Launch, {numberOf(kernel, launch.kernel, queue.device)}};
            for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
                record.numbers.at(1 + (2 * axis)) = launch.grid[axis];
                if (launch.group != nullptr) {
                    record.numbers.at(2 + (2 * axis)) = launch.group[axis];
                }
            }
            return record;
        });
}

cl_int launchKernel(cl_command_queue handle, cl_kernel kernelHandle, cl_uint dimensions,
                    const std::size_t* offset, const std::size_t* grid, const std::size_t* group,
                    cl_uint waitCount, const cl_event* waitList, cl_event* event) {
    const Launch launch{handle, kernelHandle, dimensions, offset, grid, group, waitCount, waitList};
    const std::shared_ptr<Kernel> kernel = kernelOf(kernelHandle);
    const std::shared_ptr<const Queue> queue = queueOf(handle);
    if (!kernel || !queue || grid == nullptr || dimensions == 0 || dimensions > 3) {
        return launch.enqueue(event);
    }
    const Order* change = nullptr;
    std::vector<Capture> captures;
    for (const Order& order : orders()) {
        if (!order.matches(launch, * kernel, *queue)) {
            continue;
        }
        if (order.capturedLaunch == 0) {
            if (change == nullptr) {
                change = &order; // the first override that matches wins
            }
        } else if (order.countLaunch() == order.capturedLaunch) {
            // A capture's barriers would make the launch wait for commands that in turn may wait for the
            // program.
            if (queue->isOutOfOrder && hasOpenUserEvents()) {
                Capture::refuse(
                    order, "its queue is out of order, and a user event is still open; try another launch");
            } else {
                captures.emplace_back(order, launch, * kernel, *queue);
            }
        }
    }
    const cl_int status = recordLaunch(launch, * kernel, *queue, change, event);
    for (Capture& capture : captures) {
        capture.finish(status);
    }
    return status;
}

cl_int launchTask(cl_command_queue handle, cl_kernel kernelHandle, cl_uint waitCount,
                  const cl_event* waitList, cl_event* event) {
    return recordCommand(
        handle, false, event,
        [&](cl_event* own) { return driver.clEnqueueTask(handle, kernelHandle, waitCount, waitList, own); },
        [&] {
            return Record{Kind::Launch,
                          {numberOf(*kernelOf(kernelHandle), kernelHandle, queueOf(handle)->device), 1, 1}};
        });
}

} // namespace

void hookLaunches(cl_icd_dispatch& hooks) {
    hooks.clEnqueueNDRangeKernel = launchKernel;
    hooks.clEnqueueTask = launchTask;
}

} // namespace kernelscope::recorder
