#pragma once

// Statuses and devices in words for people. Files and the command line's tables use nameOf(status) instead,
// because scripts rely on those names.

#include "analysis/tally.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// "Passed", "Wrong result", "Does not compile".
std::string statusWords(Status status);
/// Like statusWords(row.status), but says "Mistake in the job" if the job file or its Python is at fault and
/// not the kernel's source.
std::string statusWords(const Result& row);
/// "2 do not compile".
std::string countWords(std::size_t count, Status status);
/// "16 passed, 1 does not compile".
std::string tallyWords(const Tally& tally);

Tone toneOf(Status status);

/// The device's short name, followed by "@host" if it is on another machine.
std::string deviceAndHost(const Result& row);

} // namespace kernelscope
