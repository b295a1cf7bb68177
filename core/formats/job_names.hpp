#pragma once

#include <string>
#include <string_view>

// Tells jobs apart from the other things that a name or a file may be.

namespace kernelscope {

/// A job file's name always has one of these endings in rows, and a built-in case's never does.
bool hasJobEnding(std::string_view name);

/// Looks only at the start of the file, so a damaged T1 file still counts and gets its reader's message.
bool isT1File(const std::string& path);

} // namespace kernelscope
