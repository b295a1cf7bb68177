#include "portrait/probe_schedule.hpp"

#include "cases/catalogue.hpp"
#include "cases/probes.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// A launch should dwarf the cost of starting it and of filling the caches, and yet be far from the limit
/// that a display's driver sets.
constexpr double wantedLaunchUs = 6000;
constexpr double shortestLaunchUs = wantedLaunchUs / 2;
/// The kernels count in 32 bits.
constexpr std::uint64_t mostWorkOfKernels = 1U << 30U;
/// With nine samples, the confidence interval leaves out the fastest and the slowest.
constexpr std::uint64_t samplesOfProbe = 9;
/// A point is unsteady if its confidence interval is wider than this share of its median.
constexpr double unsteadyWidth = 0.2;

/// A size that no cache of the device can hold.
std::uint64_t bytesBeyondCaches(const DeviceInfo& device) {
    return copyCeilingJob(device).builtIn().problem.inputBytes();
}

/// The powers of two up to `largest`, and the sizes halfway between them where caches end.
std::vector<std::uint64_t> workingSetsUpTo(std::uint64_t largest) {
    constexpr std::uint64_t largestCache = 256 * MiB;
    std::vector<std::uint64_t> sizes{probeRowBytes};
    for (std::uint64_t bytes = 2 * probeRowBytes; bytes <= largest; bytes *= 2) {
        sizes.push_back(bytes);
        if (bytes < std::min(largest, largestCache)) {
            sizes.push_back(bytes * 3 / 2);
        }
    }
    return sizes;
}

/// Limits the work of a probe that spends `iterationsPerWork` rounds of a loop on each unit of it.
std::uint64_t mostWorkOn(const DeviceInfo& device, std::uint64_t iterationsPerWork) {
    if (device.isSoftwareGpu()) {
        return softwareGpuLoopCap / 2 / iterationsPerWork;
    }
    return mostWorkOfKernels;
}

std::optional<double> valueOf(Measure measure, const Result& row) {
    if (measure == Measure::Latency && row.gflopPerS) {
        return 1 / *row.gflopPerS; // The row has the loads in a nanosecond.
    }
    if (measure == Measure::Rate || measure == Measure::Atomics) {
        return row.gflopPerS;
    }
    return row.gbPerS;
}

} // namespace

std::vector<std::uint64_t> transferSizes(const DeviceInfo& device, SurveyScope scope) {
    const std::uint64_t largest = std::min(bytesBeyondCaches(device), 256 * MiB);
    std::vector<std::uint64_t> sizes;
    for (std::uint64_t bytes = KiB; bytes < largest && scope == SurveyScope::Full; bytes *= 4) {
        sizes.push_back(bytes);
    }
    sizes.push_back(largest);
    return sizes;
}

ProbeSchedule::ProbeSchedule(const DeviceInfo& device, SurveyScope scope) {
    // The host baseline runs no kernels.
    if (!device.isHost) {
        addMemorySteps(device, scope);
        addUnitSteps(device, scope);
        work_ = steps_.front().leastWork;
    }
}

void ProbeSchedule::addMemorySteps(const DeviceInfo& device, SurveyScope scope) {
    const std::uint64_t largest = bytesBeyondCaches(device);
    const auto addBandwidth = [&](std::uint64_t bytes) {
        steps_.push_back({.point = {Measure::Bandwidth, fmt::to_string(bytes)},
                          .problemWith = std::bind_front(bandwidthProblem, device, bytes),
                          .leastWork = bytes / probeRowBytes,
                          .mostWork = mostWorkOfKernels});
    };
    if (scope == SurveyScope::Limits) {
        addBandwidth(largest);
        return;
    }
    // A software GPU would end the loop that links a longer chain too early.
    const std::uint64_t longestChain = device.isSoftwareGpu() ? 16 * MiB : 512 * MiB;
    for (const std::uint64_t bytes : workingSetsUpTo(std::min(largest, longestChain))) {
        steps_.push_back({.point = {Measure::Latency, fmt::to_string(bytes)},
                          .problemWith = std::bind_front(latencyProblem, device, bytes),
                          .leastWork = 256,
                          .mostWork = mostWorkOn(device, /*iterationsPerWork=*/1)});
    }
    for (const std::uint64_t bytes : workingSetsUpTo(largest)) {
        addBandwidth(bytes);
    }
    // These follow the largest working set, whose input the worker then still has.
    for (std::uint64_t stride = 4; stride <= 512; stride *= 2) {
        steps_.push_back(
            {.point = {Measure::Stride, fmt::to_string(stride)},
             .problemWith = [=](std::uint64_t /*work*/) { return strideProblem(largest, stride); }});
    }
}

