#pragma once

#include "model/dispatch.hpp"
#include "recording/file_format.hpp"

#include <deque>
#include <map>
#include <set>
#include <vector>

namespace kernelscope {

/// Nanoseconds since the program was started.
struct TimeSpan {
    std::int64_t start = 0;
    std::int64_t end = 0;

    [[nodiscard]] std::int64_t length() const { return end - start; }
    [[nodiscard]] double microseconds() const { return static_cast<double>(length()) / 1e3; }
    [[nodiscard]] bool overlaps(const TimeSpan& other) const {
        return start <= other.end && other.start <= end;
    }
    bool operator==(const TimeSpan&) const = default;
};

/// One call that a program made, and the device's work for it. A recording holds millions, so this must stay
/// small.
struct Activity {
    TimeSpan call; ///< When the program's thread was inside the OpenCL function.
    /// When the device worked on the command, on the host's clock. Valid only if `isTimed`.
    TimeSpan work;
    /// Usually bytes. For a failure it is the negated error code. For a build it is a hash of the program,
    /// its options and its devices.
    std::uint64_t amount = 0;
    std::uint32_t thread = 0;
    std::uint32_t queue = 0; ///< Valid only for a command.
    /// For a launch, an index into Recording::shapes, and for a failure, one into Recording::functions. For
    /// an upload or a download, a hash of its buffer and its address on the host.
    std::uint32_t subject = 0;
    std::uint32_t content = 0; ///< The hash of a transfer's data, or 0.
    ksr::Kind kind = ksr::Kind::None;
    bool isTimed = false;
    /// The recorder has timed only a sample of such launches, and `work` has the length of one of those.
    bool isEstimated = false;
    /// The program has asked for this launch's event, perhaps because it is special. It stands in for no
    /// other.
    bool isOutsideSample = false;
    /// Whether the call waited for its command to finish.
    bool blocks = false;
    /// For an upload or a download: whether the host's side is pinned memory that the program has mapped.
    bool isPinned = false;

    /// Whether the call has put work into a queue: a launch, upload, download, copy, fill, map or unmap.
    [[nodiscard]] bool isCommand() const { return kind >= ksr::Kind::Launch && kind <= ksr::Kind::Unmap; }
    /// An upload, a download or a copy.
    [[nodiscard]] bool isTransfer() const { return kind >= ksr::Kind::Upload && kind <= ksr::Kind::Copy; }
    /// The device's time for a command, and the host's for any other call.
    [[nodiscard]] TimeSpan span() const {
        if (isTimed) {
            return work;
        }
        if (isCommand()) {
            return {call.start, call.start}; // its time on the device is unknown
        }
        return call;
    }
};

/// What an application did with OpenCL. Its parts refer to each other by index.
struct Recording {
    struct Process {
        std::uint64_t pid = 0;
        std::string name;
    };
    struct Thread {
        std::uint32_t process = 0;
        std::uint64_t tid = 0;
    };
    struct Queue {
        std::uint32_t process = 0;
        std::string device;
        std::uint64_t computeUnits = 0;
        bool hasOwnMemory = false;
        std::uint64_t devicePosition = 0; ///< In its platform. It tells devices of one name apart.
    };
    struct Kernel {
        std::string name;
        /// How many work-items the device runs in step.
        std::uint64_t wave = 0;
        /// 0 if the source is unknown, as for a binary that the process has not built itself.
        std::uint32_t sourceHash = 0;
        std::uint32_t optionsHash = 0;
        std::uint32_t binaryHash = 0; ///< Only if the source is unknown.
        /// The queue of its first launch. All its launches are on that queue's device.
        std::optional<std::uint32_t> queue;
    };
    /// A kernel with one grid and group. All launches that agree in these refer to the same Shape.
    struct Shape {
        std::uint32_t kernel = 0;
        Extent grid;
        std::optional<Extent> group; ///< Empty if the program left it to the driver.

        /// "grid 1280x720, group 16x16", or "grid 1024, the driver's group".
        [[nodiscard]] std::string describe() const;
    };

    /// What became of an order, which tells the recorder to capture a launch, or to override some launches.
    struct OrderOutcome {
        std::uint32_t launches = 0; ///< That have matched the capture, or that the override has changed.
        std::vector<std::string> reasons;   ///< Why launches of the override's kernel ran unchanged.
        bool hasMatched = false;            ///< Some launch was one that the order is for.
        bool gaveOtherResults = false;      ///< A check of the override has found a difference.
        bool mayHaveChangedResults = false; ///< It came after launches that were changed without a check.
        std::uint64_t checks = 0;           ///< How often the override was compared with the original.
        double checksUs = 0;
    };

    /// The words of the program's command line. Elsewhere in this file, a command is work in an OpenCL queue.
    std::vector<std::string> command;
    std::string folder;
    std::int64_t wallNs = 0;
    // How the program has ended. Both are 0 if that is not known.
    int exitCode = 0;
    int signal = 0;
    std::vector<Process> processes;
    std::vector<Thread> threads;
    std::vector<Queue> queues;
    std::vector<Kernel> kernels;
    std::vector<Shape> shapes;
    std::vector<std::string> functions; ///< The names of the OpenCL functions that have failed.
    /// Those of one thread are in the order of its calls. A command that failed on the device also gets a
    /// Failure, which comes later in the list.
    std::deque<Activity> activities;

    /// Each entry says why something is missing. Empty if the recording is complete.
    std::vector<std::string> gaps;
    /// The functions of extensions that have queued work. That work is not among the activities.
    std::set<std::string> extensionCalls;
    std::vector<OrderOutcome> orders = std::vector<OrderOutcome>(ksr::maxOrders);

    [[nodiscard]] const Kernel& kernelOf(const Activity& launch) const {
        return kernels[shapes[launch.subject].kernel];
    }
    /// The kernel's name, or a word such as "upload".
    [[nodiscard]] std::string titleOf(const Activity& activity) const;
    /// The dispatch, the size or the error. Empty if there is nothing to add to the title.
    [[nodiscard]] std::string detailOf(const Activity& activity) const;
    /// How often each call has failed in each way, by a phrase such as "clFinish gave CL_OUT_OF_RESOURCES".
    [[nodiscard]] std::map<std::string, std::uint64_t> failureCounts() const;
    /// The command, quoted for a shell.
    [[nodiscard]] std::string commandLine() const;
};

/// "upload", "build" and so on.
std::string wordFor(ksr::Kind kind);

} // namespace kernelscope
