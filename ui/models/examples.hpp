#pragma once

#include <QString>

#include <span>

namespace kernelscope {

/// A job file that comes with KernelScope.
struct Example {
    const char* file;
    const char* title;
};

std::span<const Example> allExamples();

/// It is no job, but lies among them. resources/recordings/edges.cpp is its program.
inline constexpr Example exampleRecording{"edges.ksr", "Edges in a video, on an H100"};

/// Copies the examples to the user's data folder, where they can be edited, and returns this one's path
/// there. Files that are already there stay as they are. Throws InputError.
QString installedPathOf(const Example& example);

} // namespace kernelscope
