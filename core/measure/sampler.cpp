#include "measure/sampler.hpp"

#include "measure/stopping_rule.hpp"
#include "measure/stopwatch.hpp"
#include "opencl/parallel_for.hpp"

#include <thread>

namespace kernelscope {
namespace {

/// Long enough for a GPU that idled during validation to raise its clocks again.
constexpr double warmUpSeconds = 0.01;

std::uint64_t evictionBytes(const DeviceInfo& device) {
    if (device.isSimulator()) {
        return KiB; // it has no cache to speak of
    }
    // GPU drivers report a cache far smaller than their last level: 4 MiB for an H100's 50 MB.
    const std::uint64_t wanted = device.isGpu ? 256 * MiB : std::clamp(2 * device.cacheBytes, 32 * MiB, GiB);
    return std::min({wanted, device.maxBufferBytes, device.memoryBytes / 8});
}

/// Reads the answer into host memory no larger than the input, going round it if the answer is larger.
class CopyBack {
public:
    CopyBack(const Execution& execution, std::vector<std::uint64_t> answerSizes)
        : execution_(execution), answerSizes_(std::move(answerSizes)),
          target_(execution.device(),
                  std::max(MiB, std::min(answerBytes(0),
                                         execution.input().size() * byteSize(execution.input().type())))) {}

    void enqueue(std::vector<cl::Event>& events) const {
        for (std::size_t output = 0; output < answerSizes_.size(); ++output) {
            for (std::uint64_t first = 0; first < answerBytes(output); first += target_.bytes().size()) {
                const std::uint64_t length =
                    std::min<std::uint64_t>(target_.bytes().size(), answerBytes(output) - first);
                events.push_back(
                    enqueueRead(execution_.memory()[output].buffer, first, target_.bytes().first(length)));
            }
        }
    }

private:
    [[nodiscard]] std::uint64_t answerBytes(std::size_t output) const {
        return answerSizes_.at(output) * byteSize(execution_.memory()[output].planned.type);
    }

    const Execution& execution_;
    std::vector<std::uint64_t> answerSizes_;
    PinnedMemory target_;
};

} // namespace

Sampler::Sampler(const Device& device)
    : device_(device), evictionBuffer_(device, evictionBytes(device.info()) / sizeof(std::uint32_t)),
      trustsDeviceClock_(deviceClockKeepsTime()) {}

// Either one keeps a GPU busy while its driver hands it the timed commands, so that they run back to back.
void Sampler::enqueueLeadIn(CacheState cache) const {
    if (cache == CacheState::Cold) {
        // A kernel, because a driver's fill may bypass the cache or run on one core only.
        enqueueParallelFor(device_, evictionBuffer_.size(), "a[i] = i", {evictionBuffer_});
    } else if (device_.info().isGpu && !device_.info().isSimulator()) {
        enqueueParallelFor(device_, 1,
                           "uint x = a[0]; for (uint k = 0; k < 20000; ++k) x = x * x + k; a[0] = x",
                           {evictionBuffer_});
    }
}

// Some drivers give constant or made-up timestamps. A pause of known length between two commands shows it.
bool Sampler::deviceClockKeepsTime() const {
    const auto runOnce = [&] {
        cl::Event event = enqueueParallelFor(device_, evictionBuffer_.size(), "a[i] = i", {evictionBuffer_});
        event.wait();
        return event;
    };
    constexpr auto pause = std::chrono::milliseconds(2);
    const Stopwatch whole;
    const cl::Event first = runOnce();
    std::this_thread::sleep_for(pause);
    const cl::Event second = runOnce();
    const double wholeNs = whole.seconds() * 1e9;
    const std::uint64_t pauseNs = std::chrono::nanoseconds(pause).count();
    return startOf(first) < endOf(first) && endOf(first) + (pauseNs / 2) < startOf(second) &&
           startOf(second) < endOf(second) &&
           static_cast<double>(endOf(second) - startOf(first)) < 1.1 * wholeNs;
}

std::optional<double> Sampler::timeByDevice(CacheState cache, const Commands& commands) const {
    std::vector<cl::Event> events;
    {
        const Gate gate(device_);
        enqueueLeadIn(cache);
        events = commands();
    }
    cl::WaitForEvents(events);
    const std::uint64_t start = startOf(events.front());
    const std::uint64_t end = endOf(events.back());
    // Subtracted as integers: a double cannot hold a timestamp to the nanosecond.
    return end >= start ? std::optional(static_cast<double>(end - start) / 1e3) : std::nullopt;
}

double Sampler::timeByHost(CacheState cache, const Commands& commands) const {
    enqueueLeadIn(cache);
    device_.queue().finish();
    const Stopwatch stopwatch;
    cl::WaitForEvents(commands());
    return stopwatch.microseconds();
}

Samples Sampler::sample(const Execution& execution, const Method& method,
                        const std::vector<std::uint64_t>& answerSizes, RunObserver& observer) {
    std::optional<CopyBack> copyBack;
    if (method.copyBack) {
        copyBack.emplace(execution, answerSizes);
    }
    const Commands commands = [&] {
        std::vector<cl::Event> events = execution.enqueue();
        if (copyBack) {
            copyBack->enqueue(events);
        }
        return events;
    };
    const auto timeOnce = [&]() -> std::optional<double> {
        const ObservedWait wait(observer, "a launch");
        execution.restoreInput();
        return trustsDeviceClock_ ? timeByDevice(method.cache, commands) : timeByHost(method.cache, commands);
    };

    for (const Stopwatch warmUp; warmUp.seconds() < warmUpSeconds;) {
        timeOnce();
    }
    std::vector<double> samples;
    for (const Stopwatch elapsed; !hasEnoughSamples(method, samples, elapsed.seconds());) {
        if (const auto microseconds = timeOnce()) {
            samples.push_back(*microseconds);
        } else {
            trustsDeviceClock_ = false;
            samples.clear();
        }
    }
    return {samples, !trustsDeviceClock_};
}

} // namespace kernelscope
