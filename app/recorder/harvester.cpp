#include "harvester.hpp"

#include "process.hpp"

#include <csignal>
#include <thread>

namespace kernelscope::recorder {
namespace {

using namespace std::chrono_literals;

/// How many unfinished commands of an out-of-order queue are looked past, so that the program's waits stay
/// short.
constexpr std::size_t mostSkipped = 256;
/// The time of queuing ties the device's clock to the host's. A few commands are enough for that.
constexpr std::size_t queuingNotedEvery = 16;

/// Gives up when a driver calls back into the program during a harvest, which would otherwise deadlock.
class HarvestLock {
public:
    explicit HarvestLock(std::timed_mutex& mutex) : lock_(mutex, std::defer_lock) {
        isHeld = isHeld || lock_.try_lock() || lock_.try_lock_for(200ms);
    }
    ~HarvestLock() { isHeld = isHeld && !lock_; }
    HarvestLock(const HarvestLock&) = delete;
    HarvestLock& operator=(const HarvestLock&) = delete;

    explicit operator bool() const { return lock_.owns_lock(); }

private:
    static inline thread_local bool isHeld = false;
    std::unique_lock<std::timed_mutex> lock_;
};

} // namespace

void Harvester::add(const Pending& pending) {
    added_.push_back(pending);
    if (!hasThread_ && !isStopped_) {
        startThread();
    }
}

void Harvester::startThread() {
    // The thread inherits this mask, and so never takes a signal that is meant for the program.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    try {
        hasThread_ = true;
        std::thread(&Harvester::watch, this).detach();
    } catch (const std::system_error&) {
        hasThread_ = false; // The program's waits still harvest.
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

// While the program is busy queuing, this thread would only compete with it for the driver's lock. So it
// waits for a pause, unless there has been no harvest for long.
void Harvester::watch() {
    constexpr int mostTicksUnharvested = 20;
    constexpr int mostIdleTicks = 20;
    std::uint64_t roundsSeen = 0;
    std::size_t addedSeen = 0;
    for (int ticks = 0, idleTicks = 0;; ++ticks) {
        std::this_thread::sleep_for(5ms);
        const bool isLast = isStopped_;
        std::unique_lock tables(process_.mutex);
        const bool isQueuing = std::exchange(addedSeen, added_.size()) != added_.size();
        tables.unlock();
        ticks = std::exchange(roundsSeen, rounds_) != rounds_ ? 0 : ticks;
        if (!isLast && (ticks == 0 || (isQueuing && ticks < mostTicksUnharvested))) {
            continue;
        }
        const HarvestLock lock(harvesting_);
        if (lock) {
            harvestLocked(SIZE_MAX);
        }
        // A thread that stayed would keep a process alive whose own threads have all ended.
        tables.lock();
        const bool isIdle = lock && added_.empty() && std::ranges::all_of(byQueue_, [](const auto& entry) {
                                return entry.second.empty();
                            });
        idleTicks = isIdle ? idleTicks + 1 : 0;
        if (isLast || idleTicks > mostIdleTicks) {
            hasThread_ = false;
            return;
        }
    }
}

void Harvester::harvest() {
    if (recordsCalls()) {
        if (const HarvestLock lock(harvesting_); lock) {
            harvestLocked(mostSkipped);
        }
    }
}

// A program may exit from a signal handler, in the middle of a call that holds a lock of the recorder or the
// driver. So the last harvest is left to the other thread, and given up if that gets stuck.
bool Harvester::stop() {
    isStopped_ = true;
    std::uint64_t seen = finishedCount_;
    for (int stuckMs = 0; hasThread_ && stuckMs < 500; ++stuckMs) {
        std::this_thread::sleep_for(1ms);
        stuckMs = std::exchange(seen, finishedCount_) != finishedCount_ ? 0 : stuckMs;
    }
    return !hasThread_;
}

cl_uint Harvester::programsReferences(cl_event event) {
    const HarvestLock lock(harvesting_);
    bool isOurs = false;
    if (lock) {
        harvestLocked(mostSkipped);
        for (const auto& [queue, pending] : byQueue_) {
            isOurs = isOurs || std::ranges::find(pending, event, &Pending::event) != pending.end();
        }
    }
    return ask<cl_uint>(driver.clGetEventInfo, event, cl_event_info{CL_EVENT_REFERENCE_COUNT}) -
           (isOurs ? 1 : 0);
}

void Harvester::harvestLocked(std::size_t lookAhead) {
    ++rounds_;
    {
        const std::scoped_lock lock(process_.mutex);
        taken_.swap(added_);
    }
    for (const Pending& pending : taken_) {
        byQueue_[pending.queue].push_back(pending);
    }
    taken_.clear();
    for (auto& [queue, pending] : byQueue_) {
        // The unfinished ones move to the front, and the gap behind them is closed at once.
        std::size_t kept = 0;
        std::size_t at = 0;
        for (; at < pending.size() && kept < (pending[at].isOutOfOrder ? lookAhead : 1); ++at) {
            if (finish(pending[at], (at - kept) % queuingNotedEvery == 0)) {
                finishedCount_.store(finishedCount_ + 1, std::memory_order_relaxed);
            } else {
                pending[kept++] = pending[at];
            }
        }
        pending.erase(pending.begin() + static_cast<std::ptrdiff_t>(kept),
                      pending.begin() + static_cast<std::ptrdiff_t>(at));
    }
    // A program with a few queues keeps its lists, which saves allocating them at every wait.
    if (byQueue_.size() > 8) {
        std::erase_if(byQueue_, [](const auto& entry) { return entry.second.empty(); });
    }
}

bool Harvester::finish(const Pending& pending, bool notesQueuing) {
    const auto stamp = [&](cl_profiling_info name) {
        return ask<cl_ulong>(driver.clGetEventProfilingInfo, pending.event, name);
    };
    const auto status = [&] {
        return ask<cl_int>(driver.clGetEventInfo, pending.event,
                           cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
    };
    // Only a finished command has an end, so most need no question about their status.
    cl_ulong end = stamp(CL_PROFILING_COMMAND_END);
    if (end == 0) {
        const cl_int outcome = status();
        if (outcome > CL_COMPLETE) {
            return false;
        }
        if (outcome < CL_COMPLETE) {
            process_.write(
                {Kind::Aborted, {pending.command, static_cast<std::uint64_t>(-std::int64_t{outcome})}});
        } else {
            end = stamp(CL_PROFILING_COMMAND_END);
        }
    }
    if (const cl_ulong start = end > 0 ? stamp(CL_PROFILING_COMMAND_START) : 1; end >= start) {
        const cl_ulong queued = notesQueuing ? stamp(CL_PROFILING_COMMAND_QUEUED) : 0;
        const cl_ulong lead = queued > 0 && queued <= start ? start - queued : 0;
        process_.write({Kind::Timing, {pending.command, start, end - start, notesQueuing ? lead + 1 : 0}});
    }
    driver.clReleaseEvent(pending.event);
    return true;
}

} // namespace kernelscope::recorder
