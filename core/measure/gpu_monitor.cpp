#include "measure/gpu_monitor.hpp"

#include "base/system.hpp"
#include "base/text.hpp"

#include <span>

namespace kernelscope {
namespace {

// NVML is NVIDIA's management library. These are three of its status codes, and its number for the clock of
// the compute units. They are copied from nvml.h, so that building does not need that header.
constexpr int nvmlSuccess = 0;
constexpr int nvmlListTooShort = 7;
constexpr int nvmlNoSuchFunction = 13;
constexpr int nvmlMultiprocessorClock = 1;

/// The masks of NVML's throttle reasons that disturb a measurement, each with its name for users. NVML has
/// others, such as an idle GPU or a clock that was set on purpose, and those are ignored.
constexpr std::array nvmlThrottleReasons{std::pair(0x04ULL, "power cap"), std::pair(0x60ULL, "heat"),
                                         std::pair(0x80ULL, "power brake"),
                                         std::pair(0x08ULL, "hardware slowdown")};

/// Calls the NVML function of this name, and returns its status. Each argument must have the type that nvml.h
/// gives its parameter.
template <typename... Arguments>
int callNvml(const char* name, Arguments... arguments) {
    const auto function = reinterpret_cast<int (*)(Arguments...)>(loadFunction("libnvidia-ml.so.1", name));
    if (function == nullptr) {
        return nvmlNoSuchFunction;
    }
    return function(arguments...);
}

/// Calls a function that puts its answer into its last argument, and returns that answer unless it fails.
template <typename Answer, typename... Arguments>
std::optional<Answer> askNvml(const char* name, Arguments... arguments) {
    Answer answer{};
    if (callNvml(name, arguments..., &answer) != nvmlSuccess) {
        return std::nullopt;
    }
    return answer;
}

} // namespace

std::optional<GpuMonitor> GpuMonitor::of(const DeviceInfo& device) {
    if (!device.isNvidia() || callNvml("nvmlInit_v2") != nvmlSuccess) {
        return std::nullopt;
    }
    // NVML finds a GPU by its UUID as text: 16 bytes in hexadecimal, in groups of 4, 2, 2, 2 and 6.
    const auto hexOf = [&](std::size_t first, std::size_t count) {
        return fmt::format("{:02x}", fmt::join(std::span(device.uuid).subspan(first, count), ""));
    };
    const std::string uuid =
        fmt::format("{}-{}-{}-{}-{}", hexOf(0, 4), hexOf(4, 2), hexOf(6, 2), hexOf(8, 2), hexOf(10, 6));
    if (const auto card = askNvml<void*>("nvmlDeviceGetHandleByUUID", ("GPU-" + uuid).c_str())) {
        return GpuMonitor(*card, *card);
    }
    // The device may be a part of a card: MIG (multi-instance GPU) splits one into instances, each with a
    // UUID of its own.
    const auto instance = askNvml<void*>("nvmlDeviceGetHandleByUUID", ("MIG-" + uuid).c_str());
    if (!instance) {
        return std::nullopt;
    }
    const auto card = askNvml<void*>("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", *instance);
    return GpuMonitor(card.value_or(*instance), *instance);
}

std::optional<std::uint64_t> GpuMonitor::clockMhz() const {
    return askNvml<unsigned>("nvmlDeviceGetClockInfo", card_, nvmlMultiprocessorClock);
}

std::optional<double> GpuMonitor::powerW() const {
    const auto milliwatts = askNvml<unsigned>("nvmlDeviceGetPowerUsage", card_);
    if (!milliwatts) {
        return std::nullopt;
    }
    return *milliwatts / 1e3;
}

std::optional<std::uint64_t> GpuMonitor::energyMj() const {
    return askNvml<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption", card_);
}

// This only counts the processes, because in a container NVML's process ids differ from the ones that we see.
std::optional<std::uint64_t> GpuMonitor::otherProcesses() const {
    unsigned count = 0;
    const int status =
        callNvml("nvmlDeviceGetComputeRunningProcesses_v3", instance_, &count, static_cast<void*>(nullptr));
    // Given no array for the list, NVML reports that and sets the count. This process computes on the GPU
    // too, so a count of 0 means that the list is hidden from us.
    if (status != nvmlListTooShort || count == 0) {
        return std::nullopt;
    }
    // In a container the list may lack the processes of other containers, so it cannot show that there are
    // none.
    if (count == 1 && isInPidNamespace()) {
        return std::nullopt;
    }
    return count - 1; // all but this process
}

std::string GpuMonitor::throttling() const {
    const auto bits = askNvml<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons", card_);
    std::vector<const char*> causes;
    for (const auto& [mask, cause] : nvmlThrottleReasons) {
        if ((bits.value_or(0) & mask) != 0) {
            causes.push_back(cause);
        }
    }
    return fmt::to_string(fmt::join(causes, ", "));
}

} // namespace kernelscope
