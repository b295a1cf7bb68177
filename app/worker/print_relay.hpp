#pragma once

#include "channel.hpp"

#include <thread>

namespace kernelscope {

/// Captures standard output, and forwards what kernels print to the parent. Output beyond a byte budget is
/// dropped, and the budget starts at 0.
class PrintRelay {
public:
    explicit PrintRelay(Channel& channel);

    /// Sends any pending output, then sets the budget to `bytes`.
    void setBudget(std::uint64_t bytes);

private:
    /// The body of the thread, which drains the pipe whenever it has bytes.
    void forward(const std::stop_token& stop);
    /// Sends what is in the pipe, as far as the budget goes. The caller holds the mutex.
    void drain();

    Channel& channel_;
    Descriptor pipe_;
    std::mutex mutex_;
    std::uint64_t budget_ = 0; ///< The bytes that may still be forwarded.
    std::jthread thread_;
};

} // namespace kernelscope
