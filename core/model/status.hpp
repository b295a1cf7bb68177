#pragma once

#include "base/text.hpp"

#include <array>

namespace kernelscope {

/// How a job has ended.
enum class Status : std::uint8_t {
    Passed,
    Mismatch,
    /// It ran, but nothing has shown its output to be right. Paired runs, which validate nothing, end so too.
    Unchecked,
    Unsupported,
    /// A compiler's error, or a mistake in the job, such as arguments that do not fit the kernel.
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

/// Whether a result with this status may show a throughput.
constexpr bool isMeasured(Status status) {
    return status == Status::Passed || status == Status::Unchecked;
}

constexpr bool isFailure(Status status) {
    return !isMeasured(status) && status != Status::Unsupported && status != Status::Cancelled;
}

} // namespace kernelscope
