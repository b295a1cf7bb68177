// Stands in for NVIDIA's libnvidia-ml.so.1. It knows the GPU that faulty_layer.cpp describes with nvidia=1,
// and takes these numbers from the environment:
//
//   NVML_THROTTLE   The bits of the reasons for throttling.
//   NVML_RECOVERS   After this many questions, the throttling is over.
//   NVML_PROCESSES  How many processes compute on the GPU.
//   NVML_MIG        1 if the GPU is an instance of MIG. Only it then lists processes, and only its card has
//                   a clock.
//   NVML_REFUSES    1 if it cannot start, and 2 if it supports none of the readings.
//
// Its board draws 250 W, and its energy counter steps every 20 ms.

#include <chrono>
#include <cstdlib>
#include <string>

namespace {

enum Answer : unsigned char { Success = 0, NotSupported = 3, NotFound = 6, ListTooShort = 7, NoDriver = 9 };

unsigned setting(const char* name, unsigned usual = 0) {
    const char* text = std::getenv(name);
    return text != nullptr ? static_cast<unsigned>(std::stoul(text)) : usual;
}

// The addresses of these are the handles.
int card = 0;
int instance = 0;

void* deviceOfOpencl() {
    return setting("NVML_MIG") == 1 ? &instance : &card;
}

template <typename Target>
int give(Target* target, auto value) {
    *target = static_cast<Target>(value);
    return setting("NVML_REFUSES") == 2 ? NotSupported : Success;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's
extern "C" {

int nvmlInit_v2() {
    return setting("NVML_REFUSES") == 1 ? NoDriver : Success;
}

int nvmlDeviceGetHandleByUUID(const char* uuid, void** gpu) {
    *gpu = deviceOfOpencl();
    const std::string prefix = *gpu == &instance ? "MIG" : "GPU";
    return uuid == prefix + "-00010203-0405-0607-0809-0a0b0c0d0e0f" ? Success : NotFound;
}

int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(void* /*instance*/, void** gpu) {
    *gpu = &card;
    return Success;
}

int nvmlDeviceGetClockInfo(void* gpu, int clock, unsigned* megahertz) {
    if (gpu != &card) {
        return NotSupported;
    }
    return give(megahertz, clock == 1 ? 1755 : 2619);
}

int nvmlDeviceGetPowerUsage(void* /*gpu*/, unsigned* milliwatts) {
    return give(milliwatts, 123'400);
}

int nvmlDeviceGetTotalEnergyConsumption(void* /*gpu*/, unsigned long long* millijoules) {
    return give(millijoules, std::chrono::steady_clock::now().time_since_epoch() /
                                 std::chrono::milliseconds(20) * 20 * 250);
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*gpu*/, unsigned long long* reasons) {
    static unsigned questions = 0;
    return give(reasons, questions++ < setting("NVML_RECOVERS", ~0U) ? setting("NVML_THROTTLE") : 0);
}

int nvmlDeviceGetComputeRunningProcesses_v3(void* gpu, unsigned* count, void* /*processes*/) {
    if (gpu != deviceOfOpencl()) {
        return NotSupported;
    }
    return give(count, setting("NVML_PROCESSES", 1)) == Success ? ListTooShort : NotSupported;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
