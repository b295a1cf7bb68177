#pragma once

#include "model/job.hpp"

namespace kernelscope::bench {

/// One row of a table.
struct Scenario {
    std::string caseName;
    std::string note;
    std::uint64_t size = 0;
    std::optional<ElementType> type;
    Parameters parameters;
    DataKind data = DataKind::Uniform;

    [[nodiscard]] Job job() const;
    /// "histogram i32, skewed".
    [[nodiscard]] std::string title() const;
};

std::vector<Scenario> theFive(std::uint64_t size);

/// The five cases on six types, and histograms whose bins are wide, uneven or too many for local memory.
std::vector<Scenario> everyType(std::uint64_t size);

/// Where a kernel that was tuned on uniform data and a power of two could fall off a cliff.
std::vector<Scenario> otherData(std::uint64_t size);

/// Where the launch is a large part of the time.
std::vector<Scenario> smallSizes();

} // namespace kernelscope::bench
