#pragma once

#include "measure/instrument.hpp"

namespace kernelscope {

/// Finds what each source line costs by running the kernels in Oclgrind, where KernelScope's plugin watches
/// them. This process must itself be running under Oclgrind.
class Simulation : public Instrument {
public:
    void requireUsable(const DeviceInfo& device) const override;
    LineCosts run(Trial& trial, const LineOptions& options, const Result& row,
                  RunObserver& observer) override;
};

} // namespace kernelscope