void ProbeSchedule::addUnitSteps(const DeviceInfo& device, SurveyScope scope) {
    using enum ElementType;
    for (const ElementType type : {F16, F32, F64, I8, I16, I32, I64}) {
        if (scope == SurveyScope::Full || type == F32) {
            steps_.push_back({.point = {Measure::Rate, nameOf(type)},
                              .problemWith = std::bind_front(rateProblem, device, type),
                              .mostWork = mostWorkOn(device, /*iterationsPerWork=*/2048)});
        }
    }
    if (scope == SurveyScope::Limits) {
        return;
    }
    steps_.push_back({.point = {Measure::LocalBandwidth, "read"},
                      .problemWith = std::bind_front(localBandwidthProblem, device),
                      .mostWork = mostWorkOn(device, /*iterationsPerWork=*/4)});
    for (const bool isLocal : {false, true}) {
        for (const bool isContended : {false, true}) {
            const std::string parameter =
                fmt::format("{}_{}", isLocal ? "local" : "global", isContended ? "contended" : "uncontended");
            steps_.push_back({.point = {Measure::Atomics, parameter},
                              .problemWith = std::bind_front(atomicsProblem, device, isLocal, isContended),
                              .mostWork = mostWorkOn(device, /*iterationsPerWork=*/64)});
        }
    }
}

Job ProbeSchedule::nextJob() const {
    return {.workload =
                BuiltInWorkload{.problem = steps_.front().problemWith(work_), .variantIsAutomatic = true},
            .method = {.cache = CacheState::Warm, .samples = samplesOfProbe}};
}

std::uint64_t ProbeSchedule::workAfter(const Result& row) const {
    // A very short time is mostly the cost of the launch, and says little about the work.
    constexpr double largestFactor = 1000;
    const double factor = std::min(wantedLaunchUs / row.medianUs.value_or(wantedLaunchUs), largestFactor);
    const Step& step = steps_.front();
    const auto work = static_cast<std::uint64_t>(std::ceil(real(work_) * factor));
    return std::max(step.leastWork, std::min(work, step.mostWork));
}

void ProbeSchedule::digest(const Result& row) {
    const bool isTooShort = row.status == Status::Passed && row.medianUs < shortestLaunchUs;
    if (isTooShort && work_ < steps_.front().mostWork) {
        work_ = workAfter(row);
    } else if (isTooShort && work_ == mostWorkOfKernels) {
        // No device does so much work in so little time. Its compiler has found the answer by a shorter way.
        Result refused;
        refused.fail(Status::Unsupported, "the compiler has removed the work that this probe times");
        finishStep(refused);
    } else {
        finishStep(row);
    }
}

void ProbeSchedule::finishStep(const Result& row) {
    PortraitPoint point = steps_.front().point;
    steps_.pop_front();
    point.status = row.status;
    if (row.status == Status::Passed) {
        point.value = valueOf(point.measure, row);
        const double width = row.ciHighUs.value_or(0) - row.ciLowUs.value_or(0);
        point.isUnsteady = width > unsteadyWidth * row.medianUs.value_or(0);
    } else {
        point.message = row.message;
    }
    points_.push_back(point);

    // A probe that hangs would take the whole timeout again for each further point of its curve.
    while (row.status == Status::TimedOut && !steps_.empty() && nextPoint().measure == point.measure) {
        points_.push_back({point.measure, nextPoint().parameter, /*value=*/{}, Status::Cancelled,
                           "an earlier launch of this probe timed out"});
        steps_.pop_front();
    }
    if (steps_.empty()) {
        return;
    }
    const bool continuesCurve = point.bytes() && nextPoint().measure == point.measure;
    work_ = continuesCurve ? workAfter(row) : steps_.front().leastWork;
}

} // namespace kernelscope
