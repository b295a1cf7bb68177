#include "api_drivers.hpp"

#include "opencl/opencl_driver.hpp"

namespace kernelscope {
namespace {

/// The one place that knows which APIs there are. Add a new one at the end, so that the devices of the others
/// keep their indices.
constexpr auto apiDrivers = std::to_array<ApiDriver>({
    openclDevices,
});

} // namespace

std::vector<std::unique_ptr<ComputeDevice>> devicesOfAllApis(std::vector<std::string>& warnings) {
    std::vector<std::unique_ptr<ComputeDevice>> devices;
    for (const ApiDriver driver : apiDrivers) {
        for (std::unique_ptr<ComputeDevice>& device : driver(devices.size(), warnings)) {
            devices.push_back(std::move(device));
        }
    }
    return devices;
}

} // namespace kernelscope
