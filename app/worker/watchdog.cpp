#include "watchdog.hpp"

namespace kernelscope {

Watchdog::Watchdog(Channel& channel)
    : channel_(channel), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Watchdog::beginWait(const char* activity, double limitSeconds) {
    const std::scoped_lock lock(mutex_);
    waits_.push_back({activity, limitSeconds, {}});
}

void Watchdog::endWait() {
    exitIfOverdue();
    const std::scoped_lock lock(mutex_);
    waits_.pop_back();
    if (!waits_.empty()) {
        waits_.back().elapsed = {}; // The outer wait's timer starts again.
    }
}

void Watchdog::exitIfOverdue() {
    const std::scoped_lock lock(mutex_);
    if (!waits_.empty() && waits_.back().elapsed.seconds() > waits_.back().limitSeconds) {
        channel_.send(
            reply::Fatal{Status::TimedOut, fmt::format("{} took longer than the timeout of {:g} s",
                                                       waits_.back().activity, waits_.back().limitSeconds)});
        std::_Exit(EXIT_FAILURE);
    }
}

void Watchdog::run(const std::stop_token& stop) {
    Stopwatch sinceHeartbeat;
    while (!stop.stop_requested()) {
        // This wait is also the loop's pause. A hang-up means that the parent is gone.
        if (waitForHangUp(standardInput, std::chrono::milliseconds(100))) {
            std::_Exit(EXIT_SUCCESS);
        }
        exitIfOverdue();
        if (sinceHeartbeat.seconds() >= 1) {
            channel_.send(reply::Heartbeat{});
            sinceHeartbeat = {};
        }
    }
}

} // namespace kernelscope
