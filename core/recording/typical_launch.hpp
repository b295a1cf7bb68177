#pragma once

#include "recording/recording.hpp"

#include <functional>

namespace kernelscope {

/// A launch that is fit to stand for the others of its kernel.
struct TypicalLaunch {
    std::size_t activity = 0;       ///< Its index in Recording::activities.
    std::uint64_t number = 0;       ///< As numberOfLaunch() gives it.
    std::uint64_t numberInGrid = 0; ///< The same, but counting only the launches with its grid.
};

/// Among the launches that `isWanted`, takes the shape with the most time, and of that the first launch whose
/// time is near the median. The very first is often slow, or works on empty data. Empty if no launch is
/// wanted.
std::optional<TypicalLaunch> typicalLaunchOf(const Recording& recording,
                                             const std::function<bool(const Activity&)>& isWanted);

/// Which launch of all kernels with its name this is, counted from 1 in the order of the calls. `capture`
/// takes this number.
std::uint64_t numberOfLaunch(const Recording& recording, const Activity& launch);

} // namespace kernelscope
