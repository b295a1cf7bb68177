#include "opencl/opencl_driver.hpp"

#include "opencl/opencl_compute_device.hpp"

namespace kernelscope {

std::vector<std::unique_ptr<ComputeDevice>> openclDevices(std::uint64_t firstIndex,
                                                          std::vector<std::string>& warnings) {
    std::vector<std::unique_ptr<ComputeDevice>> devices;
    translateOpenclErrors([&] {
        for (const Device& device : Device::all(warnings)) {
            devices.push_back(std::make_unique<OpenclComputeDevice>(device, firstIndex));
        }
    });
    return devices;
}

} // namespace kernelscope
