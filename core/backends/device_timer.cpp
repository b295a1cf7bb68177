#include "backends/device_timer.hpp"

#include "measure/stopwatch.hpp"
#include "plan/device_limits.hpp"

#include <thread>

namespace kernelscope {
namespace {

constexpr auto noTimestamps = "the driver gives no timestamps";
constexpr auto clockStandsStill = "the device's timestamps stand still or run backwards";
constexpr auto clockDisagrees = "the device's timestamps disagree with the host's clock";

/// The maximum ratio between the times that two working clocks measure for the same interval.
constexpr double clockSlack = 1.03;

/// Returns 0 if `to` is before `from`. It subtracts integers, since a double cannot hold a timestamp to the
/// nanosecond.
double microsecondsBetween(std::uint64_t from, std::uint64_t to) {
    return real(std::max(from, to) - from) / 1e3;
}

/// Holds back the commands that are queued from its construction until release().
class QueueHold {
public:
    explicit QueueHold(ComputeDevice& device) : device_(device), hold_(device.holdQueue()) {}
    QueueHold(const QueueHold&) = delete;
    QueueHold& operator=(const QueueHold&) = delete;

    /// If an error has come before release(), the queue must still be released, or every later wait would
    /// hang.
    ~QueueHold() {
        try {
            if (!isReleased_) {
                release();
            }
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the first error is being reported
        }
    }

