#include "harvester.hpp"

#include "process.hpp"

#include <csignal>
#include <thread>

namespace kernelscope::recorder {
namespace {

using namespace std::chrono_literals;

/// When the program's own thread harvests, it looks past at most this many unfinished commands of an
/// out-of-order queue, so that the program's waits stay short.
constexpr std::size_t mostSkipped = 256;
/// The device's timestamp for the queuing of a command belongs to nearly the same moment as the host's for
/// the call. KernelScope aligns the two clocks by such pairs. A few are enough, so the driver is asked for
/// that timestamp for only one command in this many.
constexpr std::size_t queuingNotedEvery = 16;

/// Tries to take the lock that a harvest needs, and converts to false if it fails. During a harvest, a driver
/// may call back into the program, and the program into the recorder. Waiting for the lock would then
/// deadlock. So a thread that holds the lock already gives up at once, and any other thread after a while.
class HarvestLock {
public:
    explicit HarvestLock(std::timed_mutex& mutex) : lock_(mutex, std::defer_lock) {
        if (!isHeldByThisThread) {
            // try_lock() comes first because, unlike try_lock_for(), it does not read the clock.
            isHeldByThisThread = lock_.try_lock() || lock_.try_lock_for(200ms);
        }
    }
    ~HarvestLock() {
        if (lock_.owns_lock()) {
            isHeldByThisThread = false;
        }
    }
    HarvestLock(const HarvestLock&) = delete;
    HarvestLock& operator=(const HarvestLock&) = delete;

