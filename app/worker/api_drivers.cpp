#include "api_drivers.hpp"

#include "opencl/opencl_driver.hpp"

namespace kernelscope {
namespace {

/// The one place that knows which APIs there are. An ApiDriver is a function that lists one API's devices.
/// Add a new one at the end, so that the devices of the others keep their indices.
constexpr auto apiDrivers = std::to_array<ApiDriver>({
    openclDevices,
});

} // namespace

std::vector<std::unique_ptr<ComputeDevice>> devicesOfAllApis(std::vector<std::string>& warnings) {
    std::vector<std::unique_ptr<ComputeDevice>> devices;
    for (const ApiDriver driver : apiDrivers) {
        const std::size_t firstIndex = devices.size();
        for (std::unique_ptr<ComputeDevice>& device : driver(firstIndex, warnings)) {
            devices.push_back(std::move(device));
        }
    }
    return devices;
}

} // namespace kernelscope
