#pragma once

#include "plan/generator.hpp"
#include "plan/launch_plan.hpp"

#include <functional>
#include <span>

namespace kernelscope {

/// The name that the host baseline's rows carry as their variant.
inline constexpr auto hostVariant = "onetbb";

/// A case solved in multi-threaded, vectorised C++.
struct HostSolver {
    /// The bytes of each output, in the order of BuiltInCase::outputs().
    using Outputs = std::span<const std::span<std::byte>>;

    std::function<void(ArrayView input, Outputs outputs)> solve;
    /// The most roundings that a term of its float sums goes through. Validation derives its bound from it.
    SumDepth depth;
};

HostSolver hostReduce();
HostSolver hostScan();

/// Keeps the elements below `limit`, a value of the element type. Keeps all if `limit` is empty.
HostSolver hostCompact(std::optional<Number> limit);

/// Counts the elements in `bins` equal bins over `range`, and leaves out all others.
HostSolver hostHistogram(ElementType type, std::uint64_t bins, ValueRange range);

} // namespace kernelscope
