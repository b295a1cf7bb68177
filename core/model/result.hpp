#pragma once

#include "model/job.hpp"
#include "model/profile.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

enum class Status : std::uint8_t {
    Passed,
    Mismatch,
    Unchecked,
    Unsupported,
    BuildFailed,
    RuntimeError,
    TimedOut,
    Crashed,
    Cancelled
};

template <>
struct EnumNames<Status> {
    static constexpr auto what = "status";
    static constexpr std::array names{"passed",      "mismatch",     "unchecked",
                                      "unsupported", "build_failed", "runtime_error",
                                      "timed_out",   "crashed",      "cancelled"};
};

/// Only such a result may show a throughput.
constexpr bool isMeasured(Status status) {
    return status == Status::Passed || status == Status::Unchecked;
}

constexpr bool isFailure(Status status) {
    return !isMeasured(status) && status != Status::Unsupported && status != Status::Cancelled;
}

/// A row's part in a search. `Kept` is no part of one: it marks a row where `auto` ran a kept winner.
enum class TuningRole : std::uint8_t { Candidate, Dropped, Finalist, Tied, Winner, Kept };

template <>
struct EnumNames<TuningRole> {
    static constexpr auto what = "part in a search";
    static constexpr std::array names{"candidate", "dropped", "finalist", "tied", "winner", "kept"};
};

/// Whose clock timed the samples.
enum class Clock : std::uint8_t { Device, Host };

template <>
struct EnumNames<Clock> {
    static constexpr auto what = "clock";
    static constexpr std::array names{"device", "host"};
};

/// The choices that the user left to KernelScope.
struct AutomaticChoices {
    bool variant = false;
    bool grid = false;
    bool group = false;
    bool wave = false;
    bool items = false;

    bool operator==(const AutomaticChoices&) const = default;
};

/// One row of results. It is flat, so that a row read from a file is as good as a fresh one.
struct Result {
    using Count = std::optional<std::uint64_t>;
    using Real = std::optional<double>;

    std::string version;
    std::string timestamp;
    std::string host;
    std::string platform;
    std::string device;
    std::string driver;
    Count deviceIndex;

    std::string caseName;
    bool isFromJobFile = false; ///< The case is then the file's name, and the variant is the kernel.
    std::string variant;
    ElementType type = ElementType::F32;
    std::uint64_t size = 0;
    std::string input;
    Count seed;
    ParameterList parameters;
    std::string source; ///< Empty for a built-in kernel.

    Count gridX, gridY, gridZ;
    std::optional<Extent> askedGrid; ///< Only if it was rounded to whole groups.
    Count groupX, groupY, groupZ;
    Count wave;
    Count items;
    AutomaticChoices automatic;

    CacheState cache = CacheState::Cold;
    bool copyBack = false;
    std::optional<Clock> clock;
    Count sampleCount;

    Real medianUs, ciLowUs, ciHighUs, minUs, maxUs;
    Count bytes, flops;
    Real gbPerS, gelemPerS, gflopPerS, percentOfCopy;
    Real hostSpeedup; ///< The host baseline's time over this one, if the same run measured it.
    Real uploadUs, downloadUs, referenceUs, buildUs;

    Count launches, computeUnits, deviceWave;
    Real emptyLaunchUs;

    Status status = Status::RuntimeError;
    std::string message;
    std::string comment;
    std::optional<TuningRole> tuning;
    /// Cells of a loaded file whose words KernelScope does not know, by column. They are saved as they came.
    ParameterList unknownWords;

    // Null where they are not known.
    std::shared_ptr<const Timing> timing;
    std::shared_ptr<const Build> build;
    std::shared_ptr<const RunRecord> run;
    std::shared_ptr<const MismatchMap> mismatch;
    std::shared_ptr<const Diagnostic>
        causeInFile; ///< The cause of a failure, if it names a line. No file keeps it.

    /// The row of a job that has not run yet.
    static Result of(const Job& job, const DeviceInfo& device);

    void setLaunch(const Dispatch& dispatch, std::uint64_t itemsPerStep);

    /// Adds a warning or a remark to the message. An empty one changes nothing.
    void addNote(const std::string& note);
    /// Fills in the times and the throughput.
    void setTiming(Timing measured, Count bytesMoved);

    /// Puts the cause in front of any warnings, and takes every figure of speed away.
    void fail(Status failure, const std::string& cause);
    void fail(Status failure, const Diagnostic& cause);

    /// "scan single-pass i32 2^20".
    [[nodiscard]] std::string label() const;

    [[nodiscard]] std::optional<Extent> grid() const;
    [[nodiscard]] std::optional<Extent> group() const;

    [[nodiscard]] bool isOfSearch() const { return tuning && tuning != TuningRole::Kept; }
    /// Such rows belong to the picture of their sweep, and would crowd any other.
    [[nodiscard]] bool hasLostASearch() const { return isOfSearch() && tuning != TuningRole::Winner; }
    /// What the user fixed, as it was asked for.
    [[nodiscard]] DispatchRequest request() const;
    /// "grid 8192, group 256, wave 32, items 4", as launched.
    [[nodiscard]] std::string dispatchText() const;
    /// The copy rate that `percentOfCopy` refers to, in GB/s.
    [[nodiscard]] Real copyRate() const;

    bool operator==(const Result&) const = default;
};

} // namespace kernelscope
