#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// A name for the device of each of the recording's queues. Several devices of one name get "#1", "#2" and so
/// on.
std::vector<std::string> deviceNamesOf(const Recording& recording);
/// Whether the names in `deviceNames` are of more than one device.
bool hasSeveralDevices(const std::vector<std::string>& deviceNames);

/// A kernel as a report counts it: one name, from one source and set of options, on one device. The same
/// kernel in several processes is one. Programs often generate different kernels under one name, and those
/// are several.
struct DistinctKernel {
    std::string name;
    std::string device;
    std::string program; ///< The hashes of its source or binary and of its options, as in an overrides file.
    /// The name, with what it takes to tell the kernel from the others: "map #2", or "map on NVIDIA H100".
    std::string title;
};

struct DistinctKernels {
    explicit DistinctKernels(const Recording& recording);

    std::vector<DistinctKernel> all;
    std::vector<std::size_t> indexByKernel; ///< For each of Recording::kernels, its place in `all`.

    [[nodiscard]] std::size_t indexOf(const Recording& recording, const Activity& launch) const {
        return indexByKernel[recording.shapes[launch.subject].kernel];
    }
};

/// "1f0c22ab-811c9dc5": the way in which files and reports name an OpenCL program.
std::string programMark(std::uint32_t sourceHash, std::uint32_t optionsHash);

} // namespace kernelscope
