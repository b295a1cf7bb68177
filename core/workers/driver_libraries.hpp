#pragma once

#include <QString>

#include <map>

namespace kernelscope {

/// The real path of each library's file, by the name that programs ask for, such as "libtbb.so.12".
using LibraryFiles = std::map<QString, QString>;

/// The libraries that a program, or a driver in a process of its own, would load. The dynamic linker lists
/// them without running any of their code.
LibraryFiles librariesNeededBy(const QString& path);

/// While this environment variable is set, preferDriversLibraries() does nothing.
inline constexpr auto librariesChosenVariable = "KERNELSCOPE_LIBRARIES_CHOSEN";

/// A process can hold only one copy of a library. A driver that brings a newer oneTBB or C++ runtime
/// therefore fails to load beside ours. If a registered driver brings newer libraries, this starts the
/// program again with those in place of ours, and does not return. Call it before any input is read.
/// The program must answer --version.
void preferDriversLibraries();

} // namespace kernelscope
