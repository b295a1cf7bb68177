#pragma once

#include "measure/backend.hpp"

namespace kernelscope {

/// Makes one run of a trial in its own way, and finds out what each line of the source costs.
class Instrument {
public:
    virtual ~Instrument() = default;

    /// Throws Unsupported, and says what is missing.
    virtual void requireUsable(const DeviceInfo& device) const = 0;

    /// `row` holds the job's times, if it has been timed. Throws Unsupported.
    virtual LineCosts run(Trial& trial, const LineOptions& options, const Result& row,
                          RunObserver& observer) = 0;
};

} // namespace kernelscope
