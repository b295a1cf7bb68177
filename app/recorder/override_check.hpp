#pragma once

#include "own_kernels.hpp"

#include <functional>

namespace kernelscope::recorder {

/// One side of a check. The kernel in `launch` must be the recorder's own, since its arguments are set.
struct CheckedSide {
    Launch launch;
    /// Turns the program's arguments into those of this side's kernel.
    std::function<std::vector<Argument>(const std::vector<Argument>&)> argumentsFrom;
};

struct CheckOutcome {
    std::string difference; ///< Empty if the results agree.
    /// A hash of the original's results. Two checks with different ones have seen different data.
    std::size_t resultHash = 0;
};

/// Runs the original and the override, each on fresh copies of the memory objects among `arguments`, and
/// compares what they leave there. The program's own memory is only read. The launch's inputs must be ready.
/// It waits for the queue, and throws OverrideFailure if a step fails.
CheckOutcome checkOnCopies(const Order& order, const std::vector<Argument>& arguments,
                           const CheckedSide& original, const CheckedSide& changed);

} // namespace kernelscope::recorder
