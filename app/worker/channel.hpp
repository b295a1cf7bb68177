#pragma once

#include "base/system.hpp"
#include "workers/protocol.hpp"

#include <mutex>

namespace kernelscope {

/// The worker's way to its parent: standard input and output. It takes standard output for itself, since
/// drivers and printf in kernels write there.
class Channel {
public:
    /// From any thread.
    void send(const Reply& reply);

    /// Waits for it. Nothing once the parent has closed the connection.
    std::optional<Request> receive();

    // The two halves of receive(), for an event loop.
    bool readMore();
    std::optional<Request> arrived() { return frames_.nextRequest(); }

private:
    Descriptor output_ = takeStandardOutput();
    std::mutex sending_;
    FrameReader frames_;
};

} // namespace kernelscope
