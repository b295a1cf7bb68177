#pragma once

#include <chrono>

namespace kernelscope {

/// Measures the host time since its construction.
class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(SteadyClock::now() - start_).count();
    }
    [[nodiscard]] double microseconds() const { return seconds() * 1e6; }

private:
    using SteadyClock = std::chrono::steady_clock;

    SteadyClock::time_point start_ = SteadyClock::now();
};

} // namespace kernelscope
