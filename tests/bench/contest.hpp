#pragma once

#include "measure/backend.hpp"

namespace kernelscope::bench {

struct Contender {
    std::string name;
    std::unique_ptr<Backend> backend;
};

/// One row for each contender. All solve the same input, are validated before and after, and take their
/// samples in turns, so that a drifting clock or a noisy neighbour hits all alike. A wrong output keeps its
/// time, so that a peer which rounds a few floats into the next bin is not spared the comparison.
std::vector<Result> holdContest(const Job& job, std::span<const Contender> contenders, std::uint64_t rounds);

} // namespace kernelscope::bench
