#include "recording/device_clock.hpp"

#include <algorithm>
#include <cstdlib>

namespace kernelscope {

// A bound from another moment holds here too, less what the clocks may have drifted in between. Two clocks
// drift apart by less than one part in 2,000, even while NTP corrects the host's.
void DeviceClock::Bound::raiseBy(const Bound& other) {
    constexpr std::int64_t nsPerNsOfDrift = 2000;
    const std::int64_t mostDrift = std::abs(time - other.time) / nsPerNsOfDrift;
    difference = std::max(difference, other.difference - mostDrift);
}

void DeviceClock::settle() {
    std::ranges::sort(bounds_, {}, &Bound::time);
    // One pass in each direction lets every bound raise all the others.
    for (std::size_t index = 1; index < bounds_.size(); ++index) {
        bounds_[index].raiseBy(bounds_[index - 1]);
    }
    for (std::size_t count = bounds_.size(); count > 1; --count) {
        bounds_[count - 2].raiseBy(bounds_[count - 1]);
    }
}

std::int64_t DeviceClock::onHost(std::int64_t onDevice) const {
    if (bounds_.empty()) {
        return 0;
    }
    const auto after = std::ranges::upper_bound(bounds_, onDevice, {}, &Bound::time);
    if (after == bounds_.begin()) {
        return onDevice + bounds_.front().difference;
    }
    if (after == bounds_.end()) {
        return onDevice + bounds_.back().difference;
    }
    const Bound& before = *std::prev(after);
    const double share =
        static_cast<double>(onDevice - before.time) / static_cast<double>(after->time - before.time);
    return onDevice + before.difference +
           static_cast<std::int64_t>(share * static_cast<double>(after->difference - before.difference));
}

} // namespace kernelscope
