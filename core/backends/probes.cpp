#include "backends/probes.hpp"

#include "measure/stopwatch.hpp"
#include "model/statistics.hpp"

namespace kernelscope {
namespace {

/// The median of `runs` calls of `measure`. It makes one extra call first and discards it, since that
/// includes the driver's lazy initialisation.
double medianOf(std::size_t runs, RunObserver& observer, const std::function<double()>& measure) {
    std::vector<double> values;
    for (std::size_t run = 0; run <= runs; ++run) {
        const ObservedWait wait(observer, "measuring the device");
        values.push_back(measure());
    }
    values.erase(values.begin());
    return summarise(values).median;
}

/// Returns the rate in 10^9 per second. Empty if the time was shorter than one clock tick.
std::optional<double> rateOf(std::uint64_t amount, double microseconds) {
    if (microseconds > 0) {
        return real(amount) / (microseconds * 1e3);
    }
    return std::nullopt;
}

/// Returns the GB/s of a transfer of `bytes`, by the host's clock.
std::optional<double> transferRate(ComputeDevice& device, std::uint64_t bytes, RunObserver& observer,
                                   const std::function<DeviceEvent()>& enqueueTransfer) {
    const double microseconds = medianOf(/*runs=*/5, observer, [&] {
        const Stopwatch stopwatch;
        const std::array transfer{enqueueTransfer()};
        device.wait(transfer.front());
        const double elapsed = stopwatch.microseconds();
        device.waitForSuccess(transfer); // Asking whether it failed stays outside the time.
        return elapsed;
    });
    return rateOf(bytes, microseconds);
}

/// The work of one work-item of UtilityKernels::multiplyAddKernel(): `chains` independent chains of `steps`
/// multiply-adds each, on vectors of `width` floats.
struct MultiplyAdds {
    std::uint64_t width = 1;
    std::uint64_t chains = 8;
    std::uint64_t steps = 32768;
};

} // namespace

void probeLaunches(ComputeDevice& device, DeviceTimer& timer, DeviceRates& rates, RunObserver& observer) {
    constexpr std::size_t runs = 25;
    const std::unique_ptr<DeviceKernel> empty = device.utilityKernels().emptyKernel();
    // An empty Extent is 1 on each axis, so these launches have one work-item.
    rates.emptyLaunchUs = medianOf(runs, observer, [&] {
        return timer.timeLaunch(CacheState::Warm, *empty, /*grid=*/{}, /*group=*/{});
    });
    if (timer.usesHostClock()) {
        return; // The latency needs the device's timestamps.
    }
    // The latency is the time from queuing a launch to its start on the device.
    rates.launchLatencyUs = medianOf(8 * runs, observer, [&] {
        const Stopwatch stopwatch;
        const DeviceEvent launch =
            empty->launch(/*grid=*/{}, /*group=*/{}, /*offset=*/{0, 0, 0}, /*dimensions=*/3);
        device.wait(launch);
        // A driver may leave the timestamp of the queuing at zero, so cap the latency at the host's time.
        return std::min(real(device.startDelayOf(launch)) / 1e3, stopwatch.microseconds());
    });
}

void probeTransfers(ComputeDevice& device, std::uint64_t bytes, DeviceRates& rates, RunObserver& observer) {
    const DeviceBuffer buffer = device.allocate(ElementType::U8, bytes);
    const auto uploadRate = [&](std::span<const std::byte> host) {
        return transferRate(device, bytes, observer, [&] { return device.write(*buffer, 0, host); });
    };
    const auto downloadRate = [&](std::span<std::byte> host) {
        return transferRate(device, bytes, observer, [&] { return device.read(*buffer, 0, host); });
    };
    {
        std::vector pageable(bytes, std::byte{1});
        rates.uploadGbPerS = uploadRate(pageable);
        rates.downloadGbPerS = downloadRate(pageable);
    }
    const std::unique_ptr<PinnedMemory> pinned = device.allocatePinned(bytes);
    std::ranges::fill(pinned->bytes(), std::byte{1});
    rates.pinnedUploadGbPerS = uploadRate(pinned->bytes());
    rates.pinnedDownloadGbPerS = downloadRate(pinned->bytes());
}

void probeArithmetic(ComputeDevice& device, DeviceTimer& timer, DeviceRates& rates, RunObserver& observer) {
    const DeviceInfo& info = device.info();
    // A software GPU is Mesa's llvmpipe, which runs work-items in the CPU's SIMD lanes.
    const bool runsInWaves = info.isGpu || info.isSoftwareGpu();
    MultiplyAdds work;
    // A CPU runs a work-item on its own, so the kernel has to use wide vectors to reach the peak.
    if (!runsInWaves) {
        // Six vectors of 16 floats fill twelve of AVX2's sixteen registers.
        work.width = 16;
        work.chains = 6;
    }
    if (info.isSimulator()) {
        work.steps = 64;
    }
    const std::unique_ptr<DeviceKernel> kernel =
        device.utilityKernels().multiplyAddKernel(work.width, work.chains, work.steps);

    std::uint64_t group = 1;
    if (runsInWaves) {
        group = std::min({std::uint64_t{256}, kernel->maxGroupSize(), info.maxGroupExtent.x});
    }
    // Enough groups to keep every compute unit busy, except on an emulated device, which is too slow.
    const std::uint64_t groupsPerUnit = info.isSimulator() || info.isSoftwareGpu() ? 1 : 64;
    const std::uint64_t workItems = group * groupsPerUnit * info.computeUnits;

    // The kernel's factor and addend, both 1, come from memory, so that the compiler cannot fold the chains.
    const std::array onesOnHost{1.0F, 1.0F};
    const DeviceBuffer ones = device.allocate(ElementType::F32, onesOnHost.size());
    device.wait(device.write(*ones, 0, std::as_bytes(std::span(onesOnHost))));
    const DeviceBuffer sums = device.allocate(ElementType::F32, workItems * work.width);
    kernel->setBuffer(0, *ones);
    kernel->setBuffer(1, *sums);
    const auto timeOnce = [&] { return timer.timeLaunch(CacheState::Warm, *kernel, {workItems}, {group}); };
    const double microseconds = medianOf(/*runs=*/9, observer, timeOnce);

    std::vector<float> sumsOnHost(sums->size());
    device.wait(device.read(*sums, 0, std::as_writable_bytes(std::span(sumsOnHost))));
    // Chain k starts at k and adds 1 in each step, and the kernel sums the chains.
    const std::uint64_t expected = (work.chains * work.steps) + (work.chains * (work.chains - 1) / 2);
    for (const float sum : sumsOnHost) {
        if (sum != static_cast<float>(expected)) {
            throw Error("the device gives a wrong answer to a chain of multiply-adds");
        }
    }
    // A multiply-add counts as two operations.
    rates.gflops = rateOf(2 * workItems * work.width * work.chains * work.steps, microseconds);
}

} // namespace kernelscope
