#pragma once

#include "search/kept_tuning.hpp"

#include <QIODevice>
#include <vector>

namespace kernelscope {

// The file of this user's kept tunings: winners of searches of the built-in cases, which the variant `auto`
// then uses. The functions that read or write it throw InputError.

std::string tuningsPath();
/// Reads the file at tuningsPath(). Returns none if it does not exist.
std::vector<KeptTuning> readTunings();
std::vector<KeptTuning> readTunings(QIODevice& file);
/// Saves the tuning. It replaces an earlier one for the same device, driver, problem and size.
void keepTuning(const KeptTuning& tuning);
void forgetTunings(std::span<const KeptTuning> forgotten);

} // namespace kernelscope
