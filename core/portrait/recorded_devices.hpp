#pragma once

#include "formats/results_file.hpp"

namespace kernelscope {

/// A device whose portrait and five cases come with KernelScope, for anyone to compare theirs with.
struct RecordedDevice {
    const char* name; ///< For the command line, and of its files in resources/devices.
    const char* title;

    /// Its rows, and one summary. Their host is `recordedHost`.
    [[nodiscard]] ResultsFile read() const;
};

inline constexpr auto recordedDevices =
    std::to_array<RecordedDevice>({{"h100", "NVIDIA H100"}, {"h200", "NVIDIA H200"}});

/// Reads a results file. If there is no file of that name, it may also be the name of a recorded device, in
/// any letter case. Throws InputError.
ResultsFile readResultsOrRecordedDevice(const std::string& pathOrName);
/// Null if `pathOrName` is a file, or no recorded device has that name.
const RecordedDevice* recordedDeviceNamed(const std::string& pathOrName);

} // namespace kernelscope
