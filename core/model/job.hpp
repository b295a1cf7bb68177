#pragma once

#include "model/built_in_workload.hpp"
#include "model/device_info.hpp"
#include "model/line_costs.hpp"
#include "model/user_workload.hpp"

#include <variant>

namespace kernelscope {

/// Cold means that the device's cache is evicted before each sample.
enum class CacheState : std::uint8_t { Cold, Warm };

template <>
struct EnumNames<CacheState> {
    static constexpr auto what = "cache state";
    static constexpr std::array names{"cold", "warm"};
};

/// How a job is timed.
struct Method {
    CacheState cache = CacheState::Cold;
    // When sampling ends. `samples` comes first if both are set. With neither, it ends once the samples are
    // steady or a time budget is spent.
    std::optional<std::uint64_t> samples;
    std::optional<double> durationSeconds;
    bool copyBack = false; ///< Whether a sample includes reading the result back.
    double timeoutSeconds = 30;
    /// Sampling stops early if the job is slower than this. The tuner sets it to skip hopeless candidates.
    std::optional<double> hopelessAboveUs;
    /// A user's inputs and answers stay on the device for the next job, and no transfer is timed.
    bool leavesDataOnDevice = false;
    // Whether the device's copy rate, and the GPU's clock and power, are read around the samples. A search
    // skips both, to save time.
    bool readsCopyRate = false;
    bool readsGpuState = false;
    std::uint64_t rounds = 1; ///< How often a run measures the job, each time in a new worker.
    /// Leaves out the validated runs that follow the timing, because an earlier job of the same search has
    /// passed them.
    bool skipsRunsAfterTiming = false;
};

using Workload = std::variant<BuiltInWorkload, UserWorkload>;

/// What a worker is to do with a job.
enum class Purpose : std::uint8_t {
    Measure,   ///< Validate it and time it.
    Trace,     ///< Record each pass and barrier of a tiny i32 job, and time nothing.
    Check,     ///< Launch it once, untimed and without guards, so that a simulator can check it.
    Simulate,  ///< Launch it as for Check, so that the simulator's plugin can count what each line costs.
    Count,     ///< Measure it, and then read the hardware's counters in one more validated run.
    PairedRun, ///< Time it alternately with its baseline. Earlier jobs have validated both.
};

template <>
struct EnumNames<Purpose> {
    static constexpr std::array names{"measure", "trace", "check", "simulate", "count", "paired run"};
};

/// A job for the simulator needs no reference, and has no guards. Guards are the margins around a buffer that
/// catch stray writes.
constexpr bool isForSimulator(Purpose purpose) {
    return purpose == Purpose::Check || purpose == Purpose::Simulate;
}

/// Whether the job is validated and then timed by itself. A paired run takes times too, but is not included.
constexpr bool isTimed(Purpose purpose) {
    return purpose == Purpose::Measure || purpose == Purpose::Count;
}

/// A paired run ends once it has taken `seconds`, or has reached `precision`.
struct PairedRunLength {
    double seconds = 0.1;
    double precision = 0.005; ///< How far the ratio's interval may reach, as a share of the ratio.
};

/// What a job is compared with in a paired run. A built-in baseline must solve the job's own problem, and
/// uses the same input.
struct Baseline {
    Workload workload;
    bool isOnHost = false; ///< Whether this is the host baseline, which does not run on the device.
    /// Whether the baseline is built and gets its buffers before the job does. The two then swap the places
    /// in memory that the driver gives them.
    bool goesFirst = false;
    PairedRunLength length;
};

/// All that is needed to repeat one measurement on a device.
struct Job {
    Workload workload;
    Purpose purpose = Purpose::Measure;
    Method method;
    std::string comment;
    bool returnsOutput = false;          ///< Whether the worker sends an output back.
    std::uint64_t returnedOutput = 0;    ///< Which of the outputs that is.
    std::shared_ptr<const Job> unshrunk; ///< For a check at a lowered size: the job as the user gave it.
    LineOptions lineOptions;             ///< The settings for counting what each source line costs.
    std::optional<Baseline> baseline;    ///< Only for a paired run.

    [[nodiscard]] bool isBuiltIn() const { return std::holds_alternative<BuiltInWorkload>(workload); }

    // Each throws if the workload is of the other kind.
    [[nodiscard]] BuiltInWorkload& builtIn() { return std::get<BuiltInWorkload>(workload); }
    [[nodiscard]] const BuiltInWorkload& builtIn() const { return std::get<BuiltInWorkload>(workload); }
    [[nodiscard]] UserWorkload& user() { return std::get<UserWorkload>(workload); }
    [[nodiscard]] const UserWorkload& user() const { return std::get<UserWorkload>(workload); }

    /// The OpenCL C that the user wrote. Null for a built-in kernel that is unchanged.
    [[nodiscard]] const CustomSource* customSource() const {
        if (isBuiltIn()) {
            return builtIn().source.get();
        }
        return &user().program->source;
    }
};

/// The jobs of a run that go to one device.
struct Batch {
    DeviceInfo device;
    std::vector<Job> jobs;
};

} // namespace kernelscope
