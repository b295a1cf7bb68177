#include "base/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/auxv.h>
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

/// Signal handlers set this to 1.
volatile std::sig_atomic_t interrupted = 0;

/// The value of sysconf(), or 0 if the system does not report it.
std::uint64_t systemValue(int name) {
    return static_cast<std::uint64_t>(std::max(sysconf(name), 0L));
}

/// Waits for at most `limit`, and returns whether `event`, one of poll()'s flags, has happened.
bool waitForEvent(Descriptor descriptor, short event, std::chrono::milliseconds limit) {
    pollfd watched{descriptor, event, 0};
    return poll(&watched, 1, static_cast<int>(limit.count())) > 0;
}

/// The list that exec takes, with a null at its end.
std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    for (std::string& text : texts) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

/// This process's environment as "NAME=VALUE" entries, with `variables` added or replaced.
std::vector<std::string> environmentWith(const std::map<std::string, std::string>& variables) {
    std::vector<std::string> environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        if (!variables.contains(text.substr(0, text.find('=')))) {
            environment.push_back(text);
        }
    }
    for (const auto& [name, value] : variables) {
        environment.emplace_back(name).append("=").append(value);
    }
    return environment;
}

/// Starts the program with `mask` as its signal mask. Returns an errno, or 0.
int spawn(ProgramStart start, const sigset_t& mask, pid_t& child) {
    std::vector<std::string> environment = environmentWith(start.variables);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    if (!start.outputFile.empty()) {
        posix_spawn_file_actions_addopen(&files, standardInput, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&files, standardOutput, start.outputFile.c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, /*mode=*/0600);
        posix_spawn_file_actions_addopen(&files, standardError, "/dev/null", O_WRONLY, 0);
    }
    const auto tryToSpawn = [&] {
        return posix_spawnp(&child, start.words.at(0).c_str(), &files, &attributes,
                            pointersTo(start.words).data(), pointersTo(environment).data());
    };
    int error = tryToSpawn();
    if (error == ENOEXEC) { // As a shell does, run a file without a #! line as a script.
        start.words.insert(start.words.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
        error = tryToSpawn();
    }
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/// Reaps the children that have ended, and returns whether any still runs. A program's child processes often
/// end just after the program, so this gives them some time.
bool hasChildrenLeft() {
    constexpr int longestWaitMs = 200;
    int waitedMs = 0;
    while (waitedMs < longestWaitMs) {
        const pid_t ended = waitpid(-1, nullptr, WNOHANG);
        if (ended < 0) {
            return false; // There are no children.
        }
        if (ended == 0) { // There are children, and none has ended.
            usleep(1000);
            ++waitedMs;
        }
    }
    return true;
}

/// The process id of the program that runToItsEnd() is waiting for, or 0.
volatile std::sig_atomic_t runningProgram = 0;

/// The handler of the stop signals while runToItsEnd() waits.
void passSignalOn(int signal, siginfo_t* sender, void* /*context*/) {
    interrupted = 1;
    // SI_KERNEL means that the terminal sent the signal, as for Ctrl-C. The program has then received it too,
    // and must not get it twice.
    if (sender->si_code != SI_KERNEL && runningProgram > 0) {
        kill(runningProgram, signal);
    }
}

/// Returns the child's wait status. With `reapsOrphans`, it also reaps any other child that ends meanwhile.
int waitForChild(pid_t child, bool reapsOrphans) {
    // For waitpid(), -1 means any child.
    const pid_t awaited = reapsOrphans ? -1 : child;
    int status = 0;
    while (true) {
        const pid_t ended = waitpid(awaited, &status, 0);
        if (ended == child || (ended < 0 && errno != EINTR)) {
            return status;
        }
    }
}

void setInterrupted(int /*signal*/) {
    interrupted = 1;
}

int signalToEndWith(bool mayTidyUp) {
    return mayTidyUp ? SIGTERM : SIGKILL;
}

} // namespace

ProgramEnd runToItsEnd(const ProgramStart& start) {
    // The steps are: block the signals that ask a process to stop, start the program, install a handler that
    // passes those signals on, unblock them, wait, and restore the old handlers. Blocking them first means
    // that none is lost before there is a program to pass it to.
    constexpr std::array signals{SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    sigset_t held;
    sigset_t usualMask;
    sigemptyset(&held);
    for (const int signal : signals) {
        sigaddset(&held, signal);
    }
    pthread_sigmask(SIG_BLOCK, &held, &usualMask);
    // While SIGCHLD is ignored, the system discards the program's exit status.
    struct sigaction onChildEnd{};
    if (sigaction(SIGCHLD, nullptr, &onChildEnd) == 0 && onChildEnd.sa_handler == SIG_IGN) {
        std::ignore = std::signal(SIGCHLD, SIG_DFL);
    }
    // A subreaper becomes the parent of the program's orphans, so hasChildrenLeft() can see them.
    prctl(PR_SET_CHILD_SUBREAPER, start.watchesOrphans ? 1 : 0);
    pid_t child = 0;
    const int error = spawn(start, usualMask, child);
    if (error == 0) {
        runningProgram = child;
    }
    interrupted = 0;
    // Pass the stop signals on while the program runs, and restore their handlers afterwards.
    struct sigaction passing{};
    passing.sa_sigaction = passSignalOn;
    passing.sa_flags = SA_SIGINFO | SA_RESTART;
    std::map<int, struct sigaction> usualActions;
    for (const int signal : signals) {
        sigaction(signal, &passing, &usualActions[signal]);
    }
    pthread_sigmask(SIG_SETMASK, &usualMask, nullptr);

    int status = 0;
    if (error == 0) {
        status = waitForChild(child, start.watchesOrphans);
    }
    runningProgram = 0;
    for (const auto& [signal, action] : usualActions) {
        sigaction(signal, &action, nullptr);
    }
    if (error != 0) {
        throw std::system_error(error, std::generic_category());
    }
    ProgramEnd end{.wasInterrupted = interrupted != 0};
    interrupted = 0; // The signal was meant for the program, so this process may go on with its work.
    if (WIFEXITED(status)) {
        end.exitCode = WEXITSTATUS(status);
    }
    if (WIFSIGNALED(status)) {
        end.signal = WTERMSIG(status);
    }
    end.hasLeftChildren = start.watchesOrphans && hasChildrenLeft();
    return end;
}

void endAs(const ProgramEnd& end) {
    std::ignore = std::fflush(nullptr);
    if (end.signal != 0) {
        forbidCoreDumps();
        std::ignore = std::signal(end.signal, SIG_DFL);
        std::ignore = std::raise(end.signal);
        std::_Exit(128 + end.signal); // as a shell reports a signal
    }
    std::_Exit(end.exitCode);
}

void preferHugePages(std::span<std::byte> bytes) {
    constexpr std::size_t hugePageBytes = std::size_t{2} << 20U;
    void* start = bytes.data();
    std::size_t length = bytes.size();
    // Only whole, aligned huge pages can be advised, so both ends of the array are left out.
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
    if (const char* name = sigdescr_np(signal)) {
        return name;
    }
    return "signal " + std::to_string(signal);
}

void catchInterrupts(bool catches) {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, catches ? setInterrupted : SIG_DFL);
    }
}

