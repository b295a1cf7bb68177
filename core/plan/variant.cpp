#include "plan/variant.hpp"

namespace kernelscope {

DeviceFamily familyOf(const DeviceInfo& device) {
    if (device.isSimulator() || device.isSoftwareGpu()) {
        return DeviceFamily::Generic;
    }
    if (device.nvidiaMajor > 0) {
        return device.nvidiaMajor >= 9 ? DeviceFamily::Hopper : DeviceFamily::Nvidia;
    }
    if (device.isGpu) {
        return DeviceFamily::Gpu;
    }
    return device.isCpu ? DeviceFamily::Cpu : DeviceFamily::Generic;
}

DeviceFamily broaderFamily(DeviceFamily family) {
    if (family == DeviceFamily::Hopper) {
        return DeviceFamily::Nvidia;
    }
    return family == DeviceFamily::Nvidia ? DeviceFamily::Gpu : DeviceFamily::Generic;
}

} // namespace kernelscope
