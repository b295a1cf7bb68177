#pragma once

#include "search/search_space.hpp"

#include <deque>
#include <set>

namespace kernelscope {

/// Picks the next candidate to measure by hill climbing. It starts at each variant's default dispatch and
/// tries the neighbours of the fastest candidates, until those have no untried neighbours.
class Search {
public:
    /// A small space is always searched exhaustively. `space` must outlive the search.
    Search(const SearchSpace& space, bool isExhaustive);

    /// Also returns refused candidates: they need no build, and their rows tell the user the reason.
    std::optional<std::size_t> next();
    void record(std::size_t candidate, double microseconds);

    [[nodiscard]] std::size_t queued() const { return queue_.size(); }
    /// Times and candidates, the fastest first.
    [[nodiscard]] const std::set<std::pair<double, std::size_t>>& ranking() const { return ranking_; }

private:
    [[nodiscard]] const Lattice& latticeOf(std::size_t candidate) const;
    [[nodiscard]] std::optional<std::size_t> mostPromising() const;
    void enqueue(std::size_t candidate);
    void enqueueNeighbours(std::size_t candidate);
    /// For a lattice with gaps, where a step along one axis seldom meets a candidate.
    void enqueueNearest(const Lattice& lattice, std::size_t candidate);
    /// Queues candidates in the direction `step`, up to the first viable one. On an unordered axis it
    /// continues to the edge.
    void enqueueAlong(const Lattice& lattice, std::vector<std::ptrdiff_t> at,
                      const std::vector<std::ptrdiff_t>& step);

    const SearchSpace& space_;
    std::deque<std::size_t> queue_;
    std::vector<bool> wasQueued_;
    std::set<std::size_t> expanded_;
    std::set<std::pair<double, std::size_t>> ranking_;
};

} // namespace kernelscope
