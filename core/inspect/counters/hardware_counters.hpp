#pragma once

#include "measure/instrument.hpp"

namespace kernelscope {

/// Costs lines on an NVIDIA GPU. Nsight Compute cannot watch OpenCL, so the kernels' PTX is launched through
/// CUDA, on a copy of the trial's memory. That is then copied back, to be validated like any other run.
class HardwareCounters : public Instrument {
public:
    void requireUsable(const DeviceInfo& device) const override;
    LineCosts run(Trial& trial, const LineOptions& options, const Result& row,
                  RunObserver& observer) override;
};

} // namespace kernelscope
