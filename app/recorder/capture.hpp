#pragma once

#include "orders.hpp"

namespace kernelscope::recorder {

/// Copies out all that a launch needs and all that it gives. Make it just before the launch, and finish it
/// after.
class Capture {
public:
    Capture(const Order& order, const Launch& launch, const Kernel& kernel, const Queue& queue);

    void finish(cl_int launchStatus);
    static void refuse(const Order& order, std::string_view reason);

private:
    struct Contents;

    void describeArgument(const Argument& argument);
    std::size_t numberOf(cl_mem memory);
    void readMemory(bool isAfter);

    cl_command_queue queue_;
    std::vector<cl_mem> objects_;
    std::shared_ptr<Contents> contents_;
};

} // namespace kernelscope::recorder
