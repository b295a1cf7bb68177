// Records the program's kernel launches, and carries out KernelScope's orders for them (see Order). An order
// either captures one launch, which saves it with its data, or overrides launches, which changes their group
// or their source. The functions here take the place of OpenCL's, and reach the real ones through `driver`.

#include "arguments.hpp"
#include "capture.hpp"
#include "overrides.hpp"
#include "programs.hpp"
#include "queues.hpp"

namespace kernelscope::recorder {
namespace {

/// Returns the kernel's number in the recording, and writes its Kernel record at its first launch on a
/// device. Kernels that are made again and again from the same program have the same number.
std::uint64_t registerKernel(Kernel& kernel, cl_kernel handle, cl_device_id device) {
    Process& process = Process::current();
    std::unique_lock lock(process.mutex);
    // The Kernel remembers the device of its latest launch, and the number that it has on that device.
    if (kernel.device == device) {
        return kernel.number;
    }
    lock.unlock(); // The driver must not be called under the lock.
    const auto wave =
        ask<std::size_t>(driver.clGetKernelWorkGroupInfo, handle, device,
                         cl_kernel_work_group_info{CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE});
    const std::uint32_t sourceHash = kernel.program->sourceHash();
    const std::uint32_t optionsHash = kernel.program->optionsHash();
    lock.lock();
    const auto [entry, isNew] = process.kernelNumbers.try_emplace(
        {kernel.name, sourceHash, optionsHash, device}, process.kernelNumbers.size());
    if (isNew) {
        process.log.write({Kind::Kernel, {entry->second, wave, sourceHash, optionsHash}, kernel.name});
    }
    kernel.device = device;
    kernel.number = entry->second;
    return kernel.number;
}

/// Queues the launch and records it. `overrideOrder` is the override that applies to it, or null. If the
/// override cannot be carried out, the launch is queued as the program gave it.
cl_int enqueueAndRecord(Launch launch, Kernel& kernel, const Queue& queue, const Order* overrideOrder,
                        cl_event* event) {
    // recordCommand() calls the first lambda to queue the launch, and then the second for its record. An
    // override changes `launch`, so the record shows the group that was really used.
    return recordCommand(
        launch.queue, /*blocks=*/false, event,
        [&](cl_event* eventOut) {
            if (overrideOrder != nullptr && tryOverride(*overrideOrder, kernel, launch, eventOut)) {
                return cl_int{CL_SUCCESS};
            }
            return launch.enqueue(eventOut);
        },
        [&] {
            // The record's numbers are the kernel's number, and then the grid and the group of each axis. A
            // group that is left to the driver stays 0.
            Record record{Kind::Launch, {registerKernel(kernel, launch.kernel, queue.device)}};
            for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
                record.numbers.at(1 + (2 * axis)) = launch.grid[axis];
                if (launch.group != nullptr) {
                    record.numbers.at(2 + (2 * axis)) = launch.group[axis];
                }
            }
            return record;
        });
}

/// Takes the place of clEnqueueNDRangeKernel. It finds the orders that match the launch, starts their
/// captures, queues the launch with any override, and finishes the captures.
cl_int launchKernel(cl_command_queue handle, cl_kernel kernelHandle, cl_uint dimensions,
                    const std::size_t* offset, const std::size_t* grid, const std::size_t* group,
                    cl_uint waitCount, const cl_event* waitList, cl_event* event) {
    const Launch launch{handle, kernelHandle, dimensions, offset, grid, group, waitCount, waitList};
    const std::shared_ptr<Kernel> kernel = kernelOf(kernelHandle);
    const std::shared_ptr<const Queue> queue = queueOf(handle);
    // An invalid call goes to the driver unchanged, which gives the program its error.
    if (!kernel || !queue || grid == nullptr || dimensions == 0 || dimensions > 3) {
        return launch.enqueue(event);
    }
    const Order* overrideOrder = nullptr;
    std::vector<Capture> captures;
    for (const Order& order : orders()) {
        if (!order.matches(launch, *kernel, *queue)) {
            continue;
        }
        // A capture says which of the matching launches it wants, counted from 1. An override has 0 there.
        const bool isOverride = order.capturedLaunch == 0;
        if (isOverride) {
            if (overrideOrder == nullptr) {
                overrideOrder = &order; // the first override that matches wins
            }
        } else if (order.countLaunch() == order.capturedLaunch) {
            // In an out-of-order queue, a capture's barriers would make the launch wait for unrelated
            // commands. Those may wait for a user event that the program completes only later, which could
            // deadlock.
            if (queue->isOutOfOrder && hasOpenUserEvents()) {
                Capture::refuse(
                    order, "its queue is out of order, and a user event is still open; try another launch");
            } else {
                // This queues the reads of the memory as it is before the launch.
                captures.emplace_back(order, launch, *kernel, *queue);
            }
        }
    }
    const cl_int status = enqueueAndRecord(launch, *kernel, *queue, overrideOrder, event);
    // Each capture reads the memory again, and waits for the queue unless a user event is open.
    for (Capture& capture : captures) {
        capture.finish(status);
    }
    return status;
}

/// clEnqueueTask runs one work-item, so it is recorded as a launch whose grid and group are both 1. It is
/// never captured or overridden.
cl_int launchTask(cl_command_queue handle, cl_kernel kernelHandle, cl_uint waitCount,
                  const cl_event* waitList, cl_event* event) {
    return recordCommand(
        handle, /*blocks=*/false, event,
        [&](cl_event* eventOut) {
            return driver.clEnqueueTask(handle, kernelHandle, waitCount, waitList, eventOut);
        },
        [&] {
            return Record{
                Kind::Launch,
                {registerKernel(*kernelOf(kernelHandle), kernelHandle, queueOf(handle)->device), 1, 1}};
        });
}

} // namespace

void hookLaunches(cl_icd_dispatch& hooks) {
    hooks.clEnqueueNDRangeKernel = launchKernel;
    hooks.clEnqueueTask = launchTask;
}

} // namespace kernelscope::recorder
