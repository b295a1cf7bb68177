#pragma once

#include "measure/execution.hpp"
#include "measure/observer.hpp"

#include <vector>

namespace kernelscope {

struct Samples {
    std::vector<double> microseconds;
    bool usedHostClock = false;
};

/// Times a plan again and again on one device.
class Sampler {
public:
    explicit Sampler(const Device& device);

    /// `answerSizes`: the elements of each output that a method with copy-back reads.
    Samples sample(const Execution& execution, const Method& method,
                   const std::vector<std::uint64_t>& answerSizes, RunObserver& observer);

private:
    using Commands = std::function<std::vector<cl::Event>()>;

    void enqueueLeadIn(CacheState cache) const;
    [[nodiscard]] bool deviceClockKeepsTime() const;
    [[nodiscard]] std::optional<double> timeByDevice(CacheState cache, const Commands& commands) const;
    [[nodiscard]] double timeByHost(CacheState cache, const Commands& commands) const;

    Device device_;
    Buffer<std::uint32_t> evictionBuffer_;
    bool trustsDeviceClock_;
};

} // namespace kernelscope
