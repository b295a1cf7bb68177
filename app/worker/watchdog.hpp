#pragma once

#include "channel.hpp"
#include "measure/stopwatch.hpp"

#include <thread>

namespace kernelscope {

/// A thread that sends heartbeats, and ends the process when the parent is gone or a wait is overdue.
/// OpenCL has no way to stop a kernel, so ending the process is the only way out of one that hangs.
class Watchdog {
public:
    explicit Watchdog(Channel& channel);

    void watch(const char* activity, double limitSeconds);

    /// Also ends the process if the wait was overdue, so that the limit holds between two checks.
    void relax();

private:
    struct Wait {
        const char* activity;
        double limitSeconds;
        Stopwatch elapsed;
    };

    void patrol(const std::stop_token& stop);
    void exitIfOverdue();

    Channel& channel_;
    std::mutex mutex_;
    std::vector<Wait> waits_; ///< Only the last is timed.
    std::jthread thread_;
};

} // namespace kernelscope
