#pragma once

#include "model/result.hpp"

#include <map>
#include <string>

namespace kernelscope {

/// Counts jobs by their final status.
class Tally {
public:
    void add(Status status) { ++counts_[status]; }

    void noteLoss(const std::string& host, std::size_t jobsLeft) { losses_.emplace(host, jobsLeft); }

    [[nodiscard]] bool isEmpty() const { return counts_.empty(); }
    [[nodiscard]] std::size_t countOf(Status status) const {
        return counts_.contains(status) ? counts_.at(status) : 0;
    }

    /// Returns one status for all jobs: a failure if any failed, otherwise a pass if any passed.
    [[nodiscard]] Status mostTelling() const;

    /// At least one job ran, and none failed or was cancelled.
    [[nodiscard]] bool isSuccess() const;

    /// Returns text such as "16 passed, 1 mismatch", followed by any machines that were lost.
    /// `phrase` words one count.
    using Phrase = std::string (*)(std::size_t count, Status status);
    [[nodiscard]] std::string summary(Phrase phrase = nullptr) const;

private:
    std::map<Status, std::size_t> counts_;
    std::multimap<std::string, std::size_t> losses_;
};

} // namespace kernelscope
