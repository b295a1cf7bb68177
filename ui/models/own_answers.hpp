#pragma once

#include "exercises/exercise.hpp"

#include <QString>

namespace kernelscope {

// The user's own answers to the built-in exercises, which stay from one start to the next.

/// It lies in the user's data folder.
QString ownAnswerPathOf(const Exercise& exercise);
/// The best efficiency with which the user has solved the exercise, or 0 if that had none. Empty if it is
/// unsolved.
std::optional<double> bestEfficiencyOf(const Exercise& exercise);
void noteSolved(const Exercise& exercise, double efficiencyPercent);

} // namespace kernelscope
