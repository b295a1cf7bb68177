#pragma once

#include "measure/backend.hpp"
#include "measure/stepwise_trial.hpp"

namespace kernelscope {

/// Makes one run of a trial, through Trial::stepwise(), and finds out what each line of the source costs.
class Instrument {
public:
    virtual ~Instrument() = default;

    /// Throws Unsupported, with what is missing, if it cannot work with this device on this machine.
    virtual void requireUsable(const DeviceInfo& device) const = 0;

    /// `row` holds the job's times, if it has been timed. Throws Unsupported.
    virtual LineCosts run(Trial& trial, const LineOptions& options, const Result& row,
                          RunObserver& observer) = 0;
};

} // namespace kernelscope
