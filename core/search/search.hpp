#pragma once

#include <cstddef>
#include <optional>

namespace kernelscope {

/// A search strategy. It picks the next candidate to measure, and may learn from the times so far. A
/// candidate is a number, which its SearchSpace turns into a job.
class Search {
public:
    virtual ~Search() = default;

    /// The next candidate to measure, or empty if the search is over. It may return candidates that the
    /// device refuses: they need no build, and their rows tell the user the reason.
    virtual std::optional<std::size_t> next() = 0;
    /// Tells the search a candidate's time, which is infinite if the candidate failed.
    virtual void record(std::size_t candidate, double microseconds) = 0;
    /// The number of candidates that next() is sure to return, unless a budget ends the search first.
    [[nodiscard]] virtual std::size_t queued() const = 0;
    /// How many candidates may be chosen ahead of the one that is being measured.
    [[nodiscard]] virtual std::size_t lookahead() const { return 0; }
};

} // namespace kernelscope
