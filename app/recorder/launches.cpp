// Records the program's kernel launches, and carries out KernelScope's orders for them (see Order). An order
// either captures one launch, which saves it with its data, or overrides launches, which changes their
// source, grid or group. The functions here take the place of OpenCL's, and reach the real ones through
// `driver`.

#include "capture.hpp"
#include "overrides.hpp"
#include "programs.hpp"
#include "queues.hpp"

namespace kernelscope::recorder {
namespace {

/// The work-items that run in step. On a GPU, that is the multiple that the driver prefers for a group. A
/// CPU's driver may prefer far more than the lanes of its vectors.
std::size_t waveOf(cl_kernel kernel, cl_device_id device) {
    const auto preferred =
        ask<std::size_t>(driver.clGetKernelWorkGroupInfo, kernel, device,
                         cl_kernel_work_group_info{CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE});
    if ((ask<cl_device_type>(driver.clGetDeviceInfo, device, cl_device_info{CL_DEVICE_TYPE}) &
         CL_DEVICE_TYPE_CPU) == 0) {
        return preferred;
    }
    return std::min<std::size_t>(
        preferred,
        ask<cl_uint>(driver.clGetDeviceInfo, device, cl_device_info{CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT}));
}

/// Returns the kernel's number in the recording, and writes its Kernel record at its first launch on a
/// device. Kernels that are made again and again from the same program have the same number. `handle` is null
/// for a native kernel.
std::uint64_t registerKernel(Kernel& kernel, cl_kernel handle, cl_device_id device) {
    Process& process = Process::current();
    std::unique_lock lock(process.mutex);
    // The Kernel remembers the device of its latest launch, and the number that it has on that device.
    if (kernel.device == device) {
        return kernel.number;
    }
    lock.unlock(); // The driver must not be called under the lock.
    const std::size_t wave = handle != nullptr ? waveOf(handle, device) : 0;
    const Program& program = *kernel.program;
    const std::uint32_t binaryHash = program.hasSource ? 0 : program.contentHash;
    const std::uint32_t optionsHash = program.optionsHash();
    lock.lock();
    const auto [entry, isNew] = process.kernelNumbers.try_emplace(
        {kernel.name, program.contentHash, optionsHash, device}, process.kernelNumbers.size());
    if (isNew) {
        process.log.write({Kind::Kernel,
                           {entry->second, wave, program.sourceHash(), optionsHash, binaryHash},
                           kernel.name});
    }
    kernel.device = device;
    kernel.number = entry->second;
    return kernel.number;
}

/// The numbers are the kernel's number, and then the grid and the group of each axis. A group that is left to
/// the driver stays 0.
Record recordOf(const Launch& launch, std::uint64_t kernelNumber) {
    Record record{Kind::Launch, {kernelNumber}};
    for (std::size_t axis = 0; axis < launch.dimensions; ++axis) {
        record.numbers.at(1 + (2 * axis)) = launch.grid[axis];
        if (launch.group != nullptr) {
            record.numbers.at(2 + (2 * axis)) = launch.group[axis];
        }
    }
    return record;
}

/// Queues the launch, and records it under the number of the program's own kernel.
cl_int enqueueAndRecord(const Launch& launch, std::uint64_t kernelNumber, const Queue& queue,
                        cl_event* event) {
    if (!recordsCalls()) {
        return launch.enqueue(event);
    }
    Process& process = Process::current();
    Record record = recordOf(launch, kernelNumber);
    // If the program wants an event anyway, timing the launch costs little more.
    LaunchSampler::Choice choice;
    if (event != nullptr) {
        record.kind = Kind::LaunchWithEvent;
    } else if (queue.isTimed && RecordingFile::instance().header->mode == ksr::Mode::Samples) {
        const Sizes grid = launch.gridSizes();
        const std::scoped_lock lock(process.mutex);
        choice = process.sampler.choose(kernelNumber, queue.number,
                                        ksr::sizeClassOf(grid[0] * grid[1] * grid[2]), ksr::clockNs());
    }
    if (choice.wantsHarvest) {
        process.harvester.harvest();
    }
    if (choice.isTimed) {
        return recordCommand(
            launch.queue, /*blocks=*/false, event,
            [&](cl_event* eventOut) { return launch.enqueue(eventOut); }, [&] { return record; },
            choice.series);
    }
    const std::uint64_t startNs = ksr::clockNs();
    const cl_int status = launch.enqueue(nullptr);
    if (status == CL_SUCCESS) {
        record.kind = Kind::SkippedLaunch;
        process.writeCommand(startNs, queue, /*event=*/nullptr, record);
    }
    return status;
}

/// The first override that is for this launch, or null. If there is none, those for its kernel note why.
const Order* overrideFor(const Launch& launch, const Kernel& kernel, const Queue& queue) {
    std::vector<std::pair<const Order*, std::string>> reasons;
    for (const Order& order : orders()) {
        if (order.isCapture() || order.kernel != kernel.name) {
            continue;
        }
        std::string reason = order.whyNotFor(launch, kernel, queue);
        if (reason.empty()) {
            return &order;
        }
        reasons.emplace_back(&order, std::move(reason));
    }
    for (const auto& [order, reason] : reasons) {
        noteUnchanged(*order, reason, ksr::NoteKind::NoMatch);
    }
    return nullptr;
}

/// Takes the place of clEnqueueNDRangeKernel. It starts the captures of the launch, queues it with any
/// override, and finishes the captures.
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
    std::vector<const Order*> counting; // the captures that count this launch
    std::vector<Capture> captures;
    for (const Order& order : orders()) {
        if (order.isCapture() && order.kernel == kernel->name &&
            order.whyNotFor(launch, *kernel, *queue).empty()) {
            counting.push_back(&order);
            if (++order.launchCount() == order.capturedLaunch) {
                captures.emplace_back(order, launch, *kernel, *queue);
            }
        }
    }

