#pragma once

#include <cstdint>
#include <set>
#include <vector>

namespace kernelscope::recorder {

/// Decides which launches of one shape, in one OpenCL program, are checked before an override acts on them.
/// One check is not enough, since a program's first data is often special: zeros, or a flat field. `scalars`
/// has a hash of each argument that is passed by value.
class Trust {
public:
    [[nodiscard]] bool wantsCheck(const std::vector<std::size_t>& scalars) const;
    /// `resultHash` stands for the original's results, and so for the launch's data.
    void addPassedCheck(const std::vector<std::size_t>& scalars, std::size_t resultHash);
    void addChangedLaunch() { ++launches_; }

    [[nodiscard]] std::uint64_t changedLaunches() const { return launches_; }
    [[nodiscard]] bool hasCheckedAll() const { return checks_ >= launches_; }

    /// Once the results have differed, all later launches of the shape run unchanged.
    bool hasFailed = false;

private:
    /// `scalars`, with 0 for those that have had many values, as the number of a step has.
    [[nodiscard]] std::vector<std::size_t> withoutCounters(std::vector<std::size_t> scalars) const;

    std::uint64_t launches_ = 0;
    std::uint64_t checks_ = 0;
    std::uint64_t nextSpotCheck_ = 16; ///< Launch 16, 64, 256 and so on is checked too.
    std::vector<std::set<std::size_t>> valuesByScalar_;
    std::set<std::vector<std::size_t>> checkedScalars_;
    std::set<std::size_t> results_;
};

} // namespace kernelscope::recorder
