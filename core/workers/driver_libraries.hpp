#pragma once

namespace kernelscope {

/// While this environment variable is set, preferDriversLibraries() does nothing.
inline constexpr auto librariesChosenVariable = "KERNELSCOPE_LIBRARIES_CHOSEN";

/// A process can hold only one copy of a library. A driver that brings a newer oneTBB or C++ runtime
/// therefore fails to load beside ours. If a registered driver brings newer libraries, this starts the
/// program again with those in place of ours, and does not return. Call it before any input is read.
/// The program must answer --version.
void preferDriversLibraries();

} // namespace kernelscope
