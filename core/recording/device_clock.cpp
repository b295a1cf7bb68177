#include "recording/device_clock.hpp"

#include <algorithm>
#include <cstdlib>

namespace kernelscope {

// Two clocks drift apart by less than one part in 2,000, even while NTP corrects the host's.
std::int64_t DeviceClock::Bound::at(std::int64_t other) const {
    return difference - (std::abs(other - time) / 2000);
}

void DeviceClock::settle() {
    std::ranges::sort(bounds_, {}, &Bound::time);
    const auto spread = [](const auto& first, const auto& end) {
        for (auto bound = first; bound != end && std::next(bound) != end; ++bound) {
            Bound& next = *std::next(bound);
            next.difference = std::max(next.difference, bound->at(next.time));
        }
    };
    spread(bounds_.begin(), bounds_.end());
    spread(bounds_.rbegin(), bounds_.rend());
}

std::int64_t DeviceClock::onHost(std::int64_t onDevice) const {
    if (bounds_.empty()) {
        return 0;
    }
    const auto after = std::ranges::upper_bound(bounds_, onDevice, {}, &Bound::time);
    if (after == bounds_.begin() || after == bounds_.end()) {
        return onDevice + (after == bounds_.end() ? bounds_.back() : *after).difference;
    }
    const Bound& before = *std::prev(after);
    const double share =
        static_cast<double>(onDevice - before.time) / static_cast<double>(after->time - before.time);
    return onDevice + before.difference +
           static_cast<std::int64_t>(share * static_cast<double>(after->difference - before.difference));
}

} // namespace kernelscope
