#pragma once

#include "base/system.hpp"
#include "workers/protocol.hpp"

#include <mutex>

namespace kernelscope {

/// The worker's connection to its parent, over standard input and output. It moves standard output to a
/// private descriptor, so that text printed by drivers and kernels cannot corrupt the messages.
class Channel {
public:
    /// Thread-safe. If the write fails, the parent is gone, and this ends the process.
    void send(const Reply& reply);

    /// Blocks until a query arrives. Returns nullopt once the parent has closed the connection.
    std::optional<Query> receive();

    // The two halves of receive(), for an event loop. readMore() reads once from standard input, and returns
    // false at its end. nextArrived() takes the next query that has been read whole, if there is one.
    bool readMore();
    std::optional<Query> nextArrived() { return frames_.nextQuery(); }

private:
    Descriptor output_ = takeStandardOutput();
    std::mutex sending_;
    FrameReader frames_;
};

} // namespace kernelscope
