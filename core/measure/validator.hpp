#pragma once

#include "measure/backend.hpp"
#include "measure/job_data.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

/// Advice for a result that changes with the garbage: the values, such as NaN, that validation puts into
/// outputs and scratch buffers before a run.
inline constexpr auto dependenceOnGarbage =
    "the result depends on what the output or a scratch buffer held before; try data = \"zero\", unless the "
    "kernel reads past the end of a buffer";

/// The outcome of validating one run.
struct Verdict {
    std::optional<std::string> fault;       ///< Empty if the run is right.
    std::vector<std::uint64_t> answerBytes; ///< The size of each output's correct answer.
    double downloadUs = 0;
    std::shared_ptr<const MismatchMap> map; ///< Where the wrong elements are. May be null.
    bool mayBeRounding = false;             ///< The only faults are floats that are finite, but too far off.
};

/// Validates everything that the trial's latest run, from `state`, has written. The guards (the memory just
/// before and after each buffer) and any unused end of an output must still hold their garbage. If floats are
/// too far off, it may launch the kernel again to measure their rounding. Throws DeviceFailure if two reads
/// of a wrong output differ.
Verdict judgeRun(Trial& trial, JobData& data, StartState state, const DeviceInfo& device,
                 RunObserver& observer);

/// Whether the trial holds the answer for `state`, whatever its guards hold.
bool matchesAnswer(Trial& trial, JobData& data, StartState state, const DeviceInfo& device);

/// Whether a guarded buffer starts with exactly these values.
bool holds(Trial& trial, std::size_t buffer, ArrayView values);

/// Reads `count` elements of a guarded buffer from element `first` on, at most 8 MiB. The view is valid until
/// the trial's next read.
ArrayView download(Trial& trial, std::size_t buffer, std::uint64_t first, std::uint64_t count);

/// Reads a guarded buffer, or its first `most` elements.
HostArray downloadWhole(Trial& trial, std::size_t buffer, std::uint64_t most = UINT64_MAX);

} // namespace kernelscope
