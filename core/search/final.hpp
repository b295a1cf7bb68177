#pragma once

#include "model/result.hpp"

#include <deque>

namespace kernelscope {

/// A candidate of a search, and its row.
struct Entry {
    std::size_t candidate = 0;
    Result row;
};

/// A row's median, which is infinite if it failed.
double timeOrInfinity(const Result& row);

/// Times the best few candidates of a search again, in interleaved rounds, and names the winner.
class Final {
public:
    static constexpr std::size_t rounds = 5;
    /// A candidate within this factor of the best may yet win.
    static constexpr double contenderFactor = 1.1;

    /// Of `finalists` in a dead heat, the first wins. A guest leaves after its first round if it is no
    /// contender.
    Final(std::span<const std::size_t> finalists, std::span<const std::size_t> guests);

    /// The candidate to time now. Empty once the final is over.
    [[nodiscard]] std::optional<std::size_t> next() const;
    void record(Result row);
    [[nodiscard]] std::size_t remainingJobs() const { return turns_.size(); }

    /// One row for each finalist, with its role. The winner is last.
    [[nodiscard]] std::vector<Entry> verdict() const;

private:
    struct Finalist {
        std::size_t candidate = 0;
        bool isGuest = false;
        std::vector<Result> rounds;
    };

    std::vector<Finalist> finalists_;
    std::deque<std::size_t> turns_; ///< Positions in finalists_.
    double bestRoundUs_ = std::numeric_limits<double>::infinity();
};

} // namespace kernelscope
