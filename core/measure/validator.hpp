#pragma once

#include "measure/backend.hpp"
#include "measure/job_data.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

// Outputs are filled with a poison byte before each validation. The validations before and after timing use
// different bytes, so that an unwritten element cannot match its correct value both times.
inline constexpr std::byte poisonBefore{0xA5};
inline constexpr std::byte poisonAfter{0x5A};

inline constexpr auto dependenceOnPoison =
    "the result depends on what the output or a scratch buffer held before; try data = \"zero\"";

struct Verdict {
    std::optional<std::string> fault;
    std::vector<std::uint64_t> answerBytes; ///< The size of each output's correct answer.
    double downloadUs = 0;
    std::shared_ptr<const MismatchMap> map;
};

/// Runs a trial once and checks everything that it wrote. Outputs, scratch buffers and guards are filled with
/// `poison` first. The guards and any unused end of an output must still hold it afterwards. Throws
/// DeviceFailure if two reads of the output differ.
Verdict validate(Trial& trial, JobData& data, std::byte poison, const DeviceInfo& device,
                 RunObserver& observer);

/// Whether a guarded buffer holds exactly these values.
bool holds(Trial& trial, std::size_t buffer, ArrayView values);

/// Reads at most pieceSize elements of a guarded buffer. The view is valid until the trial's next read.
ArrayView download(Trial& trial, std::size_t output, std::uint64_t first, std::uint64_t count);

/// The second half of validate(), for a run that the caller has made.
Verdict judgeRun(Trial& trial, JobData& data, std::byte poison, const DeviceInfo& device);

} // namespace kernelscope
