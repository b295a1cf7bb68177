#pragma once

#include "base/includes.hpp"

#include <vector>

namespace kernelscope {

/// Something to show beside a line of source.
struct LineNote {
    SourceLine place;
    std::string text;
};

/// The errors in a build log, and the line that a message about a job file names.
std::vector<LineNote> notesIn(std::string_view message);

} // namespace kernelscope
