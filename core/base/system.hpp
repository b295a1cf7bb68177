#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

// All operating system calls that Qt and standard C++ do not cover. To port them, replace system.cpp.

namespace kernelscope {

std::uint64_t physicalMemoryBytes();

/// Asks the system to back a large, new array with huge pages, which makes its first use quicker. The system
/// may ignore this.
void preferHugePages(std::span<std::byte> bytes);

/// The size of the CPU's last-level cache, or 0 if the system does not report it.
std::uint64_t lastCacheBytes();

/// Makes a new folder that only this user can enter, and returns its path. Throws std::system_error.
std::string makeTemporaryFolder();

/// Opens /dev/null for each standard stream that is closed. Otherwise the next file to be opened would get
/// the stream's descriptor.
void occupyStandardStreams();

/// Describes a signal in English, whatever the locale: "Segmentation fault".
std::string signalName(int signal);

/// While `catches` is true, SIGINT (Ctrl-C) and SIGTERM only set wasInterrupted() and do not end the process.
void catchInterrupts(bool catches);
/// Whether SIGINT or SIGTERM has arrived while catchInterrupts() was on. runToItsEnd() clears this.
bool wasInterrupted();

/// Call this in a child process before exec. The child then ignores Ctrl-C, and is signalled when its parent
/// dies: with SIGTERM if `mayTidyUp`, otherwise with SIGKILL.
void tieToParent(bool mayTidyUp);

/// Call this in a child process before exec. signalGroup() then reaches the child and all that it starts.
void startProcessGroup();
/// Ends the process group whose first process is `leader`: with SIGTERM if `mayTidyUp`, otherwise with
/// SIGKILL.
void signalGroup(std::int64_t leader, bool mayTidyUp);

/// Turns core dumps off for this process and its children. Kernel crashes are expected, and each core dump
/// would hold gigabytes of buffers.
void forbidCoreDumps();

/// Finds a function in a shared library, which then stays loaded. Null if either is missing.
void* loadFunction(const char* library, const char* name);

/// The paths of the shared libraries that this process has loaded.
std::vector<std::string> loadedLibraries();
/// The path of the dynamic linker that has started this process.
std::string dynamicLinkerPath();
/// Replaces this process with a new start of its program, without arguments. Returns only if that fails.
void restartOwnProgram();

/// Sets an environment variable, unless it is set already.
void setDefaultVariable(const char* name, const char* value);

/// Whether this process sees only some of the machine's processes, as in a container.
bool isInPidNamespace();

/// Another program, to be run as a shell would.
struct ProgramStart {
    std::vector<std::string> words;               ///< The program, and then its arguments.
    std::map<std::string, std::string> variables; ///< Added to this process's environment.
    /// If given, this file gets the program's standard output, and its other two streams go to /dev/null.
    std::string outputFile;
    /// Whether to find out if the program leaves processes running. The calling process must have no other
    /// children, since runToItsEnd() then reaps all of its children.
    bool watchesOrphans = false;
};

/// How a program that runToItsEnd() started has ended.
struct ProgramEnd {
    int exitCode = 0;
    int signal = 0;               ///< The signal that ended the program, or 0.
    bool wasInterrupted = false;  ///< Whether this process was asked to stop while the program ran.
    bool hasLeftChildren = false; ///< Known only with `watchesOrphans`.
};

/// Starts the program and waits for it to end. Meanwhile, the signals that ask this process to stop go to the
/// program instead. Throws std::system_error if the program cannot be started.
ProgramEnd runToItsEnd(const ProgramStart& start);

/// Ends this process by the same signal or exit code as the program. No destructors run.
[[noreturn]] void endAs(const ProgramEnd& end);

using Descriptor = int;
inline constexpr Descriptor standardInput = 0;
inline constexpr Descriptor standardOutput = 1;
inline constexpr Descriptor standardError = 2;

bool isTerminal(Descriptor descriptor);

/// Opens an empty file that has no name and lives in memory. Returns -1 on failure.
Descriptor makeMemoryFile();
/// A path by which the user's other processes can open the same file.
std::string pathForOtherProcesses(Descriptor descriptor);
/// The running program's file, for a process that has no QCoreApplication.
std::string ownProgramPath();

/// Redirects standard output to standard error, and returns a descriptor for the original standard output.
Descriptor takeStandardOutput();

/// Redirects standard output to a pipe, and returns the pipe's non-blocking read end, or -1 on failure.
Descriptor captureStandardOutput();

/// Returns false if a write fails, as when the other end is closed.
bool writeAll(Descriptor descriptor, std::span<const char> bytes);

/// Returns the number of bytes read, or 0 at end of file or on an error.
std::size_t readSome(Descriptor descriptor, std::span<char> buffer);

// Each waits for at most `limit`, and returns whether the event happened.
bool waitForBytes(Descriptor descriptor, std::chrono::milliseconds limit);
bool waitForHangUp(Descriptor descriptor, std::chrono::milliseconds limit);

} // namespace kernelscope
