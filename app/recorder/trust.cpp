#include "trust.hpp"

namespace kernelscope::recorder {
namespace {

constexpr std::uint64_t mostChecksOnSameData = 4;
constexpr std::size_t mostValuesOfScalar = 12;
constexpr std::size_t mostSetsOfScalars = 64;

} // namespace

std::vector<std::size_t> Trust::withoutCounters(std::vector<std::size_t> scalars) const {
    for (std::size_t index = 0; index < scalars.size() && index < valuesByScalar_.size(); ++index) {
        if (valuesByScalar_[index].size() >= mostValuesOfScalar) {
            scalars[index] = 0;
        }
    }
    return scalars;
}

bool Trust::wantsCheck(const std::vector<std::size_t>& scalars) const {
    const bool hasSeenEnoughData = results_.size() >= 2 || checks_ >= mostChecksOnSameData;
    const bool hasNewScalars =
        checkedScalars_.size() < mostSetsOfScalars && !checkedScalars_.contains(withoutCounters(scalars));
    return !hasSeenEnoughData || hasNewScalars || launches_ + 1 >= nextSpotCheck_;
}

void Trust::addPassedCheck(const std::vector<std::size_t>& scalars, std::size_t resultHash) {
    ++checks_;
    results_.insert(resultHash);
    valuesByScalar_.resize(scalars.size());
    for (std::size_t index = 0; index < scalars.size(); ++index) {
        valuesByScalar_[index].insert(scalars[index]);
    }
    checkedScalars_.insert(withoutCounters(scalars));
    if (launches_ + 1 >= nextSpotCheck_) {
        nextSpotCheck_ *= 4;
    }
}

} // namespace kernelscope::recorder
