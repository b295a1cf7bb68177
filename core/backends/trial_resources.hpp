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
    std::unique_ptr<PinnedMemory> staging; ///< Untimed uploads and downloads pass through it.
    ResidentArrays residents;
};

} // namespace kernelscope
