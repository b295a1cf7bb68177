#include "opencl/extensions.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace kernelscope {

bool hasExtension(const DeviceInfo& device, std::string_view extension) {
    const std::vector<std::string> names = split(device.extensions, ' ');
    return std::ranges::find(names, extension) != names.end();
}

bool isAmdGpu(const DeviceInfo& device) {
    return device.isGpu && hasExtension(device, "cl_amd_device_attribute_query");
}

void deriveCapabilities(DeviceInfo& device) {
    device.hasDouble = hasExtension(device, "cl_khr_fp64");
    device.hasHalf = hasExtension(device, "cl_khr_fp16");
    device.hasLongAtomics = hasExtension(device, "cl_khr_int64_base_atomics");
    device.canRequireWaveSize = hasExtension(device, "cl_intel_required_subgroup_size");
    // On these GPUs an axis of the grid has 32 bits, even if addresses have 64.
    device.hasNarrowGrid = isAmdGpu(device);

    // Sub-groups are OpenCL's waves. Their functions need a build option that selects OpenCL C 2.0 or later.
    if (hasExtension(device, "cl_khr_subgroups")) {
        device.hasSubGroups = true;
        device.subGroupOption =
            device.openclVersion.starts_with("OpenCL 2") ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
    } else if (device.isGpu && hasExtension(device, "cl_intel_subgroups")) {
        device.hasSubGroups = true; // Intel's extension has the same functions, and needs no newer language.
    }
    // With this build option, NVIDIA's log tells how many registers each kernel uses.
    if (hasExtension(device, "cl_nv_compiler_options")) {
        device.verboseOption = "-cl-nv-verbose";
    }
}

} // namespace kernelscope
