#pragma once

#include <string>
#include <string_view>

// Tells jobs apart from the other things that a name or a file may be.

namespace kernelscope {

/// Whether the name ends in .toml or .json. In a row's "case" column, that tells a job file from a built-in
/// case.
bool hasJobEnding(std::string_view name);

/// Whether the file is a T1 file: a job in the JSON format for tuning problems. This looks only at the start
/// of the file, so a damaged T1 file counts too, and the T1 reader can then say what is wrong with it.
bool isT1File(const std::string& path);

} // namespace kernelscope
