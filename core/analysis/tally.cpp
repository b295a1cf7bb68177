#include "analysis/tally.hpp"

namespace kernelscope {

Status Tally::mostTelling() const {
    for (const auto& [status, count] : counts_) {
        if (isFailure(status)) {
            return status;
        }
    }
    return counts_.empty() ? Status::Cancelled : counts_.begin()->first;
}

bool Tally::isSuccess() const {
    return isMeasured(mostTelling()) && countOf(Status::Cancelled) == 0;
}

std::string Tally::summary(Phrase phrase) const {
    std::vector<std::string> parts;
    parts.reserve(counts_.size());
    for (const auto& [status, count] : counts_) {
        parts.push_back(phrase != nullptr ? phrase(count, status)
                                          : fmt::format("{} {}", count, nameOf(status)));
    }
    for (const auto& [host, jobsLeft] : losses_) {
        parts.push_back(fmt::format("{} not run because {} was lost", jobsLeft, host));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

} // namespace kernelscope
