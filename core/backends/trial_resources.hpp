#pragma once

#include "backends/device_timer.hpp"
#include "backends/resident_arrays.hpp"

namespace kernelscope {

/// What the trials on one device share. It must outlive them, and the device must outlive it.
struct TrialResources {
    explicit TrialResources(ComputeDevice& chosen)
        : device(chosen), timer(chosen), staging(chosen.allocatePinned(8 * MiB)), residents(chosen) {}

    ComputeDevice& device;
    DeviceTimer timer;
    /// Untimed uploads and downloads pass through it. Its 8 MiB hold the largest read: `pieceSize` elements
    /// of 8 bytes.
    std::unique_ptr<PinnedMemory> staging;
    /// Copies on the device of the inputs and answers that the candidates of a search share.
    ResidentArrays residents;
};

} // namespace kernelscope
