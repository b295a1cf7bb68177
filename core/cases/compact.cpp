// The case `compact`, which keeps the elements below a limit, in order, and counts them. An element's place
// in the output is the number of kept elements before it, so most variants are built on the prefix sums of
// sums.hpp.
//
// Each plan...() function adds the buffers and launches of a variant to a PlanBuilder, and throws Unsupported
// if the variant cannot run. compactFacts() lists the variants, each with its name, its idea, its file in
// kernels/, its default launch shape for each family of devices, and its plan function.

#include "cases/catalogue.hpp"
#include "cases/sums.hpp"

namespace kernelscope {
namespace {

using enum DeviceFamily;

/// The `limit` parameter, converted to the element type.
template <typename T>
struct Threshold {
    T limit{};
    bool keepsAll = false; ///< The limit is above every value of T, so `limit` cannot hold it.

    explicit Threshold(const Problem& problem) {
        const Number value = parseNumber(problem.parameters.at("limit")).value_or(0);
        if constexpr (std::is_integral_v<T>) {
            using Limits = std::numeric_limits<T>;
            keepsAll = value > Limits::max();
            limit = static_cast<T>(std::clamp<Number>(std::ceil(value), Limits::lowest(), Limits::max()));
        } else {
            // Rounded as the data was, so that 0.3 in a file is not below a limit of 0.3.
            limit = static_cast<T>(value);
        }
    }

    [[nodiscard]] bool keeps(T value) const { return keepsAll || value < limit; }
};

/// Returns the limit that keeps closest to half of the values, estimated from evenly spaced samples.
template <typename T>
std::string halvingLimit(std::span<const T> values) {
    constexpr std::size_t wantedSamples = 1U << 16U;
    const std::size_t step = (values.size() / wantedSamples) | 1U; // odd, and so never zero
    std::vector<T> samples;
    for (std::size_t index = 0; index < values.size(); index += step) {
        if (!std::isnan(values[index])) {
            samples.push_back(values[index]);
        }
    }
    if (samples.empty()) {
        return "0";
    }
    std::ranges::sort(samples);
    const auto middle = samples.begin() + static_cast<std::ptrdiff_t>(samples.size() / 2);
    // The samples that equal the median are either all kept or all dropped. Take whichever is nearer to half.
    const auto [firstEqual, firstAbove] = std::ranges::equal_range(samples, *middle);
    const bool keepsEquals = firstAbove != samples.end() && firstAbove - middle < middle - firstEqual;
    if (keepsEquals) {
        return fmt::to_string(*firstAbove);
    }
    return fmt::to_string(*middle);
}

/// Launches the kernel `compact` with the arguments that all ordered variants share, then `ownArguments`.
/// Here and below, output 0 holds the kept elements, and output 1 their count.
void launchCompact(PlanBuilder& plan, const std::vector<Argument>& ownArguments) {
    if (plan.size() == 0) {
        plan.clear(PlanBuilder::output(1)); // No tile exists to write the count, which must be 0.
    }
    std::vector<Argument> arguments{plan.input(), PlanBuilder::output(0), PlanBuilder::output(1),
                                    plan.size()};
    arguments.insert(arguments.end(), ownArguments.begin(), ownArguments.end());
    plan.launch("compact", arguments);
}

void planAtomicAppend(PlanBuilder& plan) {
    // The sums here count elements. prepare() makes them U64 only if the input's size needs that.
    if (plan.sumType() != ElementType::U32) {
        throw Unsupported("its counter has 32 bits");
    }
    plan.allowAnyOrder();
    plan.clear(PlanBuilder::output(1));
    plan.launch("compact", {plan.input(), PlanBuilder::output(0), PlanBuilder::output(1), plan.size()});
}

void planFlagScanScatter(PlanBuilder& plan) {
    plan.requireItems(2);
    plan.requirePowerOfTwoGroup();
    // This buffer first holds a flag for each kept element. The scan turns the flags into positions in the
    // output.
    const BufferId places = plan.addScratch("flags", plan.sumType(), plan.size());
    plan.launch("flag", {plan.input(), plan.size(), places});
    planScanLevels(plan, places,
                   [&](BufferId totals) { plan.launch("scan_in_place", {places, plan.size(), totals}); });
    launchCompact(plan, {places});
}

/// Two launches find where in the output each work-group's part of the input starts. A third then compacts.
void planFused(PlanBuilder& plan) {
    plan.requireTileInRegisters(plan.problem().type);
    launchCompact(plan, {planChunkOffsets(plan)});
}

/// One launch, in which each tile finds its place in the output from the counts that earlier tiles publish.
void planSinglePassCompact(PlanBuilder& plan) {
    plan.useRows(plan.problem().type);
    plan.useLocalMemory(plan.tileSize() * byteSize(plan.problem().type));
    // Tiles publish their counts in the buffer `current`. The launch clears `next` for the following run.
    const Boards boards = planLookBack(plan);
    launchCompact(plan, {boards.current, boards.next});
}

/// The same idea for a CPU, where each work-item's block of elements publishes a count.
void planChainedCompact(PlanBuilder& plan) {
    const Boards boards = planBlockChain(plan);
    launchCompact(plan, {boards.current, boards.next});
}

BuiltInCase::Facts compactFacts() {
    return {
        .name = "compact",
        .description = "Keeps the elements below a limit, in order, and counts them.",
        .defaultType = ElementType::I32,
        .parameters = {{"limit", "Limit", "X", "compact keeps the elements below this", "keeps about half"}},
        .variants = {{"atomic-append",
                      "One atomic counter hands out places, in any order.",
                      "compact/atomic-append.cl",
                      {{Generic, {.group = 256, .items = 1}}},
                      planAtomicAppend},
                     {"flag-scan-scatter",
                      "A scan of flags keeps the order, in many passes.",
                      "compact/flag-scan-scatter.cl",
                      {{Generic, {.group = 256, .items = 2}}},
                      planFlagScanScatter},
                     {"fused",
                      "Counts first, then flags, scans and scatters in one kernel. Portable.",
                      "compact/fused.cl",
                      {{Generic, {.group = 256, .items = 4, .groupsPerUnit = 32}}},
                      planFused},
                     {"single-pass",
                      "Tiles in registers look back at each other's counts. Tuned for GPUs.",
                      "compact/single-pass.cl",
                      {{Generic, {.group = 128, .items = 4}},
                       {Nvidia, {.group = 128, .items = 64, .scalesWithType = true, .mostItems = 64}},
                       {Hopper,
                        {.group = 256,
                         .items = 44,
                         .scalesWithType = true,
                         .mostItems = 64,
                         .prefetchBytesPerUnit = 32 * KiB}}},
                      planSinglePassCompact},
                     {"chained",
                      "Blocks in the cache, copied out with no branch on the data. Tuned for CPUs.",
                      "compact/chained.cl",
                      {{Generic, {.group = 1, .items = 32768, .groupsPerUnit = 1}}},
                      planChainedCompact}},
        // The variants that `auto` tries on each family of devices. It takes the first that can run.
        .preferred = {{Generic, {"fused"}}, {Nvidia, {"single-pass", "fused"}}, {Cpu, {"chained", "fused"}}}};
}

/// The reference: passes the kept elements to `expect`, piece by piece, and then their count.
template <typename T>
void expectKept(const Problem& problem, std::span<const T> values, const Expect& expect) {
    const Threshold<T> threshold(problem);
    std::vector<T> kept(std::min<std::uint64_t>(pieceSize, values.size()));
    std::array<std::uint64_t, 1> total{};
    forEachPiece(values, [&](std::span<const T> piece) {
        std::size_t count = 0;
        for (const T value : piece) {
            // Store every value, and advance only past a kept one: a branch on random data is mispredicted.
            kept[count] = value;
            count += threshold.keeps(value) ? 1 : 0;
        }
        total[0] += count;
        expect({.output = 0, .values = ArrayView::of<T>(std::span(kept).first(count))});
    });
    expect({.output = 1, .values = ArrayView::of<std::uint64_t>(total)});
}

class Compact : public BuiltInCase {
public:
    Compact() : BuiltInCase(compactFacts()) {}

