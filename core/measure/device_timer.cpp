#include "measure/device_timer.hpp"

#include "measure/backend.hpp"
#include "measure/stopwatch.hpp"
#include "opencl/parallel_for.hpp"

#include <thread>

namespace kernelscope {

DeviceTimer::DeviceTimer(const Device& device)
    : device_(device), evictionBuffer_(device, evictionBytes(device.info()) / sizeof(std::uint32_t)),
      usesHostClock_(!deviceClockKeepsTime()) {}

// A kernel, because a driver's fill may bypass the cache or run on one core only.
cl::Event DeviceTimer::enqueueEviction() const {
    return enqueueParallelFor(device_, evictionBuffer_.size(), "a[i] = i", {evictionBuffer_});
}

// Either one keeps a GPU busy while its driver hands it the timed commands, so that they run back to back.
void DeviceTimer::enqueueLeadIn(CacheState cache) const {
    if (cache == CacheState::Cold) {
        std::ignore = enqueueEviction();
    } else if (device_.info().isGpu && !device_.info().isSimulator()) {
        enqueueParallelFor(device_, 1,
                           "uint x = a[0]; for (uint k = 0; k < 20000; ++k) x = x * x + k; a[0] = x",
                           {evictionBuffer_});
    }
}

// Some drivers give constant or made-up timestamps. A pause of known length between two commands shows it.
bool DeviceTimer::deviceClockKeepsTime() const {
    constexpr auto pause = std::chrono::milliseconds(2);
    const Stopwatch whole;
    const cl::Event first = enqueueEviction();
    first.wait();
    std::this_thread::sleep_for(pause);
    const cl::Event second = enqueueEviction();
    second.wait();
    const double wholeNs = whole.seconds() * 1e9;
    const std::uint64_t pauseNs = std::chrono::nanoseconds(pause).count();
    return startOf(first) < endOf(first) && endOf(first) + (pauseNs / 2) < startOf(second) &&
           startOf(second) < endOf(second) &&
           static_cast<double>(endOf(second) - startOf(first)) < 1.1 * wholeNs;
}

std::optional<double> DeviceTimer::time(CacheState cache, const Commands& commands) {
    lastSpans_.clear();
    if (usesHostClock_) {
        enqueueLeadIn(cache);
        device_.queue().finish();
        const Stopwatch stopwatch;
        cl::WaitForEvents(commands());
        return stopwatch.microseconds();
    }

    std::vector<cl::Event> events;
    {
        const Gate gate(device_);
        enqueueLeadIn(cache);
        events = commands();
    }
    cl::WaitForEvents(events);
    // Subtracted as integers: a double cannot hold a timestamp to the nanosecond.
    const auto microseconds = [](std::uint64_t from, std::uint64_t to) {
        return static_cast<double>(std::max(from, to) - from) / 1e3;
    };
    const std::uint64_t start = startOf(events.front());
    const std::uint64_t end = endOf(events.back());
    usesHostClock_ = end < start;
    if (usesHostClock_) {
        return std::nullopt;
    }
    for (const cl::Event& event : events) {
        lastSpans_.push_back(
            {{}, microseconds(start, startOf(event)), microseconds(startOf(event), endOf(event))});
    }
    return microseconds(start, end);
}

} // namespace kernelscope
