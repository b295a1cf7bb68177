#pragma once

#include "base/includes.hpp"

#include <array>
#include <optional>
#include <span>

namespace kernelscope {

/// One kind of fault at one place in the source, however often it happened.
struct Fault {
    std::string kind; ///< For example, "data race in local memory".
    SourceLine place;
    std::optional<SourceLine> otherPlace; ///< The other access of a data race.
    std::uint64_t reports = 0;            ///< How often Oclgrind reported it.
    std::string example;                  ///< The first work-item that it happened to.

    /// For example, "data race in local memory, with line 7 (256 reports; first in work-item 6,0,0)".
    [[nodiscard]] std::string describe() const;
};

/// Parses Oclgrind's log, and adds its reports to `faults`. A report of a fault that is there already only
/// raises that fault's count.
void addFaults(std::string_view log, std::vector<Fault>& faults);

/// How often the kernels did each of `countedOperations`.
using OperationCounts = std::array<std::uint64_t, 7>;
inline constexpr std::array countedOperations{"global loads", "global stores", "global atomics",
                                              "local loads",  "local stores",  "local atomics",
                                              "barriers"};

/// Parses the output of Oclgrind's --inst-counts.
OperationCounts countOperations(std::string_view output);

} // namespace kernelscope
