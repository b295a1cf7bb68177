#include "cases/host_solver.hpp"

#include "cases/binning.hpp"
#include "cases/host_parallel.hpp"
#include "cases/sums.hpp"
#include "parallel/parallel.hpp"

#include <numeric>

// These solvers are timed as the host baseline, so their inner loops avoid branches on the data.

namespace kernelscope {
namespace {

/// The number of elements that a thread takes at a time.
constexpr std::uint64_t blockSize = 4096;
/// The number of independent sums that blockSum() keeps.
constexpr std::uint64_t partialSums = 32;

/// The type in which values of T are added up. It is unsigned for integers, so that overflow wraps.
template <typename T>
using Accumulator = std::conditional_t<std::is_floating_point_v<T>, T,
                                       std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>;

/// Keeps several partial sums, so that the compiler can vectorise without having to reorder float additions.
template <typename T>
Accumulator<T> blockSum(const T* values, std::uint64_t count) {
    std::array<Accumulator<T>, partialSums> sums{};
    std::uint64_t index = 0;
    for (; index + partialSums <= count; index += partialSums) {
#pragma omp simd
        for (std::uint64_t part = 0; part < partialSums; ++part) {
            sums[part] += static_cast<Accumulator<T>>(values[index + part]);
        }
    }
    for (; index < count; ++index) {
        sums[index % partialSums] += static_cast<Accumulator<T>>(values[index]);
    }
    return std::accumulate(sums.begin(), sums.end(), Accumulator<T>{});
}

/// Returns the sum of all elements before each block, followed by the total.
template <typename T>
std::vector<SumOf<T>> blockOffsets(std::span<const T> values) {
    std::vector<SumOf<T>> offsets(divideRoundingUp(values.size(), blockSize) + 1);
    forEachBlock(values.size(), blockSize,
                 [&](std::uint64_t block, std::uint64_t first, std::uint64_t count) {
                     offsets[block] = static_cast<SumOf<T>>(blockSum(values.data() + first, count));
                 });
    // Replace each block's sum by the sum of all blocks before it. For floats, a ReferenceSum is far more
    // precise than T, so the number of blocks does not add to the error.
    ReferenceSum<SumOf<T>> running;
    for (SumOf<T>& offset : offsets) {
        const SumOf<T> sumOfBlock = offset;
        offset = running.value();
        running.add(sumOfBlock);
    }
    return offsets;
}

/// Writes the exclusive prefix sums of one block. `before` is the sum of all earlier blocks.
template <typename T>
void scanBlock(const T* in, Accumulator<T>* out, std::uint64_t count, Accumulator<T> before) {
    Accumulator<T> sum = 0;
#pragma omp simd reduction(inscan, + : sum)
    for (std::uint64_t index = 0; index < count; ++index) {
        out[index] = before + sum;
#pragma omp scan exclusive(sum)
        sum += static_cast<Accumulator<T>>(in[index]);
    }
}

/// Counts what each block keeps, turns the counts into offsets, and then copies each block's kept elements to
/// its offset. Output 0 gets the elements, and output 1 their count.
template <typename T, typename Keeps>
void compact(std::span<const T> values, HostSolver::Outputs outputs, const Keeps& keeps) {
    std::vector<std::uint64_t> offsets(divideRoundingUp(values.size(), blockSize) + 1);
    forEachBlock(values.size(), blockSize,
                 [&](std::uint64_t block, std::uint64_t first, std::uint64_t count) {
                     std::uint32_t kept = 0;
                     for (const T value : values.subspan(first, count)) {
                         kept += keeps(value) ? 1 : 0;
                     }
                     offsets[block] = kept;
                 });
    std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), std::uint64_t{0});
    forEachBlock(values.size(), blockSize, [&](std::uint64_t block, std::uint64_t first, std::uint64_t) {
        // Store every value, and advance only past a kept one, so that nothing branches on the data. The loop
        // ends at the block's last kept element, since the place after that belongs to the next block.
        const auto isKept = keeps; // The stores cannot alias a local copy, so it stays in registers.
        const T* in = values.data() + first;
        T* out = elementsOf<T>(outputs[0]) + offsets[block];
        for (const T* end = elementsOf<T>(outputs[0]) + offsets[block + 1]; out < end; ++in) {
            const T value = *in;
            *out = value;
            out += static_cast<std::ptrdiff_t>(isKept(value));
        }
    });
    *elementsOf<std::uint64_t>(outputs[1]) = offsets.back();
}

