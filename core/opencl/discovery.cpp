#include "opencl/discovery.hpp"

#include "base/arithmetic.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "opencl/error.hpp"
#include "opencl/extensions.hpp"

#include <bit>

namespace kernelscope {
namespace {

/// CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, which the headers hide below OpenCL 3.0.
constexpr cl_device_info preferredGroupMultiple = 0x1067;

/// For queries that only some drivers support. Returns 0 on the others.
template <typename T>
std::uint64_t optionalInfo(const cl::Device& device, cl_device_info name) {
    T value = 0;
    if (clGetDeviceInfo(device.get(), name, sizeof value, &value, nullptr) != CL_SUCCESS) {
        return 0;
    }
    return value;
}

void addNvidiasFacts(const cl::Device& device, DeviceInfo& info) {
    info.waveSize = optionalInfo<cl_uint>(device, CL_DEVICE_WARP_SIZE_NV);
    info.nvidiaMajor = optionalInfo<cl_uint>(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
}

/// Corrects AMD's answers to the standard queries. Its driver gives the instruction set as the device's name,
/// and the preferred group size as the largest.
void addAmdsFacts(const cl::Device& device, DeviceInfo& info) {
    info.waveSize = optionalInfo<cl_uint>(device, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    info.maxGroupSize =
        std::max(info.maxGroupSize, optionalInfo<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD));
    std::array<char, 256> card{};
    clGetDeviceInfo(device.get(), CL_DEVICE_BOARD_NAME_AMD, card.size() - 1, card.data(), nullptr);
    if (!trimmed(card.data()).empty() && info.name.starts_with("gfx")) {
        info.name = fmt::format("{} ({})", trimmed(card.data()), info.name);
    }
}

/// Corrects Intel's answers to the standard queries. Its driver gives a preferred multiple that is not the
/// wave size. It also counts execution units as compute units, though one group spans several of them.
void addIntelsFacts(const cl::Device& device, DeviceInfo& info) {
    // The compiler picks a wave size for each kernel. Every Intel GPU has 16, and it is the usual pick.
    constexpr std::size_t usualWave = 16;
    std::array<std::size_t, 8> waves{};
    clGetDeviceInfo(device.get(), CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof waves, waves.data(), nullptr);
    const bool listsOnlyOtherWaves = waves.front() != 0 && std::ranges::count(waves, usualWave) == 0;
    info.waveSize = listsOnlyOtherWaves ? waves.front() : usualWave;
    if (const auto perSubSlice = optionalInfo<cl_uint>(device, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL)) {
        info.computeUnits = divideRoundingUp(info.computeUnits, perSubSlice);
    }
}

/// Corrects the answers of Intel's driver for CPUs. It gives 128 as the preferred multiple whatever the width
/// of the CPU's vectors, and one core's L2 as the cache, which is too little for emptying the caches.
void addIntelsCpuFacts(const cl::Device& device, DeviceInfo& info) {
    info.waveSize = optionalInfo<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    info.cacheBytes = std::max(info.cacheBytes, lastCacheBytes());
}

/// Asks the standard queries, and then lets the vendor's own queries add to the answers or correct them.
DeviceInfo infoOf(const cl::Platform& platform, const cl::Device& device) {
    DeviceInfo info;
    info.name = trimmed(device.getInfo<CL_DEVICE_NAME>());
    info.vendor = trimmed(device.getInfo<CL_DEVICE_VENDOR>());
    info.platform = trimmed(platform.getInfo<CL_PLATFORM_NAME>());
    info.driver = trimmed(device.getInfo<CL_DRIVER_VERSION>());
    info.openclVersion = trimmed(device.getInfo<CL_DEVICE_VERSION>());
    info.extensions = trimmed(device.getInfo<CL_DEVICE_EXTENSIONS>());
    clGetDeviceInfo(device.get(), CL_DEVICE_UUID_KHR, info.uuid.size(), info.uuid.data(), nullptr);

    const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
    info.isGpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    info.isCpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    info.sharesHostMemory = optionalInfo<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    info.isAvailable = device.getInfo<CL_DEVICE_AVAILABLE>() != 0;
    info.hasCompiler = device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() != 0;
    deriveCapabilities(info);
    // Only the embedded profile makes 64-bit integers optional.
    info.hasLong = trimmed(device.getInfo<CL_DEVICE_PROFILE>()) == "FULL_PROFILE" ||
                   hasExtension(info, "cles_khr_int64");
    info.hasImages = optionalInfo<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT) != 0;
    info.hasFloatDenormals = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) != 0;