    void release() {
        device_.releaseQueue(hold_);
        isReleased_ = true;
    }

private:
    ComputeDevice& device_;
    DeviceEvent hold_;
    bool isReleased_ = false;
};

} // namespace

DeviceTimer::DeviceTimer(ComputeDevice& device)
    : device_(device), evictionBuffer_(device.allocate(ElementType::U32,
                                                       evictionBytes(device.info()) / sizeof(std::uint32_t))),
      clockFault_(testClock()), holdsQueue_(device.canHoldQueue()) {}

std::string DeviceTimer::note() const {
    if (usesHostClock()) {
        return "timed by the host's clock: " + clockFault_;
    }
    // A launch on a CPU takes so long that waits for the host do not matter.
    if (!holdsQueue_ && !device_.info().usesHostCores()) {
        return "the time may include waits for the host: this driver hangs on commands that are held back";
    }
    return {};
}

DeviceEvent DeviceTimer::enqueueEviction() const {
    return device_.utilityKernels().enqueueEviction(*evictionBuffer_);
}

// Queues a kernel ahead of the timed commands: the cache eviction if the sample is to start with a cold
// cache, and otherwise, on a GPU, a busy loop. Either keeps a GPU busy while the driver submits the timed
// commands, so that they run back to back even where the queue cannot be held. On every path it also
// means that a sample starts on a GPU that has just worked, and not on one that was idle.
void DeviceTimer::enqueueLeadIn(CacheState cache) const {
    if (cache == CacheState::Cold) {
        std::ignore = enqueueEviction();
    } else if (device_.info().isGpu && !device_.info().isSimulator()) {
        device_.utilityKernels().enqueueBusyLoop(*evictionBuffer_);
    }
}

std::vector<Timestamps> DeviceTimer::stampsOf(std::span<const DeviceEvent> events) const {
    std::vector<Timestamps> all;
    for (const DeviceEvent& event : events) {
        const std::optional<Timestamps> stamps = device_.timestampsOf(event);
        if (!stamps) {
            return {};
        }
        all.push_back(*stamps);
    }
    return all;
}

// Compares the device's clock with the host's, using two commands with a pause between them. Under any load,
// their gap must be at least the pause, and their total span at most what the host measured. The first test
// catches a slow clock, and the second a fast one.
std::string DeviceTimer::testClock() const {
    constexpr int rounds = 3;
    constexpr double leastBusyShare = 0.02; // of the time that the host waits for the two commands
    double largestBusyShare = 0;
    for (int round = 0; round < rounds; ++round) {
        std::array<DeviceEvent, 2> events;
        const Stopwatch whole;
        events.front() = enqueueEviction();
        device_.wait(events.front());
        const Stopwatch pause;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        const double pauseUs = pause.microseconds();
        events.back() = enqueueEviction();
        device_.wait(events.back());
        const double wholeUs = whole.microseconds();

        const std::vector<Timestamps> stamps = stampsOf(events);
        if (stamps.empty()) {
            return noTimestamps;
        }
        const Timestamps before = stamps.front();
        const Timestamps after = stamps.back();
        if (before.start >= before.end || before.end >= after.start || after.start >= after.end) {
            return clockStandsStill;
        }
        if (microsecondsBetween(before.end, after.start) * clockSlack < pauseUs ||
            microsecondsBetween(before.start, after.end) > wholeUs * clockSlack) {
            return clockDisagrees;
        }
        const double busyUs =
            microsecondsBetween(before.start, before.end) + microsecondsBetween(after.start, after.end);
        largestBusyShare = std::max(largestBusyShare, busyUs / (wholeUs - pauseUs));
    }
    // Some drivers timestamp a command's submission instead of its execution, so it seems to take no time.
    if (largestBusyShare < leastBusyShare) {
        return clockDisagrees;
    }
    return {};
}

// Tests the timestamps of one sample. `hostUs` is what the host measured around all of it, so the device's
// time cannot be longer.
std::string DeviceTimer::clockFaultIn(std::span<const Timestamps> stamps, double hostUs) const {
    if (stamps.empty()) {
        return noTimestamps;
    }
    const std::uint64_t start = stamps.front().start;
    const std::uint64_t end = stamps.back().end;
    if (end < start || start < lastEnd_) {
        return clockStandsStill;
    }
    if (microsecondsBetween(start, end) > hostUs * clockSlack) {
        return clockDisagrees;
    }
    // A zero duration may only mean that the launch was shorter than a tick, so test the clock again.
    if (start == end) {
        return testClock();
    }
    return {};
}

std::optional<double> DeviceTimer::spanOf(std::span<const DeviceEvent> events) const {
    if (usesHostClock()) {
        return std::nullopt;
    }
    const std::optional<Timestamps> first = device_.timestampsOf(events.front());
    const std::optional<Timestamps> last = device_.timestampsOf(events.back());
    if (!first || !last) {
        return std::nullopt;
    }
    return microsecondsBetween(first->start, last->end);
}

std::optional<double> DeviceTimer::time(CacheState cache, const Commands& commands, bool waitsForDevice) {
    lastSpans_.clear();
    if (usesHostClock()) {
        // The lead-in must have ended before the stopwatch starts, or it would count as part of the sample.
        enqueueLeadIn(cache);
        device_.finish();
        const Stopwatch stopwatch;
        device_.waitForSuccess(commands());
        return stopwatch.microseconds();
    }

    const Stopwatch stopwatch;
    std::optional<QueueHold> hold;
    if (holdsQueue_ && !waitsForDevice) {
        hold.emplace(device_);
    }
    enqueueLeadIn(cache);
    const std::vector<DeviceEvent> events = commands();
    if (hold) {
        hold->release();
    }
    device_.waitForSuccess(events);

    // Storing a fault switches the timer to the host's clock for good, and this sample is then void.
    const std::vector<Timestamps> stamps = stampsOf(events);
    clockFault_ = clockFaultIn(stamps, stopwatch.microseconds());
    if (usesHostClock()) {
        return std::nullopt;
    }
    const std::uint64_t first = stamps.front().start;
    lastEnd_ = stamps.back().end;
    for (const auto& [start, end] : stamps) {
        lastSpans_.push_back(
            {/*name=*/{}, microsecondsBetween(first, start), microsecondsBetween(start, end)});
    }
    return microsecondsBetween(first, lastEnd_);
}

double DeviceTimer::timeLaunch(CacheState cache, DeviceKernel& kernel, const Extent& grid,
                               const Extent& group) {
    const Commands launch = [&] {
        std::vector<DeviceEvent> events;
        events.push_back(kernel.launch(grid, group, /*offset=*/{0, 0, 0}, /*dimensions=*/3));
        return events;
    };
    // time() gives no result only when it switches to the host's clock, so the second try always ends this.
    while (true) {
        if (const std::optional<double> microseconds = time(cache, launch)) {
            return *microseconds;
        }
    }
}

} // namespace kernelscope
