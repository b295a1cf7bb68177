#pragma once

#include "recording/recording.hpp"

#include <QIODevice>

namespace kernelscope {

/// Whether the file starts like a recording.
bool isRecordingFile(const std::string& path);

/// If the file is cut off or damaged, these return the parts that are whole, and say in `gaps` what is
/// missing. They throw InputError if the file is not a recording, or is of another version.
Recording readRecording(const std::string& path);
Recording readRecording(QIODevice& file);

} // namespace kernelscope
