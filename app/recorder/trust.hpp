#pragma once

#include <cstdint>
#include <set>

namespace kernelscope::recorder {

/// Decides which launches of one shape, in one OpenCL program, are checked before an override acts on them.
/// One check is not enough, since a program's first data is often special: zeros, or a flat field.
class Trust {
public:
    /// Whether the next launch must be checked. `valuesHash` stands for its scalars and the sizes of its
    /// buffers.
    [[nodiscard]] bool wantsCheck(std::size_t valuesHash) const {
        const bool hasSeenEnoughData = results_.size() >= 2 || checks_ >= mostChecksOnSameData;
        const bool hasNewValues = values_.size() < mostCheckedValues && !values_.contains(valuesHash);
        return !hasSeenEnoughData || hasNewValues || launches_ + 1 >= nextSpotCheck_;
    }

    void addPassedCheck(std::size_t valuesHash, std::size_t resultHash) {
        ++checks_;
        values_.insert(valuesHash);
        results_.insert(resultHash);
        if (launches_ + 1 >= nextSpotCheck_) {
            nextSpotCheck_ *= 4;
        }
    }
    void addChangedLaunch() { ++launches_; }
    [[nodiscard]] std::uint64_t changedLaunches() const { return launches_; }
    [[nodiscard]] std::uint64_t passedChecks() const { return checks_; }

    bool hasFailed =
        false; ///< Once the results have differed, all later launches of the shape run unchanged.

private:
    static constexpr std::uint64_t mostChecksOnSameData = 4;
    /// A scalar such as a step's number is new in every launch, so there is a limit.
    static constexpr std::size_t mostCheckedValues = 6;

    std::uint64_t launches_ = 0;
    std::uint64_t checks_ = 0;
    std::uint64_t nextSpotCheck_ = 16; ///< Launch 16, 64, 256 and so on is checked too.
    std::set<std::size_t> values_;
    std::set<std::size_t> results_;
};

} // namespace kernelscope::recorder