    [[nodiscard]] Parameters resolveParameters(const Parameters& given, ElementType type,
                                               const DataSource& data) const override {
        // Without a given limit, choose one that keeps about half: from the values of a file if there is one,
        // and otherwise from the distribution of the generated values.
        if (const auto limit = given.find("limit"); limit != given.end()) {
            const auto value = parseNumber(limit->second);
            if (!value || std::isnan(*value)) {
                throw InputError(Option{"--limit"}, "{} is not a number", excerpt(limit->second));
            }
            return {{"limit", std::string(trimmed(limit->second))}};
        }
        if (data.values) {
            return {{"limit", data.values->view().visit([](auto values) { return halvingLimit(values); })}};
        }
        const auto median = static_cast<double>(generatedMedian(type, data.kind, defaultValueRange));
        return {{"limit", fmt::to_string(median)}};
    }

    [[nodiscard]] std::vector<PlannedBuffer> outputs(const Problem& problem) const override {
        return {{"output", PlannedBuffer::Role::Output, problem.type, problem.size},
                {"count", PlannedBuffer::Role::Output, ElementType::U64, 1}};
    }

    void prepare(PlanBuilder& plan) const override {
        // The kernels' sums are counts of elements, so their type must hold the input's size.
        plan.useSums(plan.size() <= UINT32_MAX ? ElementType::U32 : ElementType::U64);
        visitType(plan.problem().type, [&]<typename T>(T) {
            const Threshold<T> threshold(plan.problem());
            plan.define("LIMIT", openclLiteral(threshold.limit));
            plan.defineFlag("KEEPS_ALL", threshold.keepsAll);
        });
    }

    [[nodiscard]] HostSolver hostSolver(const Problem& problem) const override {
        return visitType(problem.type, [&]<typename T>(T) {
            const Threshold<T> threshold(problem);
            if (threshold.keepsAll) {
                return hostCompact(std::nullopt);
            }
            return hostCompact(static_cast<Number>(threshold.limit));
        });
    }

    void reference(const Problem& problem, ArrayView input, const Expect& expect) const override {
        input.visit([&](auto values) { expectKept(problem, values, expect); });
    }
};

} // namespace

const BuiltInCase& compactCase() {
    static const Compact instance;
    return instance;
}

} // namespace kernelscope
