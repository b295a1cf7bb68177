#include "model/device_info.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace kernelscope {

bool DeviceInfo::isSimulator() const {
    const std::string text = lowerCase(name + ' ' + platform);
    return std::ranges::any_of(std::array{"oclgrind", "simulat", "emulat"},
                               [&](const char* word) { return text.find(word) != std::string::npos; });
}

bool DeviceInfo::isSoftwareGpu() const {
    return name.starts_with("llvmpipe");
}

std::uint64_t DeviceInfo::widestGrid() const {
    return hasNarrowGrid || addressBits < 64 ? UINT32_MAX : UINT64_MAX;
}

std::string DeviceInfo::typeName() const {
    if (isGpu) {
        return "GPU";
    }
    if (isCpu) {
        return "CPU";
    }
    return isHost ? "host" : "other";
}

std::optional<std::string> DeviceInfo::unusableReason() const {
    if (!isAvailable) {
        return "the driver reports the device as unavailable";
    }
    if (!hasCompiler) {
        return "the driver has no OpenCL C compiler";
    }
    return std::nullopt;
}

std::vector<std::pair<std::string, std::string>> DeviceInfo::properties() const {
    if (isHost) {
        return {{"Type", "native C++ on this CPU, as a baseline"},
                {"Library", driver},
                {"Threads", fmt::to_string(computeUnits)},
                {"Memory", formatBytes(memoryBytes)},
                {"Cache", formatBytes(cacheBytes)}};
    }
    return {
        {"Type", typeName()},
        {"Platform", platform},
        {"Vendor", vendor},
        {"Driver", driver},
        {"Version", openclVersion},
        {"Compute units", fmt::to_string(computeUnits)},
        {"Clock", clockMhz > 0 ? fmt::format("{} MHz", clockMhz) : "not reported"},
        {"Memory", formatBytes(memoryBytes)},
        {"Largest buffer", formatBytes(maxBufferBytes)},
        {"Local memory", formatBytes(localMemoryBytes)},
        {"Reported cache", formatBytes(cacheBytes)},
        {"Largest group", fmt::format("{} ({})", maxGroupSize, formatExtent(maxGroupExtent))},
        {"Wave size", waveSize > 0 ? fmt::to_string(waveSize) : "not reported"},
        {"f64", hasDouble ? "yes" : "no"},
    };
}

std::string driversNameOf(const std::string& deviceName) {
    const std::size_t bracket = deviceName.rfind(" (gfx");
    // Mesa's names have a list in their brackets.
    const bool isOurs =
        bracket != std::string::npos && deviceName.find_first_of(",)", bracket) == deviceName.size() - 1;
    return isOurs ? deviceName.substr(bracket + 2, deviceName.size() - bracket - 3) : deviceName;
}

bool mayNameOneDevice(const std::string& one, const std::string& other) {
    return one == other || one == driversNameOf(other) || other == driversNameOf(one);
}

} // namespace kernelscope
