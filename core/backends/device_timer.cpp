#include "backends/device_timer.hpp"

#include "measure/backend.hpp"
#include "measure/stopwatch.hpp"
#include "opencl/parallel_for.hpp"
#include "opencl/queue_hold.hpp"

#include <thread>

namespace kernelscope {
namespace {

constexpr auto noTimestamps = "the driver gives no timestamps";
constexpr auto clockStandsStill = "the device's timestamps stand still or run backwards";
constexpr auto clockDisagrees = "the device's timestamps disagree with the host's clock";

/// The maximum ratio between the times that two working clocks measure for the same interval.
constexpr double clockSlack = 1.03;

/// Subtracted as integers: a double cannot hold a timestamp to the nanosecond.
double microsecondsBetween(std::uint64_t from, std::uint64_t to) {
    return real(std::max(from, to) - from) / 1e3;
}

} // namespace

DeviceTimer::DeviceTimer(const Device& device)
    : device_(device), evictionBuffer_(device, evictionBytes(device.info()) / sizeof(std::uint32_t)),
      clockFault_(testClock()), holdsQueue_(queueHoldWorksOn(device)) {}

std::string DeviceTimer::note() const {
    if (usesHostClock()) {
        return "timed by the host's clock: " + clockFault_;
    }
    // Next to a launch on a CPU, these waits do not matter.
    return holdsQueue_ || device_.info().usesHostCores()
               ? ""
               : "the time may include waits for the host: this driver hangs on commands that are held back";
}

// Evicts the caches with a kernel, because a driver's fill may bypass the cache or run on only one core.
cl::Event DeviceTimer::enqueueEviction() const {
    return enqueueParallelFor(device_, evictionBuffer_.size(), "a[i] = i", {evictionBuffer_});
}

// Queues the cache eviction or a busy loop ahead of the timed commands. Either keeps a GPU busy while the
// driver submits those commands, so that they run back to back.
void DeviceTimer::enqueueLeadIn(CacheState cache) const {
    if (cache == CacheState::Cold) {
        std::ignore = enqueueEviction();
    } else if (device_.info().isGpu && !device_.info().isSimulator()) {
        enqueueParallelFor(device_, 1,
                           "uint x = a[0]; for (uint k = 0; k < 20000; ++k) x = x * x + k; a[0] = x",
                           {evictionBuffer_});
    }
}

std::vector<DeviceTimer::Stamps> DeviceTimer::stampsOf(const std::vector<cl::Event>& events) {
    std::vector<Stamps> stamps;
    try {
        std::ranges::transform(events, std::back_inserter(stamps),
                               [](const cl::Event& event) { return Stamps{startOf(event), endOf(event)}; });
    } catch (const cl::Error& error) {
        if (error.err() != CL_PROFILING_INFO_NOT_AVAILABLE) {
            throw;
        }
        stamps.clear();
    }
    return stamps;
}

// Checks the device's clock against the host's, using two commands with a pause between them. Under any load,
// their gap must be at least the pause, and their total span at most what the host measured. The first test
// catches a slow clock, and the second a fast one. Returns the fault, or an empty string.
std::string DeviceTimer::testClock() const {
    constexpr int rounds = 3;
    double busiest = 0;
    for (int round = 0; round < rounds; ++round) {
        const Stopwatch whole;
        const cl::Event first = enqueueEviction();
        first.wait();
        const Stopwatch pause;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        const double pauseUs = pause.microseconds();
        const cl::Event second = enqueueEviction();
        second.wait();
        const double wholeUs = whole.microseconds();

        const std::vector<Stamps> stamps = stampsOf({first, second});
        if (stamps.empty()) {
            return noTimestamps;
        }
        const auto [before, after] = std::pair(stamps.front(), stamps.back());
        if (before.start >= before.end || before.end >= after.start || after.start >= after.end) {
            return clockStandsStill;
        }
        if (microsecondsBetween(before.end, after.start) * clockSlack < pauseUs ||
            microsecondsBetween(before.start, after.end) > wholeUs * clockSlack) {
            return clockDisagrees;
        }
        const double busyUs =
            microsecondsBetween(before.start, before.end) + microsecondsBetween(after.start, after.end);
        busiest = std::max(busiest, busyUs / (wholeUs - pauseUs));
    }
    // Some drivers timestamp a command's submission instead of its execution, so it seems to take no time.
    return busiest < 0.02 ? clockDisagrees : "";
}

std::string DeviceTimer::faultOfSample(std::span<const Stamps> stamps, double hostUs) const {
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
    return start == end ? testClock() : "";
}

std::optional<double> DeviceTimer::spanOf(const std::vector<cl::Event>& events) const {
    if (usesHostClock()) {
        return std::nullopt;
    }
    const std::vector<Stamps> stamps = stampsOf({events.front(), events.back()});
    if (stamps.empty()) {
        return std::nullopt;
    }
    return microsecondsBetween(stamps.front().start, stamps.back().end);
}

std::optional<double> DeviceTimer::time(CacheState cache, const Commands& commands, bool waitsForDevice) {
    lastSpans_.clear();
    if (usesHostClock()) {
        enqueueLeadIn(cache);
        device_.queue().finish();
        const Stopwatch stopwatch;
        waitFor(commands());
        return stopwatch.microseconds();
    }

    const Stopwatch stopwatch;
    std::optional<QueueHold> hold;
    if (holdsQueue_ && !waitsForDevice) {
        hold.emplace(device_.context(), device_.queue());
    }
    enqueueLeadIn(cache);
    const std::vector<cl::Event> events = commands();
    if (hold) {
        hold->open();
    }
    waitFor(events);

    const std::vector<Stamps> stamps = stampsOf(events);
    clockFault_ = faultOfSample(stamps, stopwatch.microseconds());
    if (usesHostClock()) {
        return std::nullopt;
    }
    const std::uint64_t first = stamps.front().start;
    lastEnd_ = stamps.back().end;
    for (const auto& [start, end] : stamps) {
        lastSpans_.push_back({{}, microsecondsBetween(first, start), microsecondsBetween(start, end)});
    }
    return microsecondsBetween(first, lastEnd_);
}

} // namespace kernelscope
