#pragma once

#include "search/search.hpp"

#include <deque>
#include <set>

namespace kernelscope {

/// The search for the built-in variants, whose defaults are good. It starts at each variant's default and
/// tries the neighbours of the fastest candidates, until those have no untried neighbours.
class HillClimb : public Search {
public:
    HillClimb(const SearchSpace& space, bool triesAll);

    std::optional<std::size_t> next() override;
    void record(std::size_t candidate, double microseconds) override;
    [[nodiscard]] std::size_t queued() const override { return queue_.size(); }

private:
    [[nodiscard]] const Lattice& latticeOf(std::size_t candidate) const;
    [[nodiscard]] std::optional<std::size_t> mostPromising() const;
    void enqueue(std::size_t candidate);
    void enqueueNeighbours(std::size_t candidate);
    /// Queues candidates in the direction `step`, up to the first viable one. On an unordered axis it
    /// continues to the edge.
    void enqueueAlong(const Lattice& lattice, std::vector<std::ptrdiff_t> at,
                      const std::vector<std::ptrdiff_t>& step);

    const SearchSpace& space_;
    std::deque<std::size_t> queue_;
    std::vector<bool> wasQueued_;
    std::set<std::size_t> expanded_;
    std::set<std::pair<double, std::size_t>> ranking_; ///< Times and candidates, the fastest first.
};

} // namespace kernelscope
