#include "classroom/program_pace.hpp"

#include <algorithm>

namespace kernelscope {

TimeSpan steadySpanOf(const Recording& program) {
    TimeSpan span;
    std::uint64_t count = 0;
    // An activity is one recorded OpenCL call, with its work on the device if it has any.
    for (const Activity& activity : program.activities) {
        if (activity.kind != ksr::Kind::Launch) {
            continue;
        }
        ++count;
        // The second launch's start replaces the first one's.
        if (count <= 2) {
            span.start = activity.call.start;
        }
        // span() is the launch's time on the device. If that is unknown, it is the moment of the host's call.
        span.end = std::max(span.end, activity.span().end);
    }
    return span;
}

std::uint64_t launchCountOf(const Recording& program) {
    return static_cast<std::uint64_t>(
        std::ranges::count(program.activities, ksr::Kind::Launch, &Activity::kind));
}

} // namespace kernelscope
