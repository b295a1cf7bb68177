#include "analysis/device_names.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace kernelscope {
namespace {

/// Whether the word does little to tell devices apart, like "CPU", "80GB" or "16-Core".
bool isFiller(const std::string& word) {
    constexpr std::array fillers{"", "cpu", "processor", "geforce"};
    const std::string lower = lowerCase(word);
    // HBM is a kind of memory. A size such as "80GB" starts with a digit, and digits sort before the letters.
    const bool isMemory = lower.starts_with("hbm") || (lower.ends_with("gb") && lower.front() <= '9');
    return isMemory || lower.ends_with("-core") || std::ranges::count(fillers, lower) > 0;
}

/// PoCL writes its driver and LLVM's name for the CPU in front, as in "pthread-znver3-AMD EPYC".
std::string withoutPoclPrefix(const std::string& name) {
    const std::string driver = name.substr(0, name.find('-'));
    const std::size_t capital = name.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if ((driver != "pthread" && driver != "cpu" && driver != "basic") || capital == std::string::npos) {
        return name;
    }
    // These two of PoCL's drivers run kernels on a single thread.
    const bool hasOneThread = driver == "basic" || name.starts_with("cpu-minimal");
    // The prefix is in lower case, so the model's name starts after the last dash before the first capital.
    std::string model = name.substr(name.rfind('-', capital) + 1);
    if (hasOneThread) {
        return "One thread of " + model;
    }
    return model;
}

std::string keyOfDevice(const std::string& name, const std::string& host,
                        std::optional<std::uint64_t> index) {
    return fmt::format("{}\n{}\n{}", name, host, index.value_or(0));
}

} // namespace

std::string shortDeviceName(const std::string& name) {
    std::string text = withoutPoclPrefix(name);
    // Cut the name off at the first of these, if it has any.
    text.resize(std::min({text.size(), text.find(" @ "), text.find(" ("), text.find(" with ")}));
    for (const std::string_view mark : {"(R)", "(TM)"}) {
        for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark)) {
            text.erase(at, mark.size());
        }
    }
    std::vector<std::string> words = split(text, ' ');
    std::erase_if(words, isFiller);
    if (words.empty()) {
        return name;
    }
    // Another driver for the same CPU gives it the same name.
    if (withoutPoclPrefix(name) != name) {
        words.emplace_back("(PoCL)");
    }
    return fmt::to_string(fmt::join(words, " "));
}

std::string deviceTitle(const std::string& name, const std::string& host) {
    return fullDeviceTitle(shortDeviceName(name), host);
}

std::string fullDeviceTitle(const std::string& name, const std::string& host) {
    if (host == recordedHost) {
        return name + " (recording)";
    }
    return name;
}

std::string deviceKeyOf(const Result& row) {
    return keyOfDevice(row.device, row.host, row.deviceIndex);
}

std::string deviceKeyOf(const RunRecord& summary) {
    return keyOfDevice(summary.device, summary.host, summary.deviceIndex);
}

std::string deviceKeyOf(const DeviceInfo& device) {
    return keyOfDevice(device.name, device.host, device.index);
}

} // namespace kernelscope
