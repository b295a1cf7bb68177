#pragma once

#include "channel.hpp"
#include "measure/stopwatch.hpp"

#include <thread>

namespace kernelscope {

/// A thread that sends heartbeats, and ends the process when the parent is gone or a wait is overdue.
/// A driver has no way to stop a kernel, so ending the process is the only way out of one that hangs.
class Watchdog {
public:
    explicit Watchdog(Channel& channel);

    /// Starts a wait. `activity` is a string literal, for the message if the wait is overdue.
    void beginWait(const char* activity, double limitSeconds);

    /// Ends the latest wait. Exits the process if that wait was overdue, since the thread only checks at
    /// intervals and may have missed it.
    void endWait();

private:
    struct Wait {
        const char* activity;
        double limitSeconds;
        Stopwatch elapsed;
    };

    /// The body of the thread.
    void run(const std::stop_token& stop);
    /// If the innermost wait is over its limit, reports that to the parent and ends the process.
    void exitIfOverdue();

    Channel& channel_;
    std::mutex mutex_;
    std::vector<Wait> waits_; ///< Waits can nest. Only the innermost (the last) is timed.
    std::jthread thread_;
};

} // namespace kernelscope
