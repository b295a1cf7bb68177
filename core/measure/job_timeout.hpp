#pragma once

#include "measure/observer.hpp"

#include <cmath>

namespace kernelscope {

/// Applies the job's timeout for as long as it lives, so that no driver call in its scope can hang forever.
/// The scope may last for that timeout plus a grace period. The host's own work counts too, so the grace
/// period grows with the `bytes` of the buffers.
class DriverTimeoutScope : public ObservedWait {
public:
    explicit DriverTimeoutScope(RunObserver& observer, std::uint64_t bytes = 0)
        : ObservedWait(observer, "a transfer or another call to the driver",
                       std::round(leastGraceSeconds + (real(bytes) / slowestBytesPerSecond))) {}

private:
    static constexpr double leastGraceSeconds = 5;
    static constexpr double slowestBytesPerSecond = 20e6;
};

} // namespace kernelscope
