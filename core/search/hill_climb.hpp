#pragma once

#include "search/lattice_space.hpp"
#include "search/search.hpp"

#include <deque>
#include <set>

namespace kernelscope {

/// The search for the built-in variants, whose defaults are good. It starts at each variant's default and
/// tries the neighbours of the fastest candidates, until those have no untried neighbours. A neighbour is a
/// step away in the variant's Lattice, such as the next larger group.
class HillClimb : public Search {
public:
    /// With `triesAll`, it queues every candidate at once. `space` must outlive the search.
    HillClimb(const LatticeSpace& space, bool triesAll);

    std::optional<std::size_t> next() override;
    void record(std::size_t candidate, double microseconds) override;
    [[nodiscard]] std::size_t queued() const override { return queue_.size(); }

private:
    /// A level (the index of a value) on each axis of a lattice, or a change of each level.
    using Position = std::vector<std::ptrdiff_t>;

    [[nodiscard]] const Lattice& latticeOf(std::size_t candidate) const;
    /// The candidate whose neighbours should be tried next. Empty if the search is over.
    [[nodiscard]] std::optional<std::size_t> nextToExpand() const;
    /// Does nothing if the candidate has been queued before, or is redundant, as when it repeats another's
    /// launch. One that is known not to fit the device is queued, so that its row tells the user why.
    void enqueue(std::size_t candidate);
    void enqueueNeighbours(std::size_t candidate);
    /// Queues the candidates that follow `position` in the direction `step`, up to and including the first
    /// viable one: neither redundant nor known not to fit. On an unordered axis it continues to the edge,
    /// since all of that axis's levels are neighbours.
    void enqueueAlong(const Lattice& lattice, Position position, const Position& step);

    const LatticeSpace& space_;
    std::deque<std::size_t> queue_;
    std::vector<bool> wasQueued_;
    std::set<std::size_t> expanded_;                   ///< Candidates whose neighbours have been queued.
    std::set<std::pair<double, std::size_t>> ranking_; ///< Times and candidates, the fastest first.
};

} // namespace kernelscope
