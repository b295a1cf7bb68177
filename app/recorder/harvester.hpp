#pragma once

#include "driver.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

namespace kernelscope::recorder {

class LaunchSeries;
class Process;

/// Collects the device's times of queued commands. A harvest writes the times of the commands that have
/// finished, and releases their events. There is a harvest whenever the program has waited for the device.
/// For a program that never waits, the Harvester's own thread makes one every few milliseconds.
///
/// A callback for each event would be simpler, but it costs microseconds and may come long after the command.
class Harvester {
public:
    /// A command whose end has not been recorded yet. `command` and `queue` are numbers in the recording.
    struct Pending {
        cl_event event;
        std::uint64_t command;
        std::uint64_t queue;
        bool isOutOfOrder;
        LaunchSeries* series; ///< Learns the time of a launch that is part of a sample. Null for the others.
    };

    explicit Harvester(Process& process) : process_(process) {}

    /// Takes over a reference to the command's event, and starts the thread if none is running. The caller
    /// holds the process's lock.
    void add(const Pending& pending);
    /// Harvests on the calling thread. It does nothing if calls are not being recorded, or if it cannot get
    /// the lock `harvesting_`.
    void harvest();
    /// Harvests, and then returns the event's reference count without the recorder's own reference. If it
    /// cannot get the lock `harvesting_`, it returns the driver's count as it is.
    cl_uint programsReferences(cl_event event);
    /// Tells the thread to harvest once more and end, before the driver is unloaded, and waits for it.
    /// Returns false if the thread is stuck.
    bool stop();

private:
    void startThread();
    /// The loop of the harvester's own thread.
    void runThread();
    /// Harvests all queues. The caller holds `harvesting_`. In an out-of-order queue, the search for finished
    /// commands ends after `lookAhead` unfinished ones.
    void harvestLocked(std::size_t lookAhead);
    /// Records the commands of one queue that have ended, and removes them from `commands`.
    void harvestQueue(std::deque<Pending>& commands, std::size_t lookAhead);
    /// The caller holds both `harvesting_` and the process's lock.
    [[nodiscard]] bool hasNothingPending() const;
    /// Records how the command has ended, and releases its event. Returns false if it has not ended. With
    /// `notesQueuing`, the record also says how long the command waited in its queue.
    bool recordIfEnded(const Pending& pending, bool notesQueuing);
    void writeTiming(const Pending& pending, cl_ulong end, bool notesQueuing);

    Process& process_;
    std::vector<Pending> added_; ///< Guarded by the process's lock.
    std::atomic<bool> hasThread_;
    /// Counts the harvested commands. While it rises, stop() knows that the thread is not stuck.
    std::atomic<std::uint64_t> finishedCount_;
    std::atomic<bool> isStopped_;
    /// Counts the harvests of all threads. The harvester's own thread skips its turn when this has risen.
    std::atomic<std::uint64_t> harvestCount_;

    std::timed_mutex harvesting_; ///< Guards the members below.
    std::vector<Pending> taken_;  ///< Swapped with `added_`, so that the process's lock is held only briefly.
    std::map<std::uint64_t, std::deque<Pending>> byQueue_;
};

} // namespace kernelscope::recorder
