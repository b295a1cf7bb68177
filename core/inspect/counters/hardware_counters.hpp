#pragma once

#include "measure/instrument.hpp"

namespace kernelscope {

/// Measures the costs of source lines with the counters of an NVIDIA GPU. Nsight Compute cannot watch OpenCL,
/// so the kernels' PTX is launched through CUDA, on a copy of the trial's memory. That copy is then written
/// back to the trial, to be validated like any other run. The job must have been timed first, since each
/// launch is compared with its time under OpenCL.
class HardwareCounters : public Instrument {
public:
    void requireUsable(const DeviceInfo& device) const override;
    LineCosts run(Trial& trial, const LineOptions& options, const Result& row,
                  RunObserver& observer) override;
};

} // namespace kernelscope
