#pragma once

#include "model/dispatch.hpp"
#include "model/route.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace kernelscope {

/// What a device says about itself. Its API fills this in, so that no other code has to ask the API.
struct DeviceInfo {
    std::uint64_t index = 0; ///< Position among all devices of all platforms of its machine.
    std::string name;
    std::string vendor;
    std::string platform;
    std::string driver;
    std::string openclVersion;
    std::string extensions; ///< Only for listing them. To learn what the device can do, see the fields below.
    std::array<std::uint8_t, 16> uuid{}; ///< All zeros if the driver gives none.
    bool isGpu = false;                  ///< Older drivers and simulators claim several types at once.
    bool isCpu = false;
    bool isHost = false;           ///< True for the host baseline: native C++, not OpenCL.
    bool sharesHostMemory = false; ///< True for an integrated GPU, for example.
    bool isAvailable = true;
    bool hasCompiler = true;
    bool hasDouble = false;
    bool hasHalf = false; ///< Kernels can compute in f16, and not only load and store it.
    bool hasLong = true;  ///< Kernels can use 64-bit integers.
    bool hasLongAtomics = false;
    bool hasSubGroups = false;       ///< Kernels can call the driver's functions for waves, such as a sum.
    bool canRequireWaveSize = false; ///< A kernel can name the wave size that it is to be compiled for.
    bool hasNarrowGrid = false;      ///< A grid's axis has 32 bits, whatever `addressBits` is.
    bool hasImages = false;
    bool hasFloatDenormals = true;
    bool allowsNativeWaves = true;  ///< Set to false to replan if the driver's wave operations fail.
    std::uint64_t computeUnits = 1; ///< Units that hold whole work-groups: on an Intel GPU, its sub-slices.
    std::uint64_t hostCores = 1;    ///< The cores of its machine that a worker may use.
    std::uint64_t clockMhz = 0;
    std::uint64_t addressBits = 64;
    std::uint64_t memoryBytes = 0;
    std::uint64_t maxBufferBytes = 0;
    std::uint64_t localMemoryBytes = 0;
    std::uint64_t constantBytes = 0;      ///< The limit for one argument in constant memory.
    std::uint64_t subBufferAlignment = 1; ///< In bytes.
    std::uint64_t cacheBytes = 0;
    std::uint64_t maxGroupSize = 1;
    Extent maxGroupExtent;
    std::uint64_t waveSize = 0;     ///< 0 if the driver does not report it.
    std::uint64_t vectorBytes = 16; ///< The size of a CPU's vector registers.
    std::uint64_t nvidiaMajor = 0;  ///< Major compute capability; 0 on other vendors' drivers.

    // Options for the device's compiler. Each is empty if the compiler needs no such option, or has none.
    std::string subGroupOption; ///< Makes the functions for waves available.
    std::string verboseOption;  ///< Adds each kernel's use of registers and memory to the build log.

    /// Drivers that were skipped because they crash or hang. `index` does not count their devices.
    std::vector<std::string> skippedDrivers;

    // The machine that the device is on. The process that asked for the device list fills these in.
    Route route;
    std::string host;

    /// The name, and the host if that is another machine.
    [[nodiscard]] std::string label() const;
    [[nodiscard]] bool isSameAs(const DeviceInfo& other) const {
        return index == other.index && name == other.name && route == other.route;
    }

    // Drivers that need special care.
    [[nodiscard]] bool isSimulator() const;

    [[nodiscard]] bool isNvidia() const { return vendor.starts_with("NVIDIA"); }
    [[nodiscard]] bool isPocl() const { return platform == "Portable Computing Language"; }

    /// Mesa's llvmpipe emulates a GPU on the CPU. It runs work-items in SIMD lanes and caps loop iterations.
    [[nodiscard]] bool isSoftwareGpu() const;

    /// Whether its kernels run on the host's cores, so that other work there slows them.
    [[nodiscard]] bool usesHostCores() const { return isCpu || isHost || isSimulator() || isSoftwareGpu(); }

    /// Whether its buffers take the host's memory.
    [[nodiscard]] bool usesHostMemory() const { return sharesHostMemory || usesHostCores(); }

    /// The most work-items that a launch can have along one axis.
    [[nodiscard]] std::uint64_t widestGrid() const;

    /// "GPU", "CPU", "host" or "other".
    [[nodiscard]] std::string typeName() const;

    /// The reason why the device cannot run kernels. Empty if it can.
    [[nodiscard]] std::optional<std::string> unusableReason() const;

    /// Labels and values for display.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> properties() const;
};

/// Returns the name that the driver gives to a device: "gfx1030" for "AMD Radeon RX 6800 (gfx1030)". Other
/// names stay as they are.
///
/// AMD's driver names a device by its instruction set, which many cards share, so KernelScope adds the card's
/// name. Recordings and older files hold only the driver's name.
std::string driversNameOf(const std::string& deviceName);

/// True if the names are equal, or one is the driver's name for the other.
bool mayNameOneDevice(const std::string& one, const std::string& other);

/// llvmpipe silently exits a loop after this many iterations.
inline constexpr std::uint64_t softwareGpuLoopCap = 65'535;

inline constexpr auto hostDeviceName = "host";

/// What to install when there is no device at all.
inline constexpr auto noDriverAdvice =
    "No OpenCL device was found. Install your GPU's OpenCL driver (on Debian: nvidia-opencl-icd, "
    "intel-opencl-icd or mesa-opencl-icd), or pocl-opencl-icd to run on the CPU.";

} // namespace kernelscope
