#pragma once

#include "driver.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

namespace kernelscope::recorder {

class Process;

/// A harvest writes the device's times of the commands that have finished, and releases their events. There
/// is one whenever the program has waited for the device, and every few milliseconds for a program that never
/// waits.
///
/// A callback for each event would be simpler, but it costs microseconds and may come long after the command.
class Harvester {
public:
    struct Pending {
        cl_event event;
        std::uint64_t command;
        std::uint64_t queue;
        bool isOutOfOrder;
    };

    explicit Harvester(Process& process) : process_(process) {}

    /// The caller holds the process's lock.
    void add(const Pending& pending);
    void harvest();
    /// Harvests, and then returns the event's reference count without the recorder's own reference.
    cl_uint programsReferences(cl_event event);
    /// Has the thread harvest once more and end, before the driver is unloaded. Returns false if it is stuck.
    bool stop();

private:
    void startThread();
    /// The loop of the harvester's own thread.
    void watch();
    /// The caller holds `harvesting_`. An out-of-order queue is given up after `lookAhead` unfinished
    /// commands.
    void harvestLocked(std::size_t lookAhead);
    void harvestQueue(std::deque<Pending>& commands, std::size_t lookAhead);
    /// The caller holds both `harvesting_` and the process's lock.
    [[nodiscard]] bool hasNothingPending() const;
    /// Records how the command has ended, and releases its event. Returns false if it has not ended.
    bool finish(const Pending& pending, bool notesQueuing);
    void writeTiming(const Pending& pending, cl_ulong end, bool notesQueuing);

    Process& process_;
    std::vector<Pending> added_; ///< Guarded by the process's lock.
    std::atomic<bool> hasThread_;
    std::atomic<std::uint64_t> finishedCount_;
    std::atomic<bool> isStopped_;
    std::atomic<std::uint64_t> rounds_; ///< Counts the harvests.

    std::timed_mutex harvesting_; ///< Guards the members below.
    std::vector<Pending> taken_;  ///< Swapped with `added_`, so that the process's lock is held only briefly.
    std::map<std::uint64_t, std::deque<Pending>> byQueue_;
};

} // namespace kernelscope::recorder
