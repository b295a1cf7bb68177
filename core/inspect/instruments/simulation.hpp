#pragma once

#include "measure/instrument.hpp"

namespace kernelscope {

/// Costs lines with the plugin of the Oclgrind under which this process runs.
class Simulation : public Instrument {
public:
    void requireUsable(const DeviceInfo& device) const override;
    LineCosts run(Trial& trial, const LineOptions& options, const Result& row,
                  RunObserver& observer) override;
};

} // namespace kernelscope