bool wasInterrupted() {
    return interrupted != 0;
}

void tieToParent(bool mayTidyUp) {
    prctl(PR_SET_PDEATHSIG, signalToEndWith(mayTidyUp));
    // SIGINT is blocked as well as ignored, because drivers install handlers of their own.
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
        kill(-static_cast<pid_t>(leader), signalToEndWith(mayTidyUp));
    }
}

void* loadFunction(const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_LAZY);
    if (handle == nullptr) {
        return nullptr;
    }
    return dlsym(handle, name);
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

std::vector<std::string> loadedLibraries() {
    std::vector<std::string> paths;
    const auto addPath = [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
    };
    dl_iterate_phdr(addPath, &paths);
    return paths;
}

std::string dynamicLinkerPath() {
    Dl_info linker{};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the system gives the address as a number
    if (dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &linker) == 0) {
        return {};
    }
    return linker.dli_fname;
}

void restartOwnProgram() {
    std::string program = ownProgramPath();
    const std::array<char*, 2> words{program.data(), nullptr};
    execv(program.c_str(), words.data());
}

void setDefaultVariable(const char* name, const char* value) {
    setenv(name, value, /*replace=*/0);
}

bool isInPidNamespace() {
    // Linux gives the machine's own namespace this fixed number.
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/ns/pid", ignored) != "pid:[4026531836]";
}

Descriptor takeStandardOutput() {
    const Descriptor taken = fcntl(standardOutput, F_DUPFD_CLOEXEC, 0);
    dup2(standardError, standardOutput);
    return taken;
}

Descriptor captureStandardOutput() {
    std::array<Descriptor, 2> ends{-1, -1}; // the pipe's read end and its write end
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
        const ssize_t count = read(descriptor, buffer.data(), buffer.size());
        if (count >= 0) {
            return static_cast<std::size_t>(count);
        }
        if (errno != EINTR) {
            return 0;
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
