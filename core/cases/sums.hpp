#pragma once

#include "plan/plan_builder.hpp"

#include <cmath>

namespace kernelscope {

/// The type of a sum of values of T. It is T itself, except that sums of 8- and 16-bit integers are 32 bits
/// wide.
template <typename T>
using SumOf = std::conditional_t<sizeof(T) >= 4, T,
                                 std::conditional_t<std::is_signed_v<T>, std::int32_t, std::uint32_t>>;

constexpr ElementType sumTypeOf(ElementType type) {
    return visitType(type, []<typename T>(T) { return elementTypeOf<SumOf<T>>(); });
}

/// The reference's running sum. For integers it wraps at the width of the sum.
template <typename T>
class ReferenceSum {
public:
    void add(T term) { sum_ += static_cast<std::uint64_t>(term); }
    [[nodiscard]] SumOf<T> value() const { return static_cast<SumOf<T>>(sum_); }

private:
    std::uint64_t sum_ = 0;
};

/// For floats, the reference sum is far more precise than any kernel's. It accumulates in a double, and for
/// f64 a second double collects the rounding errors (Knuth's two-sum).
template <std::floating_point T>
class ReferenceSum<T> {
public:
    void add(T term) {
        const double next = sum_ + term;
        if constexpr (std::is_same_v<T, double>) {
            const double termPart = next - sum_;
            error_ += (sum_ - (next - termPart)) + (term - termPart);
        }
        sum_ = next;
        magnitude_ += std::abs(term);
    }

    [[nodiscard]] T value() const {
        if constexpr (std::is_same_v<T, double>) {
            // Once the sum is infinite, the error term is NaN.
            return std::isfinite(sum_) ? sum_ + error_ : sum_;
        } else {
            return static_cast<T>(sum_);
        }
    }

    /// The sum of the terms' absolute values.
    [[nodiscard]] double magnitude() const { return magnitude_; }

private:
    double sum_ = 0;
    double error_ = 0;
    double magnitude_ = 0;
};

/// The depth of a balanced tree of additions over `terms` values. A sum's depth is the most roundings that
/// any of its terms goes through, and sets the error that validation allows (see SumDepth).
double treeDepth(std::uint64_t terms);

/// The equivalent depth of a Kahan sum of `terms` values (kernels/common/running_sum.cl).
double compensatedDepth(const PlanBuilder& plan, std::uint64_t terms);

/// The depth of group_sum_by_waves() in kernels/common/wave.cl.
double waveSumDepth(const PlanBuilder& plan);

/// The depth of block_sum() in kernels/common/block_sum.cl.
double blockSumDepth(const PlanBuilder& plan);

/// Plans the passes of kernels/common/chunks.cl, and returns the buffer of each group's offset.
BufferId planChunkOffsets(PlanBuilder& plan);

/// Plans the multi-level scan of kernels/scan/levels.cl, and returns its depth. `scanTiles` must add the
/// first launch, which scans each tile into `sums` and writes the tiles' totals to `totals`.
double planScanLevels(PlanBuilder& plan, BufferId sums,
                      const std::function<void(BufferId totals)>& scanTiles);

/// The two boards of a decoupled look-back. A board is the buffer in which tiles publish their totals. A
/// launch uses `current` and clears `next` for the following run. See kernels/common/tile_status.cl.
struct Boards {
    Alternating current;
    Alternating next;
};

/// Adds the defines and buffers of kernels/common/look_back.cl.
Boards planLookBack(PlanBuilder& plan);

/// Adds the defines and buffers of kernels/common/block_chain.cl.
Boards planBlockChain(PlanBuilder& plan);

} // namespace kernelscope
