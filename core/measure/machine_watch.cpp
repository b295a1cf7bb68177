#include "measure/machine_watch.hpp"

#include "base/limits.hpp"
#include "cases/catalogue.hpp"
#include "measure/sampling.hpp"

#include <cmath>
#include <thread>

namespace kernelscope {
namespace {

/// A job is sampled at most this often while the GPU is throttled, with a pause to let it cool between tries.
constexpr int triesWhileThrottled = 3;
constexpr std::chrono::milliseconds coolingPause{500};

/// A row's percentage of the copy rate is marked as unsteady if the rates before and after the samples differ
/// by more than this factor.
constexpr double unsteadyCopyFactor = 1.2;

/// The copy that the gauge times. It runs beside every job, so on a CPU, where it is slow, it is smaller than
/// the copy that is measured at the start of a run. It still exceeds the cache.
Job gaugeJobFor(const DeviceInfo& device) {
    Job copy = copyCeilingJob(device);
    if (device.usesHostCores()) {
        copy.builtIn().problem.size /= 4;
    }
    return copy;
}

/// Measures the energy of one run of the trial, which is all its launches once. It has a loop of its own,
/// since sampling spends most of its time emptying the cache and waiting. NVML may update its counter only
/// every tenth of a second, so the loop starts and ends just after an update.
void measureEnergy(Trial& trial, const GpuMonitor& monitor, double seconds, Result& row,
                   RunObserver& observer) {
    // A batch is the runs between two waits for the device. It takes about this long, unless one run is
    // longer or the batch would have too many launches.
    constexpr double batchUs = 20'000;
    constexpr double longestUpdateSeconds = 1;
    const std::uint64_t launchesPerRun = std::max<std::uint64_t>(row.launches.value_or(1), 1);
    const std::uint64_t largestBatch = std::max<std::uint64_t>(maxLaunches / launchesPerRun, 1);
    const double runsInBatchTime = batchUs / row.medianUs.value_or(batchUs);
    const auto batch = static_cast<std::uint64_t>(std::clamp(runsInBatchTime, 1.0, real(largestBatch)));
    std::uint64_t runs = 0;
    const auto runBatch = [&] {
        const ObservedWait wait(observer, "a launch", longestUpdateSeconds);
        trial.runBackToBack(batch);
        runs += batch;
    };
    // Returns the counter's new value in millijoules, or nothing if it does not advance in time.
    const auto runUntilAnUpdate = [&]() -> std::optional<std::uint64_t> {
        const auto before = monitor.energyMj();
        const Stopwatch waited;
        while (before && waited.seconds() < longestUpdateSeconds) {
            runBatch();
            if (const auto now = monitor.energyMj(); now > before) {
                return now;
            }
        }
        return std::nullopt;
    };
    // The runs before the first update are not counted. Then run for `seconds`, and on to the next update.
    const auto start = runUntilAnUpdate();
    if (!start) {
        return;
    }
    runs = 0;
    const Stopwatch elapsed;
    while (elapsed.seconds() < seconds) {
        runBatch();
    }
    if (const auto end = runUntilAnUpdate(); end && *end > *start) {
        row.energyMj = real(*end - *start) / real(runs);
        row.powerW = real(*end - *start) / 1e3 / elapsed.seconds();
    }
}

} // namespace

void MachineWatch::makeRoomFor(const Method& method, std::uint64_t jobBytes) {
    const DeviceInfo& device = backend_.info();
    // The copy has an input, and an output of the same size.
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
    if (!method.readsGpuState) {
        return nullptr;
    }
    if (!hasSoughtMonitor_) {
        hasSoughtMonitor_ = true;
        const ObservedWait wait(observer, "opening NVML", /*graceSeconds=*/30);
        monitor_ = GpuMonitor::of(backend_.info());
    }
    if (!monitor_) {
        return nullptr;
    }
    return &*monitor_;
}

void MachineWatch::noteGpuState(const Method& method, Result& row, RunObserver& observer) {
    if (const GpuMonitor* monitor = monitorFor(method, observer)) {
        const std::string throttling = monitor->throttling();
        if (!throttling.empty()) {
            row.throttling = throttling;
        }
        row.clockMhz = monitor->clockMhz();
        row.powerW = monitor->powerW();
        row.otherProcesses = monitor->otherProcesses();
    }
}

void MachineWatch::sampleBetweenCopies(const std::function<void()>& sample, Result& row,
                                       RunObserver& observer) {
    if (!gauge_) {
        sample();
        return;
    }
    const double before = gauge_->readUnlessFresh(observer);
    sample();
    const double after = gauge_->read(observer);
    // The row gets the geometric mean of the two readings.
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
    // The GPU's throttling is read before the samples, and again after them in noteGpuState(). Either counts.
    const auto sampleOnce = [&] {
        row.throttling.clear();
        if (monitor != nullptr) {
            row.throttling = monitor->throttling();
        }
        row.setTiming(takeSamples(trial, method, answerBytes, observer), bytesMoved);
        noteGpuState(method, row, observer);
    };
    sampleBetweenCopies(sampleOnce, row, observer);
    // A user who gives a duration wants the sustained speed, throttled or not, so the GPU gets no pause then.
    const bool mayCoolDown = !staysThrottled_ && !method.durationSeconds;
    for (int attempt = 1; mayCoolDown && attempt < triesWhileThrottled && !row.throttling.empty();
         ++attempt) {
        std::this_thread::sleep_for(coolingPause);
        sampleBetweenCopies(sampleOnce, row, observer);
    }
    staysThrottled_ = !row.throttling.empty();
    if (monitor != nullptr && method.durationSeconds) {
        measureEnergy(trial, *monitor, std::min(*method.durationSeconds, 1.0), row, observer);
    }
}

} // namespace kernelscope
