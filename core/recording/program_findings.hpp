#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// A habit of a program that costs time.
struct ProgramFinding {
    std::string kind; ///< For scripts, such as "round_trip".
    std::string headline;
    std::string evidence;
    std::string advice;
    double stakeUs = 0; ///< Roughly the most that mending it could save.

    /// The evidence, the stake and the advice.
    [[nodiscard]] std::string text() const;
};

/// Returns the findings with the most time at stake first.
std::vector<ProgramFinding> findingsOf(const Recording& recording);

} // namespace kernelscope
