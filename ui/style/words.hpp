#pragma once

#include "analysis/tally.hpp"

#include <QString>

namespace kernelscope {

// How the window words results. Files and the command line keep the names that scripts rely on.

/// "Passed", "Wrong result", "Does not compile".
QString statusWords(Status status);
/// Like the above, but it tells a mistake in a job from a compiler's error.
QString statusWords(const Result& row);
QString countWords(std::size_t count, Status status);
/// "16 passed, 1 does not compile".
QString tallyWords(const Tally& tally);

/// The device's short name, followed by "@host" if it is on another machine.
std::string deviceAndHost(const Result& row);

/// Describes a row in a few lines, for a tooltip.
QString describeResult(const Result& row);

/// The launch as CUDA writes it, such as "<<<32, 256>>>" or "<<<dim3(4, 4), dim3(16, 16)>>>".
QString cudaLaunch(QStringList blocks, QStringList threads);
QString cudaLaunch(const Dispatch& dispatch);

/// Gives a message a capital letter and a full stop.
QString sentenceOf(const std::string& message);

} // namespace kernelscope
