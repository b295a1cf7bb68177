// The probes of global memory and its caches: latency, bandwidth and stride. Their kernels say how they work.

#include "cases/probes.hpp"
#include "parallel/parallel.hpp"
#include "plan/plan_builder.hpp"

#include <random>

namespace kernelscope {
namespace {

constexpr std::uint64_t wordBytes = sizeof(std::uint32_t);

/// The chain is made by the kernel, so this probe ignores its input, which has one element.
class Latency : public Probe {
public:
    Latency() : Probe("latency") {}

    /// The answer is how many places further along the chain the chase ends than it began.
    void reference(const Problem& problem, ArrayView /*input*/, const Expect& expect) const override {
        const auto distance = static_cast<std::uint32_t>(number(problem, "loads") % number(problem, "lines"));
        expectWords(std::array{distance}, expect);
    }

    [[nodiscard]] std::uint64_t operations(const Problem& problem) const override {
        return number(problem, "loads");
    }

private:
    [[nodiscard]] std::uint64_t outputSize(const Problem& /*problem*/) const override { return 1; }

    void plan(PlanBuilder& plan) const override {
        const std::uint64_t lines = number(plan.problem(), "lines");
        const std::uint64_t lineWords = number(plan.problem(), "line_bytes") / sizeof(std::uint64_t);
        plan.define("LINE_WORDS", lineWords);
        const BufferId chain = plan.addState("chain", ElementType::U64, lines * lineWords);
        const BufferId order = plan.addTable("order", ElementType::U32, lines, [lines] {
            HostArray numbers(ElementType::U32, lines);
            const std::span<std::uint32_t> shuffled = numbers.as<std::uint32_t>();
            std::iota(shuffled.begin(), shuffled.end(), 0U);
            std::ranges::shuffle(shuffled, std::mt19937_64(lines));
            return numbers;
        });
        const BufferId progress = plan.addState("progress", ElementType::U64, 2);
        const BufferId touched = plan.addScratch("touched", ElementType::U64, plan.groupSize());
        plan.launchGroups(
            "chase", 1, {chain, order, lines, operations(plan.problem()), progress, touched, plan.output()});
    }
};

class Bandwidth : public Probe {
public:
    static constexpr std::uint64_t rowWords = probeRowBytes / wordBytes;
    /// The kernel reads this many rows in one step of its loop, so that many loads are under way at once.
    static constexpr std::uint64_t rowsAtOnce = 8;

    Bandwidth() : Probe("bandwidth") {}

    void reference(const Problem& problem, ArrayView input, const Expect& expect) const override {
        const std::span<const std::uint32_t> words = input.as<std::uint32_t>();
        std::vector<std::uint32_t> rowSums(words.size() / rowWords);
        forEachPart(rowSums.size(), /*grainSize=*/256, [&](IndexRange part) {
            for (std::uint64_t row = part.first; row < part.end; ++row) {
                const std::span<const std::uint32_t> own = words.subspan(row * rowWords, rowWords);
                rowSums[row] = std::reduce(own.begin(), own.end());
            }
        });
        const std::uint64_t rowsPerGroup = number(problem, "rows_per_group");
        std::vector<std::uint32_t> totals(outputSize(problem));
        std::uint64_t row = 0;
        for (std::uint32_t& total : totals) {
            for (std::uint64_t done = 0; done < rowsPerGroup; ++done) {
                total += rowSums[row];
                ++row;
                if (row == rowSums.size()) {
                    row = 0;
                }
            }
        }
        expectWords(totals, expect);
    }

    [[nodiscard]] std::uint64_t bytesMoved(const Problem& problem,
                                           std::uint64_t /*answerBytes*/) const override {
        return outputSize(problem) * number(problem, "rows_per_group") * probeRowBytes;
    }

private:
    [[nodiscard]] std::uint64_t outputSize(const Problem& problem) const override {
        return number(problem, "groups");
    }

