#pragma once

#include "orders.hpp"

namespace kernelscope::recorder {

/// Saves a launch's source, arguments and memory to files, and its memory once more after it has run. Make
/// the Capture just before the launch is queued, and call finish() just after.
class Capture {
public:
    /// Describes the launch, and queues the reads of its memory as it is before the launch.
    Capture(const Order& order, const Launch& launch, const Kernel& kernel, const Queue& queue);

    /// Queues the reads of the memory after the launch, waits for the queue, and writes the files. Where
    /// waiting could deadlock, a callback writes them later. If the driver has refused the launch, nothing is
    /// written.
    void finish(bool wasLaunched);

private:
    struct Contents;

    /// Adds the argument's record, and that of its memory object if the object is new.
    void addArgumentRecord(const Argument& argument);
    /// Returns the object's position in `objects_`. A new object is appended, and gets a Memory record.
    std::size_t numberOf(cl_mem memory);
    /// Queues a read of every object in `objects_`, without waiting. `isAfter` says whether the launch has
    /// been queued already.
    void queueMemoryReads(bool isAfter);

    cl_command_queue queue_;
    bool isRefused_ = false; ///< The launch cannot become a job, so only the reason is saved.
    std::vector<cl_mem> objects_;
    std::shared_ptr<Contents> contents_;
};

} // namespace kernelscope::recorder
