// Turns on profiling for every queue, hides that from the program, and records its waits. To harvest is
// to record the device's times of the commands that have finished, and to release the recorder's references
// to their events. hookQueues(), at the end, puts this file's functions in the place of OpenCL's. Each calls
// the real one through the table `driver`.

#include "queues.hpp"

namespace kernelscope::recorder {
namespace {

constexpr cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;

template <typename Value>
Value askQueue(cl_command_queue handle, cl_command_queue_info name) {
    return ask<Value>(driver.clGetCommandQueueInfo, handle, name);
}

/// The device's position among those of its platform, which tells two cards of one model apart. A sub-device
/// has the position of its parent.
std::uint64_t positionOf(cl_device_id device) {
    while (auto* parent =
               ask<cl_device_id>(driver.clGetDeviceInfo, device, cl_device_info{CL_DEVICE_PARENT_DEVICE})) {
        device = parent;
    }
    auto* platform = ask<cl_platform_id>(driver.clGetDeviceInfo, device, cl_device_info{CL_DEVICE_PLATFORM});
    cl_uint count = 0;
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
    std::vector<cl_device_id> all(count);
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, all.data(), nullptr);
    return static_cast<std::uint64_t>(std::ranges::find(all, device) - all.begin());
}

/// Completes `queue` with what the driver knows, and records it. Returns null if the handle is not a queue.
std::shared_ptr<const Queue> addQueue(cl_command_queue handle, Queue queue) {
    queue.device = askQueue<cl_device_id>(handle, CL_QUEUE_DEVICE);
    if (queue.device == nullptr) {
        return nullptr;
    }
    const auto properties = askQueue<cl_command_queue_properties>(handle, CL_QUEUE_PROPERTIES);
    queue.isTimed = (properties & profiling) != 0;
    queue.isOutOfOrder = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
    queue.deviceName = askText(driver.clGetDeviceInfo, queue.device, cl_device_info{CL_DEVICE_NAME});
    const auto askDevice = [&](cl_device_info name) {
        return ask<cl_uint>(driver.clGetDeviceInfo, queue.device, name);
    };
    // Intel's GPUs report each execution unit as a compute unit, but a group occupies a whole cluster of
    // them, called a sub-slice. So the clusters are counted. Other devices do not answer this query, and
    // divide by 1.
    const cl_uint unitsPerCluster = std::max(askDevice(CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL), 1U);
    const cl_uint units = (askDevice(CL_DEVICE_MAX_COMPUTE_UNITS) + unitsPerCluster - 1) / unitsPerCluster;
    const bool hasOwnMemory = askDevice(CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE;
    const std::uint64_t position = positionOf(queue.device);

    Process& process = Process::current();
    const std::scoped_lock lock(process.mutex);
    queue.number = process.queueCount++;
    process.log.write(
        {Kind::Queue, {queue.number, units, hasOwnMemory ? 1U : 0U, position}, queue.deviceName});
    auto added = std::make_shared<const Queue>(std::move(queue));
    process.queues[handle] = added;
    process.queueReferences[handle] = 1;
    return added;
}

/// Creates a queue with profiling turned on, and records it. `create` calls the driver, and its argument says
/// whether to add profiling. If the driver refuses profiling, the program gets the queue that it asked for.
template <typename Create>
cl_command_queue createTimed(cl_command_queue_properties asked, Queue queue, const Create& create) {
    cl_command_queue handle = nullptr;
    // A queue is left as it is if the program profiles it anyway, or if only kernels can use it.
    if (recordsCalls() && (asked & (profiling | CL_QUEUE_ON_DEVICE)) == 0) {
        handle = create(/*addsProfiling=*/true);
        queue.hidesTiming = handle != nullptr;
    }
    if (handle == nullptr) {
        handle = create(/*addsProfiling=*/false);
    }
    if (handle != nullptr) {
        addQueue(handle, std::move(queue));
    }
    return handle;
}

cl_command_queue createQueue(cl_context context, cl_device_id device, cl_command_queue_properties asked,
                             cl_int* error) {
    return createTimed(asked, {}, [&](bool addsProfiling) {
        return driver.clCreateCommandQueue(context, device, addsProfiling ? (asked | profiling) : asked,
                                           error);
    });
}

cl_command_queue createQueueWithProperties(cl_context context, cl_device_id device,
                                           const cl_queue_properties* list, cl_int* error) {
    Queue queue;
    // `list` holds pairs of a key and a value, and ends with 0. `timed` becomes the same list with profiling
    // added.
    std::vector<cl_queue_properties> timed{CL_QUEUE_PROPERTIES, profiling};
    cl_command_queue_properties asked = 0;
    for (const cl_queue_properties* pair = list; pair != nullptr && pair[0] != 0; pair += 2) {
        queue.askedProperties.insert(queue.askedProperties.end(), pair, pair + 2);
        if (pair[0] == CL_QUEUE_PROPERTIES) {
            asked = pair[1];
        } else {
            timed.insert(timed.end(), pair, pair + 2);
        }
    }
    timed[1] |= asked; // the value of CL_QUEUE_PROPERTIES
    timed.push_back(0);
    if (list != nullptr) {
        queue.askedProperties.push_back(0);
    }
    return createTimed(asked, queue, [&](bool addsProfiling) {
        return driver.clCreateCommandQueueWithProperties(context, device, addsProfiling ? timed.data() : list,
                                                         error);
    });
}

/// Answers as if the recorder had not turned profiling on.
cl_int getQueueInfo(cl_command_queue handle, cl_command_queue_info name, std::size_t capacity, void* value,
                    std::size_t* size) {
    Process& process = Process::current();
    if (name == CL_QUEUE_REFERENCE_COUNT) {
        // The recorder's events may hold references to the queue, so release those that have finished.
        process.harvester.harvest();
    }
    const std::shared_ptr<const Queue> queue = process.find(process.queues, handle);
    const bool hidesTiming = queue && queue->hidesTiming;
    // Answer with the program's own list, provided that the driver knows this query at all.
    if (hidesTiming && name == CL_QUEUE_PROPERTIES_ARRAY &&
        driver.clGetCommandQueueInfo(handle, name, 0, nullptr, nullptr) == CL_SUCCESS) {
        const std::size_t bytes = queue->askedProperties.size() * sizeof(cl_queue_properties);
        if (value != nullptr && capacity < bytes) {
            return CL_INVALID_VALUE;
        }
        if (value != nullptr) {
            std::ranges::copy(queue->askedProperties, static_cast<cl_queue_properties*>(value));
        }
        giveIfWanted(size, bytes);
        return CL_SUCCESS;
    }
    const cl_int status = driver.clGetCommandQueueInfo(handle, name, capacity, value, size);
    if (hidesTiming && name == CL_QUEUE_PROPERTIES && status == CL_SUCCESS && value != nullptr) {
        *static_cast<cl_command_queue_properties*>(value) &= ~profiling;
    }
    return status;
}

/// Refuses an event's times if only the recorder has turned profiling on, as the driver would without it.
cl_int getProfilingInfo(cl_event event, cl_profiling_info name, std::size_t capacity, void* value,
                        std::size_t* size) {
    Process& process = Process::current();
    const auto queue =
        process.find(process.queues, ask<cl_command_queue>(driver.clGetEventInfo, event,
                                                           cl_event_info{CL_EVENT_COMMAND_QUEUE}));
    if (queue && queue->hidesTiming) {
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    return driver.clGetEventProfilingInfo(event, name, capacity, value, size);
}

/// Hides the recorder's own reference to the event. It also harvests when the program learns that a command
/// has ended, since polling the status is a way of waiting.
cl_int getEventInfo(cl_event event, cl_event_info name, std::size_t capacity, void* value,
                    std::size_t* size) {
    const cl_int status = driver.clGetEventInfo(event, name, capacity, value, size);
    if (status == CL_SUCCESS && value != nullptr) {
        if (name == CL_EVENT_REFERENCE_COUNT) {
            *static_cast<cl_uint*>(value) = Process::current().harvester.programsReferences(event);
        } else if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && *static_cast<cl_int*>(value) <= CL_COMPLETE) {
            // A status below CL_COMPLETE is an error, which ends a command too.
            Process::current().harvester.harvest();
        }
    }
    return status;
}

template <auto Function, typename... Arguments>
cl_int recordWait(Arguments... arguments) {
    const std::uint64_t startNs = ksr::clockNs();
    const cl_int status = (driver.*Function)(arguments...);
    Process& process = Process::current();
    process.writeCall(startNs, {Kind::Wait});
    process.harvester.harvest();
    return status;
}

cl_int retainQueue(cl_command_queue handle) {
    if (queueOf(handle)) {
        const std::scoped_lock lock(Process::current().mutex);
        ++Process::current().queueReferences[handle];
    }
    return driver.clRetainCommandQueue(handle);
}

/// Forgets the queue with the program's last reference. The driver may give its handle to the next queue, and
/// an extension may make that one unseen.
cl_int releaseQueue(cl_command_queue handle) {
    Process& process = Process::current();
    {
        const std::scoped_lock lock(process.mutex);
        const auto references = process.queueReferences.find(handle);
        if (references != process.queueReferences.end() && --references->second == 0) {
            process.queueReferences.erase(references);
            process.queues.erase(handle);
        }
    }
    const cl_int status = driver.clReleaseCommandQueue(handle);
    process.harvester.harvest(); // Some drivers finish a queue's commands when it is released.
    return status;
}

} // namespace

std::shared_ptr<const Queue> queueOf(cl_command_queue handle) {
    Process& process = Process::current();
    if (auto queue = process.find(process.queues, handle)) {
        return queue;
    }
    // The recorder has not seen this queue being made. That happens if an extension's function makes it,
    // since those do not pass through layers.
    return addQueue(handle, {});
}

void hookQueues(cl_icd_dispatch& hooks) {
    hooks.clCreateCommandQueue = createQueue;
    hooks.clCreateCommandQueueWithProperties = createQueueWithProperties;
    hooks.clRetainCommandQueue = retainQueue;
    hooks.clReleaseCommandQueue = releaseQueue;
    if (recordsCalls()) {
        hooks.clGetCommandQueueInfo = getQueueInfo;
        hooks.clGetEventProfilingInfo = getProfilingInfo;
        hooks.clGetEventInfo = getEventInfo;
        hooks.clFinish = recordWait<&cl_icd_dispatch::clFinish>;
        hooks.clWaitForEvents = recordWait<&cl_icd_dispatch::clWaitForEvents>;
    }
}

} // namespace kernelscope::recorder
