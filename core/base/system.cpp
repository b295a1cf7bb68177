#include "base/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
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

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

/// Returns an errno, or 0.
int spawn(ProgramStart start, const sigset_t& mask, pid_t& child) {
    std::vector<std::string> environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string text = *entry; !start.variables.contains(text.substr(0, text.find('=')))) {
            environment.push_back(text);
        }
    }
    for (const auto& [name, value] : start.variables) {
        environment.push_back(name + '=' += value);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (!start.outputFile.empty()) {
        posix_spawn_file_actions_addopen(&files, standardInput, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&files, standardOutput, start.outputFile.c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600);
        posix_spawn_file_actions_addopen(&files, standardError, "/dev/null", O_WRONLY, 0);
    }
    const auto tryIt = [&] {
        return posix_spawnp(&child, start.words.at(0).c_str(), &files, &attributes,
                            pointersTo(start.words).data(), pointersTo(environment).data());
    };
    int error = tryIt();
    if (error == ENOEXEC) { // A shell takes such a file for a script.
        start.words.insert(start.words.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
        error = tryIt();
    }
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/// Helpers often end just after their program, so they get a moment.
bool hasChildrenLeft() {
    for (int waitedMs = 0; waitedMs < 200;) {
        const pid_t ended = waitpid(-1, nullptr, WNOHANG);
        if (ended < 0) {
            return false;
        }
        if (ended == 0) {
            usleep(1000);
            ++waitedMs;
        }
    }
    return true;
}

volatile std::sig_atomic_t runningProgram = 0;

void passSignalOn(int signal, siginfo_t* sender, void* /*context*/) {
    interrupted = 1;
    // The terminal sends its keys' signals to the program as well.
    if (sender->si_code != SI_KERNEL && runningProgram > 0) {
        kill(runningProgram, signal);
    }
}

} // namespace

ProgramEnd runToItsEnd(const ProgramStart& start) {
    // The signals wait until there is a program to take them.
    constexpr std::array signals{SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    sigset_t held;
    sigset_t usualMask;
    sigemptyset(&held);
    std::ranges::for_each(signals, [&](int signal) { sigaddset(&held, signal); });
    pthread_sigmask(SIG_BLOCK, &held, &usualMask);
    // With this signal ignored, the program's status would be lost.
    if (struct sigaction ending{};
        sigaction(SIGCHLD, nullptr, &ending) == 0 && ending.sa_handler == SIG_IGN) {
        std::ignore = std::signal(SIGCHLD, SIG_DFL);
    }
    prctl(PR_SET_CHILD_SUBREAPER, start.watchesOrphans ? 1 : 0);
    pid_t child = 0;
    const int error = spawn(start, usualMask, child);
    runningProgram = error == 0 ? child : 0;
    interrupted = 0;
    struct sigaction passing{};
    passing.sa_sigaction = passSignalOn;
    passing.sa_flags = SA_SIGINFO | SA_RESTART;
    std::map<int, struct sigaction> usual;
    for (const int signal : signals) {
        sigaction(signal, &passing, &usual[signal]);
    }
    pthread_sigmask(SIG_SETMASK, &usualMask, nullptr);

    int status = 0;
    for (pid_t ended = 0; error == 0 && ended != child && (ended >= 0 || errno == EINTR);) {
        ended = waitpid(start.watchesOrphans ? -1 : child, &status, 0);
    }
    runningProgram = 0;
    for (const auto& [signal, action] : usual) {
        sigaction(signal, &action, nullptr);
    }
    if (error != 0) {
        throw std::system_error(error, std::generic_category());
    }
    const bool wasAskedToStop = interrupted != 0;
    interrupted = 0; // The request was for the program, and what follows it may go on.
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 0, WIFSIGNALED(status) ? WTERMSIG(status) : 0,
            wasAskedToStop, start.watchesOrphans && hasChildrenLeft()};
}

void endAs(const ProgramEnd& end) {
    std::ignore = std::fflush(nullptr);
    if (end.signal != 0) {
        forbidCoreDumps();
        std::ignore = std::signal(end.signal, SIG_DFL);
        std::ignore = std::raise(end.signal);
    }
    std::_Exit(end.signal != 0 ? 128 + end.signal : end.exitCode);
}

void preferHugePages(std::span<std::byte> bytes) {
    constexpr std::size_t hugePageBytes = std::size_t{2} << 20U;
    void* start = bytes.data();
    std::size_t length = bytes.size();
    if (std::align(hugePageBytes, hugePageBytes, start, length) != nullptr) {
        madvise(start, length / hugePageBytes * hugePageBytes, MADV_HUGEPAGE);
    }
}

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

void startProcessGroup() {
    setsid();
}

void signalGroup(std::int64_t leader, bool mayTidyUp) {
    if (leader > 0) {
        kill(-static_cast<pid_t>(leader), mayTidyUp ? SIGTERM : SIGKILL);
    }
}

void* loadFunction(const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_LAZY);
    return handle != nullptr ? dlsym(handle, name) : nullptr;
}

void forbidCoreDumps() {
    const rlimit none{0, 0};
    setrlimit(RLIMIT_CORE, &none);
}

bool isTerminal(Descriptor descriptor) {
    return isatty(descriptor) != 0;
}

Descriptor makeMemoryFile() {
    return memfd_create("kernelscope", MFD_CLOEXEC);
}

std::string pathForOtherProcesses(Descriptor descriptor) {
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor);
}

std::string ownProgramPath() {
    return std::filesystem::read_symlink("/proc/self/exe");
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
