#pragma once

#include "channel.hpp"

#include <thread>

namespace kernelscope {

/// Passes what kernels print on to the parent, up to a budget, and drops the rest. It takes over standard
/// output.
class PrintRelay {
public:
    explicit PrintRelay(Channel& channel);

    /// Sends what is pending, and lets `bytes` more through from then on.
    void allow(std::uint64_t bytes);

private:
    void drain();

    Channel& channel_;
    Descriptor pipe_;
    std::mutex mutex_;
    std::uint64_t budget_ = 0;
    std::jthread thread_;
};

} // namespace kernelscope
