#pragma once

#include "process.hpp"

namespace kernelscope::recorder {

/// Null if the handle is no queue.
std::shared_ptr<const Queue> queueOf(cl_command_queue handle);

/// Calls `enqueue` with the address for an event, and records the command if that succeeds. `describe`
/// returns its record, less the COMMAND.
template <typename Enqueue, typename Describe>
cl_int recordCommand(cl_command_queue handle, bool blocks, cl_event* programsEvent, const Enqueue& enqueue,
                     const Describe& describe) {
    const std::shared_ptr<const Queue> queue = recordsCalls() ? queueOf(handle) : nullptr;
    if (!queue) {
        return enqueue(programsEvent);
    }
    cl_event event = nullptr;
    const std::uint64_t startNs = ksr::clockNs();
    const cl_int status = enqueue(programsEvent != nullptr || !queue->isTimed ? programsEvent : &event);
    if (status != CL_SUCCESS) {
        return status;
    }
    if (programsEvent != nullptr && queue->isTimed) {
        driver.clRetainEvent(event = *programsEvent);
    }
    Process& process = Process::current();
    process.writeCommand(startNs, *queue, event, describe());
    if (blocks) {
        process.harvester.harvest();
    }
    return status;
}

} // namespace kernelscope::recorder
