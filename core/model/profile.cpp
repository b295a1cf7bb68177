#include "model/profile.hpp"

#include "base/text.hpp"
#include "model/paired_comparison.hpp"

namespace kernelscope {

void PairedTimes::append(const PairedTimes& more) {
    candidateUs.insert(candidateUs.end(), more.candidateUs.begin(), more.candidateUs.end());
    baselineUs.insert(baselineUs.end(), more.baselineUs.begin(), more.baselineUs.end());
}

Estimate PairedTimes::speedUp() const {
    PairedComparison comparison;
    comparison.addAll(*this);
    return comparison.speedUp();
}

std::span<const RateSpec> rateSpecs() {
    static constexpr auto specs = std::to_array<RateSpec>({
        {"copy_gb_per_s", "Copy", "GB/s", &DeviceRates::copyGbPerS},
        {"read_gb_per_s", "Read", "GB/s", &DeviceRates::readGbPerS},
        {"upload_gb_per_s", "Upload", "GB/s", &DeviceRates::uploadGbPerS},
        {"download_gb_per_s", "Download", "GB/s", &DeviceRates::downloadGbPerS},
        {"pinned_upload_gb_per_s", "Upload, pinned", "GB/s", &DeviceRates::pinnedUploadGbPerS},
        {"pinned_download_gb_per_s", "Download, pinned", "GB/s", &DeviceRates::pinnedDownloadGbPerS},
        {"empty_launch_us", "Empty launch", "µs", &DeviceRates::emptyLaunchUs},
        {"launch_latency_us", "Launch latency", "µs", &DeviceRates::launchLatencyUs},
        {"gflops", "Peak f32", "GFLOP/s", &DeviceRates::gflops},
    });
    return specs;
}

RunRecord RunRecord::of(const DeviceInfo& device, std::string command) {
    return {.command = std::move(command),
            .device = device.name,
            .driver = device.driver,
            .cacheBytes = device.cacheBytes,
            .properties = device.properties(),
            .deviceIndex = device.index};
}

RunRecord::Properties RunRecord::rateProperties() const {
    Properties measured;
    for (const RateSpec& spec : rateSpecs()) {
        // `spec.member` points to one member of DeviceRates, which is empty if that rate was not measured.
        if (const auto& rate = rates.*spec.member) {
            measured.emplace_back(spec.title, fmt::format("{} {}", formatRounded(*rate), spec.unit));
        }
    }
    return measured;
}

} // namespace kernelscope
