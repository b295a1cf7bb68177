#pragma once

#include "measure/observer.hpp"

#include <cmath>

namespace kernelscope {

/// Puts a timeout on a whole job, so that no driver call can hang forever. The host's own work counts toward
/// it, so the grace period grows with the bytes of the buffers.
class WaitForAnyCall : public ObservedWait {
public:
    explicit WaitForAnyCall(RunObserver& observer, std::uint64_t bytes = 0)
        : ObservedWait(observer, "a transfer or another call to the driver",
                       std::round(5 + (real(bytes) / slowestBytesPerSecond))) {}

private:
    static constexpr double slowestBytesPerSecond = 20e6;
};

} // namespace kernelscope