/// Fills `counts` with the histogram of `values`. `binner` gives a value's bin, or `bins` if it is out of
/// range.
///
/// Each thread counts in private bins. If there are few bins, it rotates through four copies of them, so that
/// a run of equal values does not serialise on one counter.
template <typename Count, typename T, typename Binner>
void countInBins(std::span<const T> values, const Binner& binner, std::uint64_t bins, Count* counts) {
    constexpr std::uint64_t mostCopies = 4;
    // With one copy, the stride of 0 makes all four pointers equal, so the same loop serves.
    std::uint64_t copies = 1;
    std::uint64_t stride = 0;
    constexpr std::uint64_t mostBinsForCopies = 2048;
    if (bins <= mostBinsForCopies) {
        copies = mostCopies;
        stride = bins + 1; // The extra bin takes the values that are out of range.
    }
    std::vector<std::vector<Count>> ownCounts(threadCount());
    forEachBlock(values.size(), 16 * blockSize, [&](std::uint64_t, std::uint64_t first, std::uint64_t count) {
        const auto binOf = binner; // The stores cannot alias a local copy, so it stays in registers.
        const T* in = values.data() + first;
        ownCounts[threadIndex()].resize(copies * (bins + 1));
        Count* own = ownCounts[threadIndex()].data();
        const std::array<Count*, mostCopies> copyAt{own, own + stride, own + (2 * stride),
                                                    own + (3 * stride)};
        std::uint64_t index = 0;
        for (; index + mostCopies <= count; index += mostCopies) {
            for (std::uint64_t copy = 0; copy < mostCopies; ++copy) {
                ++copyAt[copy][binOf(in[index + copy])];
            }
        }
        for (; index < count; ++index) {
            ++own[binOf(in[index])];
        }
    });
    // Add up every copy of every thread.
    std::fill_n(counts, bins, 0);
    for (const std::vector<Count>& own : ownCounts) {
        if (own.empty()) {
            continue; // This thread got no block.
        }
        for (std::uint64_t copy = 0; copy < copies; ++copy) {
            std::transform(counts, counts + bins, own.data() + (copy * stride), counts, std::plus());
        }
    }
}

/// The depth of blockSum(), which is the most roundings that a term goes through: along one partial sum, and
/// then across all of them.
constexpr double blockDepth = (static_cast<double>(blockSize) / partialSums) + partialSums;

} // namespace

HostSolver hostReduce() {
    const auto solve = [](ArrayView input, HostSolver::Outputs outputs) {
        input.visit([&]<typename T>(std::span<const T> values) {
            *elementsOf<SumOf<T>>(outputs[0]) = blockOffsets(values).back();
        });
    };
    // The sum of the blocks is rounded once more.
    return {.solve = solve, .depth = {.fixed = blockDepth + 1}};
}

HostSolver hostScan() {
    const auto solve = [](ArrayView input, HostSolver::Outputs outputs) {
        input.visit([&]<typename T>(std::span<const T> values) {
            const auto offsets = blockOffsets(values);
            forEachBlock(values.size(), blockSize,
                         [&](std::uint64_t block, std::uint64_t first, std::uint64_t count) {
                             scanBlock(values.data() + first, elementsOf<Accumulator<T>>(outputs[0]) + first,
                                       count, static_cast<Accumulator<T>>(offsets[block]));
                         });
        });
    };
    // A term is rounded at most once for each element of its block, once when the blocks' sum becomes an
    // offset, and once when that offset is added.
    return {.solve = solve, .depth = {.fixed = blockSize + 2}};
}

HostSolver hostCompact(std::optional<Number> limit) {
    return {[limit](ArrayView input, HostSolver::Outputs outputs) {
        input.visit([&]<typename T>(std::span<const T> values) {
            if (limit) {
                compact(values, outputs, [below = static_cast<T>(*limit)](T value) { return value < below; });
            } else {
                compact(values, outputs, [](T) { return true; });
            }
        });
    }};
}

HostSolver hostHistogram(ElementType type, std::uint64_t bins, ValueRange range) {
    return visitType(type, [&]<typename T>(T) -> HostSolver {
        const Binning<T> binning(bins, range);
        const auto edges = std::make_shared<HostArray>(binning.edges());
        return {[=](ArrayView input, HostSolver::Outputs outputs) {
            // withBinner() passes the function that maps a value to its bin.
            binning.withBinner(edges->template as<T>(), [&](const auto& binOf) {
                // The case chooses counts of 32 or 64 bits by the input's size. Here only the output's size
                // shows which.
                const bool hasNarrowCounts = outputs[0].size() == bins * sizeof(std::uint32_t);
                if (hasNarrowCounts) {
                    countInBins(input.as<T>(), binOf, bins, elementsOf<std::uint32_t>(outputs[0]));
                } else {
                    countInBins(input.as<T>(), binOf, bins, elementsOf<std::uint64_t>(outputs[0]));
                }
            });
        }};
    });
}

} // namespace kernelscope
