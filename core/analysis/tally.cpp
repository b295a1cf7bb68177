#include "analysis/tally.hpp"

namespace kernelscope {

Status Tally::overallStatus() const {
    for (const auto& [status, count] : counts_) {
        if (isFailure(status)) {
            return status;
        }
    }
    if (counts_.empty()) {
        return Status::Cancelled;
    }
    return counts_.begin()->first; // The map is in the order of Status, which starts with Passed.
}

bool Tally::isSuccess() const {
    // The overall status is a failure if any job failed. Otherwise it is Passed or Unchecked, which both
    // count as measured, if any job ended so. Unsupported jobs beside those do not spoil a success.
    return isMeasured(overallStatus()) && countOf(Status::Cancelled) == 0;
}

std::string Tally::summary(CountFormatter formatStatusCount) const {
    std::vector<std::string> parts;
    parts.reserve(counts_.size());
    for (const auto& [status, count] : counts_) {
        if (formatStatusCount != nullptr) {
            parts.push_back(formatStatusCount(count, status));
        } else {
            parts.push_back(fmt::format("{} {}", count, nameOf(status)));
        }
    }
    for (const auto& [host, jobsLeft] : losses_) {
        parts.push_back(fmt::format("{} not run because {} was lost", jobsLeft, host));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

} // namespace kernelscope
