#include "cases/variant.hpp"

#include "model/text.hpp"

namespace kernelscope {

DeviceFamily familyOf(const DeviceInfo& device) {
    // Mesa's llvmpipe runs on the CPU, but as a GPU would: in lanes, and with a cap on the rounds of a loop.
    if (device.isSimulator() || lowerCase(device.name).starts_with("llvmpipe")) {
        return DeviceFamily::Generic;
    }
    if (device.isGpu) {
        return device.nvidiaMajor > 0 ? DeviceFamily::Nvidia : DeviceFamily::Gpu;
    }
    return device.isCpu ? DeviceFamily::Cpu : DeviceFamily::Generic;
}

} // namespace kernelscope
