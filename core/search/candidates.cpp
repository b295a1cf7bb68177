#include "search/candidates.hpp"

#include "search/job_file_space.hpp"
#include "search/lattice_space.hpp"

namespace kernelscope {

SearchSpaces searchSpacesOf(const Sweep& sweep, std::span<const DeviceInfo> devices, bool isExhaustive) {
    for (const DeviceInfo& device : devices) {
        if (device.isHost) {
            throw InputError(
                "the host baseline has no variants and no dispatch to tune; choose an OpenCL device");
        }
    }
    if (sweep.jobFile) {
        return JobFileSpace::allOf(sweep, devices, isExhaustive);
    }
    return LatticeSpace::allOf(sweep, devices);
}

} // namespace kernelscope
