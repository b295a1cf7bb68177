#include "cases/host_solver.hpp"

#include "cases/binning.hpp"
#include "cases/host_parallel.hpp"
#include "cases/sums.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <numeric>

namespace kernelscope {
namespace {

constexpr std::uint64_t blockSize = 4096;
constexpr std::uint64_t lanes = 32;

/// Unsigned for integers, so that overflow wraps.
template <typename T>
using Accumulator = std::conditional_t<std::is_floating_point_v<T>, T,
                                       std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>;

/// Keeps one sum per lane, so that the compiler can vectorise without having to reorder float additions.
template <typename T>
Accumulator<T> blockSum(const T* values, std::uint64_t count) {
    std::array<Accumulator<T>, lanes> sums{};
    std::uint64_t index = 0;
    for (; index + lanes <= count; index += lanes) {
#pragma omp simd
        for (std::uint64_t lane = 0; lane < lanes; ++lane) {
            sums[lane] += static_cast<Accumulator<T>>(values[index + lane]);
        }
    }
    for (; index < count; ++index) {
        sums[index % lanes] += static_cast<Accumulator<T>>(values[index]);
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
    ReferenceSum<SumOf<T>> running;
    for (SumOf<T>& offset : offsets) {
        running.add(std::exchange(offset, running.value()));
    }
    return offsets;
}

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
        // No branch on the data, and no store beyond the block's last kept element.
        const auto isKept = keeps;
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

/// Each thread counts in private bins. If there are few bins, it rotates through four copies of them, so that
/// a run of equal values does not serialise on one counter.
template <typename Count, typename T, typename Binner>
void countInBins(std::span<const T> values, const Binner& binner, std::uint64_t bins, Count* counts) {
    constexpr std::uint64_t turns = 4;
    const std::uint64_t sets = bins <= 2048 ? turns : 1;
    const std::uint64_t stride = sets > 1 ? bins + 1 : 0;
    tbb::enumerable_thread_specific<std::vector<Count>> ownCounts(sets * (bins + 1));
    forEachBlock(values.size(), 16 * blockSize, [&](std::uint64_t, std::uint64_t first, std::uint64_t count) {
        const auto binOf = binner;
        const T* in = values.data() + first;
        Count* own = ownCounts.local().data();
        const std::array<Count*, turns> setOf{own, own + stride, own + (2 * stride), own + (3 * stride)};
        std::uint64_t index = 0;
        for (; index + turns <= count; index += turns) {
            for (std::uint64_t turn = 0; turn < turns; ++turn) {
                ++setOf[turn][binOf(in[index + turn])];
            }
        }
        for (; index < count; ++index) {
            ++own[binOf(in[index])];
        }
    });
    std::fill_n(counts, bins, 0);
    for (const std::vector<Count>& own : ownCounts) {
        for (std::uint64_t set = 0; set < sets; ++set) {
            std::transform(counts, counts + bins, own.data() + (set * stride), counts, std::plus());
        }
    }
}

constexpr double blockDepth = (static_cast<double>(blockSize) / lanes) + lanes;

} // namespace

HostSolver hostReduce() {
    return {[](ArrayView input, HostSolver::Outputs outputs) {
                input.visit([&]<typename T>(std::span<const T> values) {
                    *elementsOf<SumOf<T>>(outputs[0]) = blockOffsets(values).back();
                });
            },
            {blockDepth + 1}};
}

HostSolver hostScan() {
    return {[](ArrayView input, HostSolver::Outputs outputs) {
                input.visit([&]<typename T>(std::span<const T> values) {
                    const auto offsets = blockOffsets(values);
                    forEachBlock(values.size(), blockSize,
                                 [&](std::uint64_t block, std::uint64_t first, std::uint64_t count) {
                                     scanBlock(values.data() + first,
                                               elementsOf<Accumulator<T>>(outputs[0]) + first, count,
                                               static_cast<Accumulator<T>>(offsets[block]));
                                 });
                });
            },
            {blockSize + 2}};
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
            binning.withBinner(edges->template as<T>(), [&](const auto& binOf) {
                if (outputs[0].size() == bins * sizeof(std::uint32_t)) {
                    countInBins(input.as<T>(), binOf, bins, elementsOf<std::uint32_t>(outputs[0]));
                } else {
                    countInBins(input.as<T>(), binOf, bins, elementsOf<std::uint64_t>(outputs[0]));
                }
            });
        }};
    });
}

} // namespace kernelscope
