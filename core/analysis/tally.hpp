#pragma once

#include "model/result.hpp"

#include <map>
#include <string>

namespace kernelscope {

/// Counts jobs by the status that they ended with.
class Tally {
public:
    void add(Status status) { ++counts_[status]; }

    /// Notes that the link to a machine ended before its jobs had run.
    void noteLoss(const std::string& host, std::size_t jobsLeft) { losses_.emplace(host, jobsLeft); }

    [[nodiscard]] bool isEmpty() const { return counts_.empty(); }
    [[nodiscard]] std::size_t countOf(Status status) const {
        if (!counts_.contains(status)) {
            return 0;
        }
        return counts_.at(status);
    }

    /// Returns one status for all jobs: a failure if any failed, otherwise a pass if any passed, and
    /// otherwise the first in the order of Status. Without any jobs it is Cancelled.
    [[nodiscard]] Status overallStatus() const;

    /// At least one job was measured, and none failed or was cancelled. A lost machine counts only through
    /// the job that it was running.
    [[nodiscard]] bool isSuccess() const;

    /// Turns a count and its status into text, such as "2 do not compile".
    using CountFormatter = std::string (*)(std::size_t count, Status status);
    /// Returns text such as "16 passed, 1 mismatch", followed by any machines that were lost. Without a
    /// formatter, each status has the name that files use.
    [[nodiscard]] std::string summary(CountFormatter formatStatusCount = nullptr) const;

private:
    std::map<Status, std::size_t> counts_;
    std::multimap<std::string, std::size_t> losses_; ///< The number of jobs not run, by lost host.
};

} // namespace kernelscope