    explicit operator bool() const { return lock_.owns_lock(); }

private:
    static inline thread_local bool isHeldByThisThread = false;
    std::unique_lock<std::timed_mutex> lock_;
};

/// Returns 0 if the driver has no such timestamp.
cl_ulong timestampOf(cl_event event, cl_profiling_info name) {
    return ask<cl_ulong>(driver.clGetEventProfilingInfo, event, name);
}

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
        std::thread(&Harvester::runThread, this).detach();
    } catch (const std::system_error&) {
        hasThread_ = false; // The program's waits still harvest.
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

// A tick is one sleep of this loop. While the program is busy queuing, this thread would only compete with it
// for the driver's lock. So the thread waits for a pause, unless there has been no harvest for long.
void Harvester::runThread() {
    constexpr int mostTicksUnharvested = 20;
    constexpr int mostIdleTicks = 20;
    std::uint64_t harvestsSeen = 0; // `harvestCount_` at the previous tick
    std::size_t addedSeen = 0;      // the length of `added_` at the previous tick
    int ticksUnharvested = 0;       // since the last harvest by any thread
    int idleTicks = 0;              // this thread's harvests in a row after which nothing was pending
    for (;; ++ticksUnharvested) {
        std::this_thread::sleep_for(5ms);
        const bool isLastHarvest = isStopped_;

        // Find out whether the program has queued commands, or any thread has harvested, since the last tick.
        std::unique_lock processLock(process_.mutex);
        const bool isQueuing = added_.size() != addedSeen;
        addedSeen = added_.size();
        processLock.unlock();

        if (const std::uint64_t harvests = harvestCount_; harvests != harvestsSeen) {
            harvestsSeen = harvests;
            ticksUnharvested = 0;
        }
        // Skip this tick if there has just been a harvest, or if the program is still queuing and the last
        // harvest is not too long ago.
        const bool canWait = ticksUnharvested == 0 || (isQueuing && ticksUnharvested < mostTicksUnharvested);
        if (canWait && !isLastHarvest) {
            continue;
        }
        const HarvestLock lock(harvesting_);
        if (lock) {
            harvestLocked(/*lookAhead=*/SIZE_MAX);
        }

        // The thread ends when it has nothing to do, or it would keep a process alive whose own threads have
        // all ended.
        processLock.lock();
        if (lock && hasNothingPending()) {
            ++idleTicks;
        } else {
            idleTicks = 0;
        }
        if (isLastHarvest || idleTicks > mostIdleTicks) {
            hasThread_ = false;
            return;
        }
    }
}

void Harvester::harvest() {
    if (!recordsCalls()) {
        return;
    }
    const HarvestLock lock(harvesting_);
    if (lock) {
        harvestLocked(mostSkipped);
    }
}

// A program may exit from a signal handler, in the middle of a call that holds a lock of the recorder or the
// driver. So the last harvest is left to the other thread, and given up if that gets stuck.
bool Harvester::stop() {
    isStopped_ = true;
    constexpr int mostStuckMs = 500;
    std::uint64_t seen = finishedCount_;
    int stuckMs = 0;
    while (hasThread_ && stuckMs < mostStuckMs) {
        std::this_thread::sleep_for(1ms);
        if (const std::uint64_t finished = finishedCount_; finished != seen) {
            seen = finished;
            stuckMs = 0;
        }
        ++stuckMs;
    }
    return !hasThread_;
}

cl_uint Harvester::programsReferences(cl_event event) {
    const HarvestLock lock(harvesting_);
    bool recorderHoldsReference = false;
    if (lock) {
        harvestLocked(mostSkipped);
        for (const auto& [queue, pending] : byQueue_) {
            if (std::ranges::find(pending, event, &Pending::event) != pending.end()) {
                recorderHoldsReference = true;
                break;
            }
        }
    }
    auto references = ask<cl_uint>(driver.clGetEventInfo, event, cl_event_info{CL_EVENT_REFERENCE_COUNT});
    if (recorderHoldsReference) {
        --references;
    }
    return references;
}

void Harvester::harvestLocked(std::size_t lookAhead) {
    ++harvestCount_;
    {
        const std::scoped_lock lock(process_.mutex);
        taken_.swap(added_);
    }
    for (const Pending& pending : taken_) {
        byQueue_[pending.queue].push_back(pending);
    }
    taken_.clear();
    for (auto& [queue, pending] : byQueue_) {
        harvestQueue(pending, lookAhead);
    }
    // Empty lists are removed only if there are many queues. A program with a few queues retains its lists,
    // which saves allocating them at every wait.
    constexpr std::size_t mostRetainedLists = 8;
    if (byQueue_.size() > mostRetainedLists) {
        std::erase_if(byQueue_, [](const auto& entry) { return entry.second.empty(); });
    }
}

void Harvester::harvestQueue(std::deque<Pending>& commands, std::size_t lookAhead) {
    // The unfinished commands move to the front, and the gap behind them is closed at the end.
    std::size_t unfinished = 0;
    std::size_t at = 0;
    for (; at < commands.size(); ++at) {
        // In an in-order queue, nothing behind an unfinished command can have finished.
        const std::size_t mostUnfinished = commands[at].isOutOfOrder ? lookAhead : 1;
        if (unfinished >= mostUnfinished) {
            break;
        }
        // The count starts at 0, so the first command to end in each harvest always has its queuing noted.
        const std::size_t endedSoFar = at - unfinished;
        const bool notesQueuing = endedSoFar % queuingNotedEvery == 0;
        if (recordIfEnded(commands[at], notesQueuing)) {
            finishedCount_.store(finishedCount_ + 1, std::memory_order_relaxed);
        } else {
            commands[unfinished] = commands[at];
            ++unfinished;
        }
    }
    commands.erase(commands.begin() + static_cast<std::ptrdiff_t>(unfinished),
                   commands.begin() + static_cast<std::ptrdiff_t>(at));
}

bool Harvester::hasNothingPending() const {
    return added_.empty() &&
           std::ranges::all_of(byQueue_, [](const auto& entry) { return entry.second.empty(); });
}

bool Harvester::recordIfEnded(const Pending& pending, bool notesQueuing) {
    // Only a finished command has an end time. Asking for that first saves the query of the status for most
    // commands.
    cl_ulong end = timestampOf(pending.event, CL_PROFILING_COMMAND_END);
    if (end == 0) {
        const auto status = ask<cl_int>(driver.clGetEventInfo, pending.event,
                                        cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS});
        // A status above CL_COMPLETE means that the command is waiting or running, and one below it is an
        // error.
        if (status > CL_COMPLETE) {
            return false;
        }
        if (status < CL_COMPLETE) {
            const auto negatedCode = static_cast<std::uint64_t>(-std::int64_t{status});
            process_.write({Kind::Aborted, {pending.command, negatedCode}});
        } else {
            end = timestampOf(pending.event, CL_PROFILING_COMMAND_END); // it may have ended just now
        }
    }
    if (end > 0) {
        writeTiming(pending, end, notesQueuing);
    }
    driver.clReleaseEvent(pending.event);
    return true;
}

void Harvester::writeTiming(const Pending& pending, cl_ulong end, bool notesQueuing) {
    const cl_ulong start = timestampOf(pending.event, CL_PROFILING_COMMAND_START);
    // Such timestamps are wrong, so the command stays without a time.
    if (end < start) {
        return;
    }
    Record record{Kind::Timing, {pending.command, start, end - start}};
    if (notesQueuing) {
        const cl_ulong queued = timestampOf(pending.event, CL_PROFILING_COMMAND_QUEUED);
        cl_ulong timeInQueue = 0;
        if (queued > 0 && queued <= start) {
            timeInQueue = start - queued;
        }
        // This number follows the three above. The 1 tells a wait of no length from one that was not noted.
        record.numbers[3] = 1 + timeInQueue;
    }
    const std::scoped_lock lock(process_.mutex);
    process_.log.write(record);
    if (pending.series != nullptr) {
        pending.series->addTime(end - start);
    }
}

} // namespace kernelscope::recorder