    info.computeUnits = std::max(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U);
    info.clockMhz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>();
    info.addressBits = device.getInfo<CL_DEVICE_ADDRESS_BITS>();
    info.memoryBytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
    info.maxBufferBytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    info.localMemoryBytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
    info.constantBytes = optionalInfo<cl_ulong>(device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    // The driver gives this alignment in bits.
    info.subBufferAlignment =
        std::max<std::uint64_t>(optionalInfo<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 1);
    info.cacheBytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>();
    info.maxGroupSize = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    auto extent = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    extent.resize(3, 1);
    info.maxGroupExtent = {extent[0], extent[1], extent[2]};
    const std::uint64_t floatsInVector = optionalInfo<cl_uint>(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    info.vectorBytes = std::max(info.vectorBytes, std::bit_floor(floatsInVector) * sizeof(float));
    // OpenCL has no standard query for the wave size, but the preferred multiple of the group size is usually
    // that. A simulator has no waves, and using its multiple of 1 would leave the wave operations untested.
    if (!info.isSimulator()) {
        info.waveSize = optionalInfo<std::size_t>(device, preferredGroupMultiple);
    }
    if (hasExtension(info, "cl_nv_device_attribute_query")) {
        addNvidiasFacts(device, info);
    } else if (isAmdGpu(info)) {
        addAmdsFacts(device, info);
    } else if (info.isGpu && hasExtension(info, "cl_intel_required_subgroup_size")) {
        addIntelsFacts(device, info);
    } else if (info.isCpu && hasExtension(info, "cl_intel_device_attribute_query")) {
        addIntelsCpuFacts(device, info);
    }
    return info;
}

/// Empty if no driver is installed, which OpenCL reports as an error.
std::vector<cl::Platform> platforms() {
    // To save memory, PoCL 7 repeats a load after a barrier, although the value may have changed by then.
    // That gives wrong results for correct kernels, so this environment variable turns it off before PoCL
    // loads.
    setDefaultVariable("POCL_PREGION_VALUE_REMAT", "0");
    std::vector<cl::Platform> found;
    try {
        cl::Platform::get(&found);
    } catch (const cl::Error& error) {
        if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) {
            throw;
        }
    }
    return found;
}

std::string platformName(const cl::Platform& platform) {
    try {
        return excerpt(trimmed(platform.getInfo<CL_PLATFORM_NAME>()));
    } catch (const cl::Error&) {
        return "without a name";
    }
}

/// `subject` starts the sentence: "The", or "A device of the". A platform that has no devices needs no
/// warning.
void addLeftOutWarning(const char* subject, const cl::Platform& platform, const cl::Error& error,
                       std::vector<std::string>& warnings) {
    if (error.err() != CL_DEVICE_NOT_FOUND) {
        warnings.push_back(fmt::format("{} OpenCL platform {} is left out: {}", subject,
                                       platformName(platform), describe(error)));
    }
}

} // namespace

std::vector<DiscoveredDevice> discoverDevices(std::vector<std::string>& warnings) {
    std::vector<DiscoveredDevice> discovered;
    for (const cl::Platform& platform : platforms()) {
        std::vector<cl::Device> devices;
        try {
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        } catch (const cl::Error& error) {
            addLeftOutWarning("The", platform, error, warnings);
        }
        for (const cl::Device& device : devices) {
            try {
                DeviceInfo info = infoOf(platform, device);
                info.index = discovered.size();
                discovered.push_back({device, std::move(info)});
            } catch (const cl::Error& error) {
                addLeftOutWarning("A device of the", platform, error, warnings);
            }
        }
    }
    return discovered;
}

} // namespace kernelscope
