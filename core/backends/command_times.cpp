#include "backends/command_times.hpp"

#include "measure/backend.hpp"
#include "measure/stopwatch.hpp"
#include "model/statistics.hpp"
#include "plan/generator.hpp"

#include <cstring>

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
    // A short transfer varies more, and costs little to repeat.
    const std::size_t runs = bytes <= MiB ? 51 : 5;
    const double microseconds = medianOf(runs, observer, [&] {
        const Stopwatch stopwatch;
        const std::array transfer{enqueueTransfer()};
        device.wait(transfer.front());
        const double elapsed = stopwatch.microseconds();
        device.waitForSuccess(transfer); // Asking whether it failed stays outside the time.
        return elapsed;
    });
    return rateOf(bytes, microseconds);
}

struct TransferRates {
    std::optional<double> upload;
    std::optional<double> download;
};

/// Times uploads from `host` and downloads into it, and checks that the download gives what was uploaded.
TransferRates roundTrip(ComputeDevice& device, const DeviceMemory& buffer, ArrayView values,
                        std::span<std::byte> host, RunObserver& observer) {
    device.wait(device.fill(buffer, std::byte{0}, 0, host.size()));
    std::ranges::copy(values.bytes, host.begin());
    TransferRates rates;
    rates.upload = transferRate(device, host.size(), observer, [&] { return device.write(buffer, 0, host); });
    std::ranges::fill(host, std::byte{0});
    rates.download =
        transferRate(device, host.size(), observer, [&] { return device.read(buffer, 0, host); });
    if (std::memcmp(host.data(), values.bytes.data(), host.size()) != 0) {
        throw DeviceFailure("a download gives other bytes than were uploaded");
    }
    return rates;
}

} // namespace

DeviceRates launchTimesOf(ComputeDevice& device, DeviceTimer& timer, RunObserver& observer) {
    DeviceRates rates;
    constexpr std::size_t runs = 25;
    const std::unique_ptr<DeviceKernel> empty = device.utilityKernels().emptyKernel();
    // An empty Extent is 1 on each axis, so these launches have one work-item.
    rates.emptyLaunchUs = medianOf(runs, observer, [&] {
        return timer.timeLaunch(CacheState::Warm, *empty, /*grid=*/{}, /*group=*/{});
    });
    if (timer.usesHostClock()) {
        return rates; // The latency needs the device's timestamps.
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
    return rates;
}

DeviceRates transferRatesOf(ComputeDevice& device, std::uint64_t bytes, RunObserver& observer) {
    const DeviceBuffer buffer = device.allocate(ElementType::U8, bytes);
    const HostArray values =
        generateValues(ElementType::U64, bytes / sizeof(std::uint64_t), /*data=*/{}, {1, 0x1p63L});
    const std::uint64_t used = values.view().bytes.size();
    HostArray pageable(ElementType::U8, used);
    const TransferRates ordinary = roundTrip(device, *buffer, values.view(), pageable.bytes(), observer);
    const TransferRates pinned =
        roundTrip(device, *buffer, values.view(), device.allocatePinned(used)->bytes(), observer);
    return {.uploadGbPerS = ordinary.upload,
            .downloadGbPerS = ordinary.download,
            .pinnedUploadGbPerS = pinned.upload,
            .pinnedDownloadGbPerS = pinned.download};
}

} // namespace kernelscope