    const std::uint64_t number = registerKernel(*kernel, kernelHandle, queue->device);
    const auto enqueue = [&](const Launch& chosen) {
        return enqueueAndRecord(chosen, number, *queue, event);
    };
    const Order* change = overrideFor(launch, *kernel, *queue);
    cl_int status = CL_SUCCESS;
    if (change == nullptr || !tryOverride(*change, launch, *kernel, *queue, enqueue)) {
        status = enqueue(launch);
    }

    // A call that the driver has refused is no launch, so the next one gets its number.
    if (status != CL_SUCCESS) {
        for (const Order* order : counting) {
            --order->launchCount();
        }
    }
    for (Capture& capture : captures) {
        capture.finish(/*wasLaunched=*/status == CL_SUCCESS);
    }
    return status;
}

/// OpenCL defines clEnqueueTask as a launch whose grid and group are both 1.
cl_int launchTask(cl_command_queue queue, cl_kernel kernel, cl_uint waitCount, const cl_event* waitList,
                  cl_event* event) {
    constexpr std::size_t one = 1;
    return launchKernel(queue, kernel, /*dimensions=*/1, /*offset=*/nullptr, &one, &one, waitCount, waitList,
                        event);
}

/// A native kernel is a function of the program that the queue calls. All count as one kernel with a grid
/// of 1.
cl_int launchNative(cl_command_queue queue, void(CL_CALLBACK* function)(void*), void* arguments,
                    std::size_t size, cl_uint objectCount, const cl_mem* objects, const void** places,
                    cl_uint waitCount, const cl_event* waitList, cl_event* event) {
    return recordCommand(
        queue, /*blocks=*/false, event,
        [&](cl_event* eventOut) {
            return driver.clEnqueueNativeKernel(queue, function, arguments, size, objectCount, objects,
                                                places, waitCount, waitList, eventOut);
        },
        [&] {
            Kernel native{.name = "(native)", .program = std::make_shared<Program>()};
            return Record{Kind::Launch, {registerKernel(native, nullptr, queueOf(queue)->device), 1}};
        });
}

} // namespace

void hookLaunches(cl_icd_dispatch& hooks) {
    hooks.clEnqueueNDRangeKernel = launchKernel;
    hooks.clEnqueueTask = launchTask;
    hooks.clEnqueueNativeKernel = launchNative;
}

} // namespace kernelscope::recorder
