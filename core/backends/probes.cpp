#include "backends/probes.hpp"

#include "measure/stopwatch.hpp"
#include "model/statistics.hpp"
#include "plan/kernel_source.hpp"

namespace kernelscope {
namespace {

/// Does one extra run first and discards it, since it includes the driver's lazy initialisation.
double medianOf(std::size_t runs, RunObserver& observer, const std::function<double()>& measure) {
    std::vector<double> values;
    for (std::size_t run = 0; run <= runs; ++run) {
        const ObservedWait wait(observer, "measuring the device");
        values.push_back(measure());
    }
    values.erase(values.begin());
    return summarise(values).median;
}

double sampleOf(OpenclBench& bench, const Kernel& kernel, const Extent& grid, const Extent& group) {
    while (true) {
        if (const auto microseconds = bench.timer.time(
                CacheState::Warm, [&] { return std::vector{kernel.enqueue(grid, group)}; })) {
            return *microseconds;
        }
    }
}

/// Returns the rate in 10^9 per second. Empty if the time was shorter than one clock tick.
std::optional<double> rateOf(std::uint64_t amount, double microseconds) {
    return microseconds > 0 ? std::optional(static_cast<double>(amount) / (microseconds * 1e3))
                            : std::nullopt;
}

} // namespace

void probeLaunches(OpenclBench& bench, DeviceRates& rates, RunObserver& observer) {
    constexpr std::size_t runs = 25;
    const Kernel nothing(bench.device, "kernel void nothing(void) {}", "nothing");
    rates.emptyLaunchUs = medianOf(runs, observer, [&] { return sampleOf(bench, nothing, {}, {}); });
    if (!bench.timer.usesHostClock()) {
        rates.launchLatencyUs = medianOf(8 * runs, observer, [&] {
            const Stopwatch stopwatch;
            const cl::Event launch = nothing.enqueue({}, {});
            launch.wait();
            // A driver may leave the queued timestamp at zero, so cap the latency at the host's time.
            return std::min(real(startOf(launch) - std::min(queuingOf(launch), startOf(launch))) / 1e3,
                            stopwatch.microseconds());
        });
    }
}

void probeTransfers(OpenclBench& bench, std::uint64_t bytes, DeviceRates& rates, RunObserver& observer) {
    const Buffer<std::uint8_t> buffer(bench.device, bytes);
    const auto measure = [&](std::span<std::byte> host, const auto& enqueueTransfer) {
        return rateOf(bytes, medianOf(5, observer, [&] {
                          const Stopwatch stopwatch;
                          enqueueTransfer(buffer, 0, host).wait();
                          return stopwatch.microseconds();
                      }));
    };
    {
        std::vector pageable(bytes, std::byte{1});
        rates.uploadGbPerS = measure(pageable, enqueueWrite);
        rates.downloadGbPerS = measure(pageable, enqueueRead);
    }
    const PinnedMemory pinned(bench.device, bytes);
    std::ranges::fill(pinned.bytes(), std::byte{1});
    rates.pinnedUploadGbPerS = measure(pinned.bytes(), enqueueWrite);
    rates.pinnedDownloadGbPerS = measure(pinned.bytes(), enqueueRead);
}

void probeArithmetic(OpenclBench& bench, DeviceRates& rates, RunObserver& observer) {
    const DeviceInfo& device = bench.device.info();
    const bool hasLanes = device.isGpu || device.isSoftwareGpu();
    // Six vectors of 16 floats fill twelve of AVX2's sixteen registers.
    const std::uint64_t width = hasLanes ? 1 : 16;
    const std::uint64_t chains = hasLanes ? 8 : 6;
    const std::uint64_t steps = device.isSimulator() ? 64 : 32768;
    const std::string source = fmt::format("#define Vector {}\n#define CHAINS {}\n#define STEPS {}\n{}",
                                           openclName(ElementType::F32, width), chains, steps,
                                           embeddedKernels().at("probes/peak.cl"));
    Kernel kernel(bench.device, source, "multiply_add");

    const std::uint64_t group =
        hasLanes ? std::min({std::uint64_t{256}, kernel.maxGroupSize(), device.maxGroupExtent.x}) : 1;
    const std::uint64_t groupsPerUnit = device.isSimulator() || device.isSoftwareGpu() ? 1 : 64;
    const std::uint64_t workItems = group * groupsPerUnit * device.computeUnits;
    const Buffer<float> ones(bench.device, std::vector{1.0F, 1.0F});
    const Buffer<float> sums(bench.device, workItems * width);
    kernel.setArgument(0, ones);
    kernel.setArgument(1, sums);
    const double microseconds =
        medianOf(9, observer, [&] { return sampleOf(bench, kernel, {workItems}, {group}); });

    const std::uint64_t expected = (chains * steps) + (chains * (chains - 1) / 2);
    if (!std::ranges::all_of(sums.read(), [&](float sum) { return sum == static_cast<float>(expected); })) {
        throw Error("the device gives a wrong answer to a chain of multiply-adds");
    }
    rates.gflops = rateOf(2 * workItems * width * chains * steps, microseconds);
}

} // namespace kernelscope
