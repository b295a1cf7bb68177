#pragma once

#include "model/result.hpp"

#include <map>
#include <string>

namespace kernelscope {

/// How a number of jobs ended.
class Tally {
public:
    void add(Status status) { ++counts_[status]; }

    void noteLoss(const std::string& host, std::size_t jobsLeft) { losses_.emplace(host, jobsLeft); }

    [[nodiscard]] bool isEmpty() const { return counts_.empty(); }
    [[nodiscard]] std::size_t countOf(Status status) const {
        return counts_.contains(status) ? counts_.at(status) : 0;
    }

    /// A failure if there is one; else a pass if there is one.
    [[nodiscard]] Status mostTelling() const;

    /// At least one job ran, and none failed or was cancelled.
    [[nodiscard]] bool isSuccess() const;

    /// "16 passed, 1 mismatch", and the machines that were lost.
    [[nodiscard]] std::string summary() const;

private:
    std::map<Status, std::size_t> counts_;
    std::multimap<std::string, std::size_t> losses_;
};

} // namespace kernelscope
