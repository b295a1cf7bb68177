#pragma once

#include "search/search_space.hpp"

#include <deque>
#include <set>

namespace kernelscope {

/// Decides which candidate to measure next. It starts from each variant's own shape and climbs: it tries the
/// neighbours of the fastest candidates, until those have no neighbour left that is untried.
class Search {
public:
    /// A small space is searched exhaustively in any case. `space` must outlive the search.
    Search(const SearchSpace& space, bool isExhaustive);

    /// Refused candidates on the way are given too: they cost no build, and their rows say why.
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
    /// Steps until it meets a viable candidate or the edge.
    void enqueueAlong(const Lattice& lattice, std::vector<std::ptrdiff_t> at,
                      const std::vector<std::ptrdiff_t>& step);

    const SearchSpace& space_;
    std::deque<std::size_t> queue_;
    std::vector<bool> wasQueued_;
    std::set<std::size_t> expanded_;
    std::set<std::pair<double, std::size_t>> ranking_;
};

} // namespace kernelscope
