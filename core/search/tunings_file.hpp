#pragma once

#include "search/kept_tuning.hpp"

#include <QIODevice>
#include <vector>

namespace kernelscope {

// The tunings that this user keeps for `auto`. All throw InputError.

std::string tuningsPath();
std::vector<KeptTuning> readTunings();
std::vector<KeptTuning> readTunings(QIODevice& file);
/// Replaces the tuning of the same device, problem and size, if there is one.
void keepTuning(const KeptTuning& tuning);
void forgetTunings(std::span<const KeptTuning> forgotten);

} // namespace kernelscope
