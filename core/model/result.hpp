#pragma once

#include "model/job.hpp"
#include "model/profile.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

/// A row's role in a tuning search. `Kept` is the exception: it marks an ordinary row in which `auto` used
/// the saved winner of an earlier search. A `Dropped` candidate was so slow that its sampling stopped early.
/// `Finalist`, `Tied` and `Winner` are rows of the confirmation, which times the best candidates again.
enum class TuningRole : std::uint8_t { Candidate, Dropped, Finalist, Tied, Winner, Kept };

template <>
struct EnumNames<TuningRole> {
    static constexpr std::array names{"candidate", "dropped", "finalist", "tied", "winner", "kept"};
};

/// Which clock timed the samples.
enum class Clock : std::uint8_t { Device, Host };

template <>
struct EnumNames<Clock> {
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

/// Whether a row's confidence interval comes from the spread between its samples or between its rounds.
enum class IntervalKind : std::uint8_t { Samples, Rounds };

template <>
struct EnumNames<IntervalKind> {
    static constexpr std::array names{"samples", "rounds"};
};

/// The ratios of a row for which the machine was too unsteady.
struct UnsteadyRatios {
    bool percentOfCopy = false;
    bool hostSpeedup = false;
    bool gain = false;

    bool operator==(const UnsteadyRatios&) const = default;
};

/// Stands before an unsteady ratio wherever people read it, as in "~97%".
inline constexpr auto unsteadyMark = "~";

/// One row of results. It does not refer to its Job, so a row loaded from a file works like a fresh one. Most
/// members are columns, which formats/result_columns.cpp describes.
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
    bool isFromJobFile = false; ///< If set, `caseName` is the file's name and `variant` the kernel's.
    std::string variant;
    ElementType type = ElementType::F32;
    std::uint64_t size = 0;
    std::string input;
    Count seed;
    ParameterList parameters;
    ParameterList sizes; ///< A job file's named sizes.
    /// A hash of the user's files and settings that decide the result, if there are any.
    std::string identity;
    std::string source; ///< Empty for a built-in kernel.

    Count gridX, gridY, gridZ;
    std::optional<Extent> askedGrid; ///< Set only if the grid was rounded to whole work-groups.
    Count groupX, groupY, groupZ;
    Count wave;
    Count items;
    AutomaticChoices automatic;

    CacheState cache = CacheState::Cold;
    bool copyBack = false;
    std::optional<Clock> clock;
    Count sampleCount;
    Count rounds;
    std::optional<IntervalKind> intervalKind;

    Real medianUs, ciLowUs, ciHighUs, minUs, maxUs;
    Count bytes, flops;
    Real gbPerS, gelemPerS, gflopPerS, percentOfCopy;
    Real hostSpeedup; ///< The host baseline's time divided by this row's, if the run has both.
    Real gain;        ///< The speed-up over the variant `gainOver`, which is one step down the ladder.
    std::string gainOver;
    UnsteadyRatios unsteady;
    Real uploadUs, downloadUs, referenceUs, buildUs;

    Count launches, computeUnits, deviceWave;
    Real emptyLaunchUs;

    // The GPU's state around the samples, if its driver tells.
    Count clockMhz, otherProcesses;
    Real powerW, energyMj;
    std::string throttling; ///< What slowed the GPU's clock. Empty if nothing did.

    Status status = Status::RuntimeError;
    std::string message;
    std::string comment;
    std::string runName; ///< Tells the rows of one run from those of the others in a file.
    std::optional<TuningRole> tuning;
    /// Cells of a loaded file that hold unrecognised values, by column name. They are saved back unchanged.
    ParameterList unknownWords;

    // Details that are not columns. Each is null if it is not known.
    std::shared_ptr<const Timing> timing;
    std::shared_ptr<const Build> build;
    std::shared_ptr<const RunRecord> run;
    std::shared_ptr<const MismatchMap> mismatch;
    std::shared_ptr<const LineCosts> costs;         ///< It is not saved.
    std::shared_ptr<const PairedTimes> pairedTimes; ///< The outcome of a paired run. It is not saved.
    /// The cause of a failure, if it is a Diagnostic that names a line. A compiler's error never sets this,
    /// since its log is plain text in `message`. It is not saved.
    std::shared_ptr<const Diagnostic> causeInFile;

    /// The row of a job that has not run yet.
    static Result of(const Job& job, const DeviceInfo& device);

    /// Records the settings that the job is launched with. If the user gave a grid that differs from the
    /// launched one, `askedGrid` gets the user's grid.
    void setLaunch(const Dispatch& dispatch, std::uint64_t itemsPerStep);

    /// Adds a warning or a remark to the message. An empty one changes nothing.
    void addNote(const std::string& note);
    /// Fills in the times and the throughput, as those of a single round. `size` and `flops` must already be
    /// set.
    void setTiming(Timing measured, Count bytesMoved);
    /// Sets the median, its interval, and the rates that follow from them.
    void setMedian(const Estimate& microseconds, IntervalKind kind);
    /// Sets `percentOfCopy`, or clears it if the row's throughput or the copy rate is not known.
    void setCopyRate(Real gbPerSOfCopy);

    /// Sets the status, and puts the cause before any warnings. Clears the sampled times, all rates and
    /// ratios that follow from them, and the costs by line.
    void fail(Status failure, const std::string& cause);
    void fail(Status failure, const Diagnostic& cause);

    /// "scan single-pass i32 2^20".
    [[nodiscard]] std::string label() const;

    /// A job file's named sizes other than the main one, `n`, which is `size`.
    [[nodiscard]] ParameterList otherSizes() const;
    /// otherSizes() and then the parameters: all that tells rows of one case, type and size apart.
    [[nodiscard]] ParameterList settings() const;
    [[nodiscard]] std::optional<Extent> grid() const;
    [[nodiscard]] std::optional<Extent> group() const;

    /// Whether a tuning search measured this row.
    [[nodiscard]] bool isOfSearch() const { return tuning && tuning != TuningRole::Kept; }
    /// True for a tuning row other than the winner. Plots of other results omit these rows to avoid clutter.
    [[nodiscard]] bool isNonWinningSearchRow() const { return isOfSearch() && tuning != TuningRole::Winner; }
    /// The launch settings that the user gave, before any rounding.
    [[nodiscard]] DispatchSettings givenDispatch() const;
    /// "grid 8192, group 256, wave 32, items 4", as launched.
    [[nodiscard]] std::string dispatchText() const;
    /// The copy rate that `percentOfCopy` refers to, in GB/s.
    [[nodiscard]] Real copyRate() const;

    bool operator==(const Result&) const = default;
};

} // namespace kernelscope
