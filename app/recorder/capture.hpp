#pragma once

#include "orders.hpp"

namespace kernelscope::recorder {

/// Saves a launch's source, arguments and memory to files, and its memory once more after it has run. Make
/// the Capture just before the launch is queued, and call finish() just after.
class Capture {
public:
    Capture(const Order& order, const Launch& launch, const Kernel& kernel, const Queue& queue);

    void finish(cl_int launchStatus);
    /// Tells KernelScope why the order's launch is not captured.
    static void refuse(const Order& order, std::string_view reason);

private:
    struct Contents;

    void describeArgument(const Argument& argument);
    /// The object's position in `objects_`. A new one is added and described.
    std::size_t numberOf(cl_mem memory);
    void readMemory(bool isAfter);

    cl_command_queue queue_;
    std::vector<cl_mem> objects_;
    std::shared_ptr<Contents> contents_;
};

} // namespace kernelscope::recorder
