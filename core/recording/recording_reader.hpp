#pragma once

#include "recording/recording.hpp"

#include <QIODevice>

namespace kernelscope {

/// Whether the file starts like a recording.
bool isRecordingFile(const std::string& path);

/// Of a cut or damaged file, these give what is whole, and say in `gaps` what is not. They throw InputError
/// if the file is no recording, or is of a newer version.
Recording readRecording(const std::string& path);
Recording readRecording(QIODevice& file);

} // namespace kernelscope
