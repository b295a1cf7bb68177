#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>

// Every call to the operating system that Qt and C++ do not cover. A port replaces system.cpp.

namespace kernelscope {

std::uint64_t physicalMemoryBytes();

/// The size of the CPU's last cache, or 0 if the system does not tell.
std::uint64_t lastCacheBytes();

/// "Segmentation fault", in any locale.
std::string signalName(int signal);

/// While it catches them, Ctrl-C and a request to terminate only set wasInterrupted().
void catchInterrupts(bool catches);
bool wasInterrupted();

/// For a new process, before its program starts: it ends with its parent, and leaves Ctrl-C to it.
void tieToParent(bool mayTidyUp);

/// A crashing kernel is an expected result, and its core would hold gigabytes of buffers.
void forbidCoreDumps();

using Descriptor = int;
inline constexpr Descriptor standardInput = 0;
inline constexpr Descriptor standardOutput = 1;
inline constexpr Descriptor standardError = 2;

bool isTerminal(Descriptor descriptor);

/// The real standard output. What the process prints from now on goes to standard error.
Descriptor takeStandardOutput();

/// A pipe that gets what the process prints from now on. Reading it never waits.
Descriptor captureStandardOutput();

/// False if the other end is gone.
bool writeAll(Descriptor descriptor, std::span<const char> bytes);

/// The count of bytes read, which is 0 at the end.
std::size_t readSome(Descriptor descriptor, std::span<char> buffer);

// Each waits at most `limit`, and tells whether it happened.
bool waitForBytes(Descriptor descriptor, std::chrono::milliseconds limit);
bool waitForHangUp(Descriptor descriptor, std::chrono::milliseconds limit);

} // namespace kernelscope
