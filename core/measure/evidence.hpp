#pragma once

#include "plan/launch_plan.hpp"

namespace kernelscope {

/// How much a comparison with one buffer's expected values can show.
struct Evidence {
    std::uint64_t count = 0;
    std::uint64_t notFinite = 0;  ///< Nearly any computation on such values gives them again.
    std::uint64_t unchanged = 0;  ///< A kernel that does nothing gets these right.
    std::uint64_t changesEnd = 0; ///< One past the last element that is not unchanged.
    bool isTelling = false; ///< Some finite value lies further from its start than the tolerance allows.
};

/// For a buffer that held `before` at the start, or poison if that is empty.
Evidence weighEvidence(ArrayView expected, std::optional<ArrayView> before, Tolerance tolerance);

/// For a buffer that a reference kernel left as `first` after poisonBefore, and as `second` after
/// poisonAfter.
Evidence weighEvidenceOfTwoRuns(ArrayView first, ArrayView second);

/// Counts the elements that two runs left different, beyond the tolerance. Bytes that still hold each run's
/// poison are no difference.
std::uint64_t countDifferences(ArrayView first, ArrayView second, Tolerance tolerance);

} // namespace kernelscope
