#pragma once

#include "search/insight.hpp"

namespace kernelscope {

/// What the search of one space has found. Its finalists are the best candidates, which it has timed again.
struct TuningOutcome {
    std::optional<Result> winner; ///< Empty if no candidate passed.
    /// Stands in for the winner while the search is under way, or if it was cancelled.
    std::optional<Result> bestSoFar;
    std::vector<Result> tied;       ///< Finalists that are not measurably slower than the winner.
    std::vector<Result> slower;     ///< The other finalists that passed.
    std::optional<Result> standard; ///< The row of what would run without tuning, if the search timed it.
    std::vector<std::string> edges; ///< Job file parameters whose best value is first or last in the list.
    std::string problem;            ///< For example, "scan i32 2^24 on DEVICE".
    std::size_t space = 0;          ///< The position of its space in the campaign's spaces().
    Insight insight;
    /// How many viable candidates have a row. Viable means that the device does not refuse the candidate, and
    /// that it repeats no other.
    std::size_t triedCount = 0;
    std::size_t viableCount = 0;
    bool isUnfinished = false;
    bool isCountExact = true; ///< If false, viableCount is an upper bound.

    /// Stores a finalist's row as the winner, as tied or as slower. One that failed is left out.
    void addFinalist(const Result& row);

    /// The winner, or else the best so far.
    [[nodiscard]] const std::optional<Result>& best() const;
    /// The insight's effects, or none if too few candidates were tried to tell them apart.
    [[nodiscard]] std::vector<Insight::Effect> reliableEffects() const;
    /// `viableCount` as text: "116,928", or "at most 1,000,000,000".
    [[nodiscard]] std::string countText() const;
};

} // namespace kernelscope
