#pragma once

#include "opencl/device.hpp"

namespace kernelscope {

/// Holds back a queue's later commands until open(), so that the device never waits for the host between
/// them.
class QueueHold {
public:
    QueueHold(const cl::Context& context, const cl::CommandQueue& queue);
    ~QueueHold();
    QueueHold(const QueueHold&) = delete;
    QueueHold& operator=(const QueueHold&) = delete;

    void open();

private:
    cl::UserEvent opened_;
    bool isOpen_ = false;
};

/// Some drivers never wake from a gate. This finds out by trying, once for each device.
bool queueHoldWorksOn(const Device& device);

} // namespace kernelscope
