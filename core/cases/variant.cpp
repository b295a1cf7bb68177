#include "cases/variant.hpp"

namespace kernelscope {

DeviceFamily familyOf(const DeviceInfo& device) {
    if (device.isSimulator() || device.isSoftwareGpu()) {
        return DeviceFamily::Generic;
    }
    if (device.isGpu) {
        return device.nvidiaMajor > 0 ? DeviceFamily::Nvidia : DeviceFamily::Gpu;
    }
    return device.isCpu ? DeviceFamily::Cpu : DeviceFamily::Generic;
}

} // namespace kernelscope
