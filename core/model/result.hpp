#pragma once

#include "model/job.hpp"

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
    std::string variant;
    ElementType type = ElementType::F32;
    std::uint64_t size = 0;
    std::string input;
    Count seed;
    std::string parameters;

    Count gridX, gridY, gridZ;
    Count groupX, groupY, groupZ;
    Count wave;
    Count items;
    std::string automatic; ///< Which of variant, grid, group, wave and items the user left open.

    CacheState cache = CacheState::Cold;
    bool copyBack = false;
    std::string clock;
    Count sampleCount;

    Real medianUs, ciLowUs, ciHighUs, minUs, maxUs;
    Count bytes;
    Real gbPerS, gelemPerS, percentOfCopy;
    Real hostSpeedup; ///< The host baseline's time over this one, if the same run measured it.
    Real uploadUs, downloadUs, referenceUs;

    Status status = Status::RuntimeError;
    std::string message;
    std::string comment;

    /// The row of a job that has not run yet.
    static Result of(const Job& job, const DeviceInfo& device);

    void setLaunch(const Dispatch& dispatch, std::uint64_t itemsPerStep);

    /// Fills in the times and the throughput.
    void setSamples(const std::vector<double>& samplesUs, std::uint64_t bytesMoved);

    /// Puts the cause in front of any warnings, and takes every figure of speed away.
    void fail(Status failure, const std::string& cause);

    /// "scan single-pass i32 2^20".
    [[nodiscard]] std::string label() const;

    [[nodiscard]] std::optional<Extent> grid() const;
    [[nodiscard]] std::optional<Extent> group() const;
    [[nodiscard]] bool isAutomatic(std::string_view choice) const;

    /// The copy rate that `percentOfCopy` refers to, in GB/s.
    [[nodiscard]] Real copyRate() const;

    bool operator==(const Result&) const = default;
};

} // namespace kernelscope
