#pragma once

#include "workers/protocol.hpp"

#include <chrono>
#include <mutex>

namespace kernelscope {

/// The worker's line to its parent: standard input and output.
class Channel {
public:
    /// Takes standard output for itself and points that descriptor at standard error, since drivers and
    /// printf in kernels write there. Make it before any thread.
    Channel();

    /// From any thread.
    void send(const Reply& reply);

    /// Waits for it. Nothing once the parent has closed the line.
    std::optional<Request> receive();

    /// Waits at most `limit` for the parent to go away, and tells whether it has.
    [[nodiscard]] static bool waitForHangUp(std::chrono::milliseconds limit);

private:
    int output_;
    std::mutex sending_;
    FrameReader frames_;
};

} // namespace kernelscope
