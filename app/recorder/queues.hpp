#pragma once

#include "process.hpp"

namespace kernelscope::recorder {

/// What the recorder knows about the queue. A queue that it has not seen yet is added and recorded. Null if
/// the handle is not a queue.
std::shared_ptr<const Queue> queueOf(cl_command_queue handle);

/// Calls `enqueue` with the address for an event, and records the command if that succeeds. `describe`
/// returns its record, without the numbers that every command has (see ksr::Kind). `programsEvent` is where
/// the program wants the event, and may be null. For `series`, see Process::writeCommand().
template <typename Enqueue, typename Describe>
cl_int recordCommand(cl_command_queue handle, bool blocks, cl_event* programsEvent, const Enqueue& enqueue,
                     const Describe& describe, LaunchSeries* series = nullptr) {
    // `kernelscope-cli apply`, for one, loads the recorder only to override launches, and records no calls.
    if (!recordsCalls()) {
        return enqueue(programsEvent);
    }
    const std::shared_ptr<const Queue> queue = queueOf(handle);
    if (!queue) {
        return enqueue(programsEvent);
    }
    // The device's times come from an event, so the recorder needs a reference to one of its own.
    cl_event event = nullptr;
    const bool needsOwnEvent = queue->isTimed && programsEvent == nullptr;
    const std::uint64_t startNs = ksr::clockNs();
    const cl_int status = enqueue(needsOwnEvent ? &event : programsEvent);
    if (status != CL_SUCCESS) {
        return status;
    }
    if (programsEvent != nullptr && queue->isTimed) {
        event = *programsEvent;
        driver.clRetainEvent(event);
    }
    Process& process = Process::current();
    process.writeCommand(startNs, *queue, event, describe(), series);
    // The program has just waited for the device, so there are finished commands whose times can be recorded.
    if (blocks) {
        process.harvester.harvest();
    }
    return status;
}

} // namespace kernelscope::recorder
