#pragma once

#include "timeline/opened_recording.hpp"
#include "widgets/result_card.hpp"

namespace kernelscope {

/// The findings, and anything that is missing from the recording.
Card cardOfRecording(const OpenedRecording& opened);
Card cardOfActivity(const OpenedRecording& opened, std::size_t index);

} // namespace kernelscope
