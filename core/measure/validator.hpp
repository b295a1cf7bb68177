#pragma once

#include "measure/backend.hpp"
#include "measure/job_data.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

// Two poisons, so that an element that is never written cannot match its right answer both times.
inline constexpr std::byte poisonBefore{0xA5};
inline constexpr std::byte poisonAfter{0x5A};

struct Verdict {
    std::optional<std::string> fault;
    std::vector<std::uint64_t> answerBytes; ///< Of each output's right answer.
    double downloadUs = 0;
    std::shared_ptr<const MismatchMap> map;
};

/// Runs a trial once and judges all that it wrote. Outputs, scratch and guards start as `poison`, and
/// whatever is not part of the answer must end as it. Throws DeviceFailure if two reads of the output differ.
Verdict validate(Trial& trial, JobData& data, std::byte poison, const DeviceInfo& device,
                 RunObserver& observer);

/// At most pieceSize elements of an output. They last until the trial's next read.
ArrayView download(Trial& trial, std::size_t output, std::uint64_t first, std::uint64_t count);

} // namespace kernelscope
