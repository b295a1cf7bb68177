#include "base/system.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>

namespace kernelscope {
namespace {

volatile std::sig_atomic_t interrupted = 0;

std::uint64_t systemValue(int name) {
    return static_cast<std::uint64_t>(std::max(sysconf(name), 0L));
}

bool waitForEvent(Descriptor descriptor, short event, std::chrono::milliseconds limit) {
    pollfd watched{descriptor, event, 0};
    return poll(&watched, 1, static_cast<int>(limit.count())) > 0;
}

} // namespace

std::uint64_t physicalMemoryBytes() {
    return systemValue(_SC_PHYS_PAGES) * systemValue(_SC_PAGESIZE);
}

std::uint64_t lastCacheBytes() {
    return std::max(systemValue(_SC_LEVEL3_CACHE_SIZE), systemValue(_SC_LEVEL2_CACHE_SIZE));
}

std::string makeTemporaryFolder() {
    std::string path =
        std::filesystem::absolute(std::filesystem::temp_directory_path() / "kernelscope-XXXXXX");
    if (mkdtemp(path.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category());
    }
    return path;
}

void occupyStandardStreams() {
    for (const Descriptor stream : {standardInput, standardOutput, standardError}) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDWR); // takes the lowest free descriptor, which is this one
        }
    }
}

std::string signalName(int signal) {
    const char* name = sigdescr_np(signal);
    return name != nullptr ? name : "signal " + std::to_string(signal);
}

void catchInterrupts(bool catches) {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, catches ? +[](int) { interrupted = 1; } : SIG_DFL);
    }
}

bool wasInterrupted() {
    return interrupted != 0;
}

void tieToParent(bool mayTidyUp) {
    prctl(PR_SET_PDEATHSIG, mayTidyUp ? SIGTERM : SIGKILL);
    // Blocked as well as ignored, because drivers install handlers of their own.
    std::signal(SIGINT, SIG_IGN);
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, nullptr);
}

void forbidCoreDumps() {
    const rlimit none{0, 0};
    setrlimit(RLIMIT_CORE, &none);
}

bool isTerminal(Descriptor descriptor) {
    return isatty(descriptor) != 0;
}

Descriptor takeStandardOutput() {
    const Descriptor taken = fcntl(standardOutput, F_DUPFD_CLOEXEC, 0);
    dup2(standardError, standardOutput);
    return taken;
}

Descriptor captureStandardOutput() {
    std::array<Descriptor, 2> ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) == 0) {
        dup2(ends[1], standardOutput);
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
    }
    return ends[0];
}

bool writeAll(Descriptor descriptor, std::span<const char> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes = bytes.subspan(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    return true;
}

std::size_t readSome(Descriptor descriptor, std::span<char> buffer) {
    while (true) {
        if (const ssize_t count = read(descriptor, buffer.data(), buffer.size());
            count >= 0 || errno != EINTR) {
            return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        }
    }
}

bool waitForBytes(Descriptor descriptor, std::chrono::milliseconds limit) {
    return waitForEvent(descriptor, POLLIN, limit);
}

bool waitForHangUp(Descriptor descriptor, std::chrono::milliseconds limit) {
    return waitForEvent(descriptor, POLLRDHUP, limit);
}

} // namespace kernelscope
