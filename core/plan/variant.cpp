#include "plan/variant.hpp"

namespace kernelscope {

DeviceFamily familyOf(const DeviceInfo& device) {
    // These only emulate a GPU on the CPU, so neither family's tuned variants suit them.
    if (device.isSimulator() || device.isSoftwareGpu()) {
        return DeviceFamily::Generic;
    }
    constexpr unsigned hopperMajor = 9; // The compute capability of the H100 is 9.0.
    if (device.nvidiaMajor >= hopperMajor) {
        return DeviceFamily::Hopper;
    }
    if (device.nvidiaMajor > 0) {
        return DeviceFamily::Nvidia;
    }
    if (device.isGpu) {
        return DeviceFamily::Gpu;
    }
    if (device.isCpu) {
        return DeviceFamily::Cpu;
    }
    return DeviceFamily::Generic;
}

DeviceFamily broaderFamily(DeviceFamily family) {
    if (family == DeviceFamily::Hopper) {
        return DeviceFamily::Nvidia;
    }
    if (family == DeviceFamily::Nvidia) {
        return DeviceFamily::Gpu;
    }
    return DeviceFamily::Generic;
}

} // namespace kernelscope
