#pragma once

#include "measure/execution.hpp"
#include "measure/observer.hpp"
#include "measure/workload.hpp"

#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

struct Verdict {
    std::optional<std::string> fault;
    std::vector<std::uint64_t> answerSizes; ///< Elements in the right answer of each output.
    double downloadUs = 0;
};

/// Runs a plan once and judges all that it wrote.
class Validator {
public:
    explicit Validator(const Device& device);

    /// Outputs, scratch and guards start as `poison`. Whatever is not part of the answer must end as it.
    Verdict validate(const Execution& execution, Workload& workload, std::byte poison,
                     RunObserver& observer) const;

    /// At most pieceSize elements. The view lasts until the next download.
    [[nodiscard]] ArrayView download(const UntypedBuffer& buffer, std::uint64_t first,
                                     std::uint64_t count) const;

private:
    [[nodiscard]] std::optional<std::uint64_t> firstChangedByte(const UntypedBuffer& bytes,
                                                                std::uint64_t first, std::uint64_t end,
                                                                std::byte poison) const;
    [[nodiscard]] std::optional<std::string> strayWrite(const Execution::Memory& memory,
                                                        std::uint64_t usedSize, std::byte poison) const;

    PinnedMemory staging_;
};

} // namespace kernelscope
