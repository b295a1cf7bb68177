#include "measure/machine_watch.hpp"

#include "base/limits.hpp"
#include "cases/catalogue.hpp"
#include "measure/sampling.hpp"

#include <cmath>
#include <thread>

namespace kernelscope {
namespace {

constexpr int triesWhileThrottled = 3;
constexpr std::chrono::milliseconds coolingPause{500};

/// A share of the copy rate is unsteady if the rates before and after the samples differ by this factor.
constexpr double unsteadyCopyFactor = 1.2;

/// The copy is run beside every job, so on a slow CPU it is shorter than the one that starts a run. It still
/// exceeds the cache.
Job gaugeJobFor(const DeviceInfo& device) {
    Job copy = copyCeilingJob(device);
    copy.builtIn().problem.size /= device.usesHostCores() ? 4 : 1;
    return copy;
}

/// Samples are mostly evictions and waits, so the energy comes from a loop of its own. It starts and ends
/// where the counter steps, since a step can cover a tenth of a second.
void measureEnergy(Trial& trial, const GpuMonitor& monitor, double seconds, Result& row,
                   RunObserver& observer) {
    constexpr double batchUs = 20'000;
    constexpr double longestStepSeconds = 1;
    const auto batch = static_cast<std::uint64_t>(
        std::clamp(batchUs / row.medianUs.value_or(batchUs), 1.0,
                   real(maxLaunches / std::max<std::uint64_t>(row.launches.value_or(1), 1))));
    std::uint64_t runs = 0;
    const auto runBatch = [&] {
        const ObservedWait wait(observer, "a launch", longestStepSeconds);
        trial.runBackToBack(batch);
        runs += batch;
    };
    const auto runUntilAStep = [&]() -> std::optional<std::uint64_t> {
        const auto before = monitor.energyMj();
        for (const Stopwatch waited; before && waited.seconds() < longestStepSeconds;) {
            runBatch();
            if (const auto now = monitor.energyMj(); now > before) {
                return now;
            }
        }
        return std::nullopt;
    };
    const auto start = runUntilAStep();
    if (!start) {
        return;
    }
    runs = 0;
    const Stopwatch elapsed;
    while (elapsed.seconds() < seconds) {
        runBatch();
    }
    if (const auto end = runUntilAStep(); end && *end > *start) {
        row.energyMj = real(*end - *start) / real(runs);
        row.powerW = real(*end - *start) / 1e3 / elapsed.seconds();
    }
}

} // namespace

void MachineWatch::makeRoomFor(const Method& method, std::uint64_t jobBytes) {
    const DeviceInfo& device = backend_.info();
    const std::uint64_t gaugeBytes = 2 * gaugeJobFor(device).builtIn().problem.inputBytes();
    const bool fits = jobBytes + gaugeBytes <= device.memoryBytes / 2;
    wantsGauge_ = method.readsCopyRate && fits;
    // Other programs may hold much of a GPU's memory, so a large job gets its buffers before the gauge does.
    if (!wantsGauge_ || (jobBytes > gaugeBytes && !device.usesHostCores())) {
        gauge_.reset();
    }
}

void MachineWatch::openGauge(RunObserver& observer) {
    try {
        backend_.translateErrors([&] { gauge_.emplace(gaugeJobFor(backend_.info()), backend_, observer); });
    } catch (const DeviceFailure&) {
        wantsGauge_ = false; // The row then gets the copy rate from the start of the run.
    }
}

const GpuMonitor* MachineWatch::monitorFor(const Method& method, RunObserver& observer) {
    if (method.readsGpuState && !std::exchange(hasSoughtMonitor_, true)) {
        const ObservedWait wait(observer, "opening NVML", 30);
        monitor_ = GpuMonitor::of(backend_.info());
    }
    return method.readsGpuState && monitor_ ? &*monitor_ : nullptr;
}

void MachineWatch::noteGpuState(const Method& method, Result& row, RunObserver& observer) {
    if (const GpuMonitor* monitor = monitorFor(method, observer)) {
        const std::string throttling = monitor->throttling();
        row.throttling = throttling.empty() ? row.throttling : throttling;
        row.clockMhz = monitor->clockMhz();
        row.powerW = monitor->powerW();
        row.otherProcesses = monitor->otherProcesses();
    }
}

void MachineWatch::sampleBetweenCopies(const std::function<void()>& sample, Result& row,
                                       RunObserver& observer) {
    if (!gauge_) {
        return sample();
    }
    const double before = gauge_->readUnlessFresh(observer);
    sample();
    const double after = gauge_->read(observer);
    row.setCopyRate(std::sqrt(before * after));
    row.unsteady.percentOfCopy =
        row.percentOfCopy && std::max(before / after, after / before) > unsteadyCopyFactor;
}

void MachineWatch::sample(Trial& trial, const Method& method, std::span<const std::uint64_t> answerBytes,
                          std::uint64_t bytesMoved, Result& row, RunObserver& observer) {
    const GpuMonitor* monitor = monitorFor(method, observer);
    if (wantsGauge_ && !gauge_) {
        openGauge(observer);
    }
    const auto sampleOnce = [&] {
        row.throttling = monitor != nullptr ? monitor->throttling() : "";
        row.setTiming(takeSamples(trial, method, answerBytes, observer), bytesMoved);
        noteGpuState(method, row, observer);
    };
    sampleBetweenCopies(sampleOnce, row, observer);
    // Whoever gives a duration wants to see the sustained speed, throttled or not.
    const int tries = staysThrottled_ || method.durationSeconds ? 1 : triesWhileThrottled;
    for (int tried = 1; tried < tries && !row.throttling.empty(); ++tried) {
        std::this_thread::sleep_for(coolingPause);
        sampleBetweenCopies(sampleOnce, row, observer);
    }
    staysThrottled_ = !row.throttling.empty();
    if (monitor != nullptr && method.durationSeconds) {
        measureEnergy(trial, *monitor, std::min(*method.durationSeconds, 1.0), row, observer);
    }
}

} // namespace kernelscope
