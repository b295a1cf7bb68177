#pragma once

#include "search/search_space.hpp"

namespace kernelscope {

struct SearchRules {
    bool isExhaustive = false;
    Budget budget; ///< If empty, a job file gets its own or a default.
    std::uint64_t seed = 0;
    std::optional<std::size_t> builders; ///< The most workers that may build ahead on each machine.
};

/// Picks the next candidate to measure.
class Search {
public:
    virtual ~Search() = default;

    /// May return refused candidates: they need no build, and their rows tell the user the reason.
    virtual std::optional<std::size_t> next() = 0;
    /// The time of a candidate that failed is infinite.
    virtual void record(std::size_t candidate, double microseconds) = 0;
    /// The number of candidates that it is sure to return, if nothing stops it.
    [[nodiscard]] virtual std::size_t queued() const = 0;
    /// How many candidates may be chosen ahead of the one that is being measured.
    [[nodiscard]] virtual std::size_t foresight() const { return 0; }
};

/// The rules' budget, or else the default.
Budget budgetFor(const SearchSpace& space, const SearchRules& rules);

/// `space` must outlive the search.
std::unique_ptr<Search> searchOf(const SearchSpace& space, const SearchRules& rules);

} // namespace kernelscope
