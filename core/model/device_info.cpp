#include "model/device_info.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

/// Drivers give 0 for a figure that they do not know.
std::string formatReported(std::uint64_t figure, std::string_view suffix = "") {
    if (figure == 0) {
        return "not reported";
    }
    return fmt::format("{}{}", figure, suffix);
}

} // namespace

std::string DeviceInfo::label() const {
    if (route.isLocal()) {
        return name;
    }
    return name + " on " + host;
}

bool DeviceInfo::isSimulator() const {
    const std::string text = lowerCase(name + ' ' + platform);
    return std::ranges::any_of(std::array{"oclgrind", "simulat", "emulat"},
                               [&](const char* word) { return text.find(word) != std::string::npos; });
}

bool DeviceInfo::isSoftwareGpu() const {
    return name.starts_with("llvmpipe");
}

std::uint64_t DeviceInfo::widestGrid() const {
    if (hasNarrowGrid || addressBits < 64) {
        return UINT32_MAX;
    }
    return UINT64_MAX;
}

std::string DeviceInfo::typeName() const {
    if (isGpu) {
        return "GPU";
    }
    if (isCpu) {
        return "CPU";
    }
    if (isHost) {
        return "host";
    }
    return "other";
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
        {"Clock", formatReported(clockMhz, " MHz")},
        {"Memory", formatBytes(memoryBytes)},
        {"Largest buffer", formatBytes(maxBufferBytes)},
        {"Local memory", formatBytes(localMemoryBytes)},
        {"Reported cache", formatBytes(cacheBytes)},
        {"Largest group", fmt::format("{} ({})", maxGroupSize, formatExtent(maxGroupExtent))},
        {"Wave size", formatReported(waveSize)},
        {"f64", hasDouble ? "yes" : "no"},
    };
}

std::string driversNameOf(const std::string& deviceName) {
    const std::size_t bracket = deviceName.rfind(" (gfx");
    if (bracket == std::string::npos) {
        return deviceName;
    }
    // KernelScope's form of the name ends in brackets around one word, as in "(gfx1030)". The names from
    // Mesa, the open-source driver, can also end in brackets, but with a list in them. They stay as they are.
    const bool endsWithOneWord = deviceName.find_first_of(",)", bracket) == deviceName.size() - 1;
    if (!endsWithOneWord) {
        return deviceName;
    }
    // Leave out the " (" before the word, and the ")" after it.
    return deviceName.substr(bracket + 2, deviceName.size() - bracket - 3);
}

bool mayNameOneDevice(const std::string& one, const std::string& other) {
    return one == other || one == driversNameOf(other) || other == driversNameOf(one);
}

} // namespace kernelscope