    void plan(PlanBuilder& plan) const override {
        plan.define("ROW_WORDS", rowWords);
        plan.define("ROWS_AT_ONCE", runsInWaves(plan.device()) ? rowsAtOnce : 1);
        plan.launchGroups(
            "read_rows", outputSize(plan.problem()),
            {plan.input(), plan.size() / rowWords, number(plan.problem(), "rows_per_group"), plan.output()});
    }
};

class Stride : public Probe {
public:
    static constexpr std::uint64_t readsPerGroup = 4096;

    Stride() : Probe("stride") {}

    void reference(const Problem& problem, ArrayView input, const Expect& expect) const override {
        const std::span<const std::uint32_t> words = input.as<std::uint32_t>();
        const std::uint64_t stride = number(problem, "stride");
        std::vector<std::uint32_t> totals(outputSize(problem));
        forEachPart(totals.size(), /*grainSize=*/64, [&](IndexRange part) {
            for (std::uint64_t read = part.first * readsPerGroup; read < part.end * readsPerGroup; ++read) {
                totals[read / readsPerGroup] += words[read * stride];
            }
        });
        expectWords(totals, expect);
    }

    [[nodiscard]] std::uint64_t bytesMoved(const Problem& problem,
                                           std::uint64_t /*answerBytes*/) const override {
        return outputSize(problem) * readsPerGroup * wordBytes;
    }

private:
    [[nodiscard]] std::uint64_t outputSize(const Problem& problem) const override {
        return problem.size / (readsPerGroup * number(problem, "stride"));
    }

    void plan(PlanBuilder& plan) const override {
        if (outputSize(plan.problem()) == 0) {
            throw Unsupported("the buffer is too small for this stride");
        }
        plan.define("READS_PER_GROUP", readsPerGroup);
        plan.launchGroups("read_apart", outputSize(plan.problem()),
                          {plan.input(), number(plan.problem(), "stride"), plan.output()});
    }
};

} // namespace

const Probe& latencyProbe() {
    static const Latency instance;
    return instance;
}

const Probe& bandwidthProbe() {
    static const Bandwidth instance;
    return instance;
}

const Probe& strideProbe() {
    static const Stride instance;
    return instance;
}

Problem latencyProblem(const DeviceInfo& device, std::uint64_t bytes, std::uint64_t work) {
    const std::uint64_t lineBytes = device.usesHostCores() ? 64 : 128;
    // The number of lines is even. After an odd number of loads, the chase thus never ends where it began, as
    // one that did nothing would.
    const std::uint64_t loads = work | 1U;
    return latencyProbe().problem(
        /*size=*/1, {{"lines", bytes / lineBytes}, {"line_bytes", lineBytes}, {"loads", loads}});
}

Problem bandwidthProblem(const DeviceInfo& device, std::uint64_t bytes, std::uint64_t work) {
    const std::uint64_t rows = std::max(work, bytes / probeRowBytes);
    std::uint64_t rowsPerGroup = 256;
    constexpr std::uint64_t largestSmallSet = 256 * KiB;
    if (runsInWaves(device) && (bytes > largestSmallSet || device.usesHostCores())) {
        // The many groups that a GPU runs at once must not overlap in a large set, or one would find in the
        // cache what another has just read.
        rowsPerGroup = Bandwidth::rowsAtOnce;
    } else if (runsInWaves(device)) {
        // A compute unit's own cache is so fast that groups must be long to make up for their start. Long
        // groups on one unit help each other in the same way, so it gets only as many as keep it busy.
        const std::uint64_t groups = 4 * device.computeUnits;
        rowsPerGroup = roundUp(divideRoundingUp(rows, groups), Bandwidth::rowsAtOnce);
    }
    return bandwidthProbe().problem(bytes / wordBytes, {{"groups", divideRoundingUp(rows, rowsPerGroup)},
                                                        {"rows_per_group", rowsPerGroup}});
}

Problem strideProblem(std::uint64_t bytes, std::uint64_t strideBytes) {
    return strideProbe().problem(bytes / wordBytes, {{"stride", strideBytes / wordBytes}});
}

} // namespace kernelscope
