// The case `histogram`. The file starts with its parameters, the number of bins and their range, from which a
// Binning (binning.hpp) maps a value to its bin.
//
// Each plan...() function adds the buffers and launches of a variant to a PlanBuilder, and throws Unsupported
// if the variant cannot run. histogramFacts() lists the variants, each with its name, its idea, its file in
// kernels/, its default launch shape for each family of devices, and its plan function. Hopper is the family
// of NVIDIA's H100 and later GPUs.

#include "cases/binning.hpp"
#include "cases/catalogue.hpp"

namespace kernelscope {
namespace {

using enum DeviceFamily;

constexpr std::uint64_t defaultBins = 256;
constexpr std::uint64_t maxBins = 1U << 24U;
/// The least local memory that the variants with local bins need: `driverReserve`, which drivers add to a
/// kernel's own use, and as much again for bins.
constexpr std::uint64_t leastLocalBytes = 2 * driverReserve;

std::uint64_t parseBins(std::string_view text) {
    const std::uint64_t bins = inContext(Option{"--bins"}, [&] { return parseCount(text); });
    if (bins < 1 || bins > maxBins) {
        throw InputError(Option{"--bins"}, "{} is outside the limit of 1 to {} bins", bins,
                         formatCount(maxBins));
    }
    return bins;
}

/// False for NaN and infinities. The limit is above every f64, and far from overflowing a Number.
bool isUsableBound(Number bound) {
    return std::abs(bound) < 0x1p1025L;
}

ValueRange parseRange(std::string_view text) {
    const auto parts = split(text, ':');
    const auto low = parseNumber(parts.front());
    const auto high = parseNumber(parts.back());
    if (parts.size() != 2 || !low || !high || !isUsableBound(*low) || !isUsableBound(*high)) {
        throw InputError(Option{"--range"}, "{} is not two finite numbers LO:HI, such as 0:256 or -1.5:1.5",
                         excerpt(text));
    }
    if (*low >= *high) {
        throw InputError(Option{"--range"}, "in {}, LO must be below HI", excerpt(text));
    }
    return {*low, *high};
}

std::uint64_t binsOf(const Problem& problem) {
    return parseBins(problem.parameters.at("bins"));
}

template <typename T>
Binning<T> binningOf(const Problem& problem) {
    return {binsOf(problem), parseRange(problem.parameters.at("range"))};
}

/// The narrowest range "LO:HI" that holds every finite value, or "0:1" if there is none. HI is not part of
/// the range, so it lies just above the largest value.
template <typename T>
std::string coveringRange(std::span<const T> values) {
    T low = std::numeric_limits<T>::max();
    T high = std::numeric_limits<T>::lowest();
    for (const T value : values) {
        if (std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    if (low > high) {
        return "0:1";
    }
    if constexpr (std::is_integral_v<T>) {
        return fmt::format("{}:{}", low, static_cast<__int128_t>(high) + 1);
    } else if (high == std::numeric_limits<T>::max()) {
        // T has no finite value above `high`, so the bound is computed in a long double. The factor is large
        // enough to survive the rounding to seven digits.
        return fmt::format("{}:{:.6e}", low, high * 1.00001L);
    } else {
        return fmt::format("{}:{}", low, std::nextafter(high, std::numeric_limits<T>::max()));
    }
}

/// The type of the output's counts. It is wide enough for all elements to fall into one bin.
ElementType countTypeOf(const Problem& problem) {
    return problem.size <= UINT32_MAX ? ElementType::U32 : ElementType::U64;
}

/// Launches the kernel `histogram` with the arguments that all variants share, then `furtherArguments`.
void launchCounting(PlanBuilder& plan, const std::vector<Argument>& furtherArguments) {
    const ElementType type = plan.problem().type;
    const BufferId edges = visitType(type, [&]<typename T>(T) {
        const auto binning = binningOf<T>(plan.problem());
        return plan.addTable("table of bin edges", type, binning.edgeCount(),
                             [binning] { return binning.edges(); });
    });
    std::vector<Argument> arguments{plan.input(), plan.size(), PlanBuilder::output(), edges};
    arguments.insert(arguments.end(), furtherArguments.begin(), furtherArguments.end());
    plan.launch("histogram", arguments);
}

/// Clears the counts, and launches the kernel that adds to them.
void launchHistogram(PlanBuilder& plan, const std::vector<Argument>& furtherArguments = {}) {
    plan.clear(PlanBuilder::output());
    launchCounting(plan, furtherArguments);
}

/// Throws Unsupported if a work-group's own 32-bit bins could overflow. A tile is the elements that a
/// work-group takes at a time. The tiles are divided into `parts`, and each work-group counts one part.
void requireCountsFit32Bits(const PlanBuilder& plan, std::uint64_t parts) {
    const std::uint64_t elementsPerGroup = divideRoundingUp(plan.tileCount(), parts) * plan.tileSize();
    if (elementsPerGroup > UINT32_MAX) {
        throw Unsupported("one group would count 2^32 elements, which overflows its 32-bit bins");
    }
}

/// The number of 32-bit counters that fit in local memory. It is never zero.
std::uint64_t localCountersOn(const DeviceInfo& device) {
    return (std::max(device.localMemoryBytes, leastLocalBytes) - driverReserve) / sizeof(std::uint32_t);
}

/// The number of slices that the bins must be cut into for each slice to fit in local memory.
std::uint64_t slicesFor(const Problem& problem, const DeviceInfo& device) {
    return divideRoundingUp(binsOf(problem), localCountersOn(device));
}

/// Whether the variant `sliced` is likely to be the fastest. Each slice takes one pass over the data, and a
/// pass is slower for floats, whose bins take longer to find. A small input does not repay clearing and
/// merging the slices. The limits are from an H200.
bool gainsFromSlices(const Problem& problem, const DeviceInfo& device) {
    const std::uint64_t slices = slicesFor(problem, device);
    const std::uint64_t mostSlices = isFloat(problem.type) ? 6 : 16;
    const bool isLargeInput = problem.size >= 16 * binsOf(problem);
    return slices > 1 && slices <= mostSlices && isLargeInput;
}

void planGlobal(PlanBuilder& plan) {
    launchHistogram(plan);
}

/// For kernels that count in local memory, in as many copies of the bins as fit, up to `mostCopies`.
void planLocalBins(PlanBuilder& plan, std::uint64_t mostCopies) {
    requireCountsFit32Bits(plan, plan.groupCount());
    plan.requireLocalMemory(leastLocalBytes);
    const std::uint64_t capacity = localCountersOn(plan.device());
    const std::uint64_t localBins = std::min(binsOf(plan.problem()), capacity);
    plan.define("LOCAL_BINS", localBins);
    plan.define("COPIES", std::bit_floor(std::min(mostCopies, capacity / localBins)));
    launchHistogram(plan);
}

void planLocal(PlanBuilder& plan) {
    planLocalBins(plan, /*mostCopies=*/1);
}

/// For the variants `coarsened` and `aggregated`. They load packs, which are runs of elements as one vector.
void planCoarsenedHistogram(PlanBuilder& plan) {
    plan.usePacks(plan.problem().type);
    // Only 1-byte elements need a copy of the bins per lane. Wider ones load slowly enough for the atomics to
    // keep up despite bank conflicts.
    if (byteSize(plan.problem().type) == 1) {
        planLocalBins(plan, plan.waveSize());
    } else {
        planLocalBins(plan, /*mostCopies=*/1);
    }
}

/// All bins are in local memory, with a spare one in place of a branch for values that are out of range. With
/// NVIDIA's instructions, the work-groups add their bins to `totals`, and the last to finish moves those to
/// the output.
void planBranchless(PlanBuilder& plan) {
    const Problem& problem = plan.problem();
    plan.usePacks(problem.type);
    requireCountsFit32Bits(plan, plan.groupCount());
    const std::uint64_t bins = binsOf(problem);
    // One word of local memory holds the kernel's flag `is_last`, which marks the last group to finish.
    const std::uint64_t capacity = localCountersOn(plan.device()) - 1;
    if (bins >= capacity) {
        throw Unsupported("its bins do not fit in local memory; coarsened takes any number of bins");
    }
    plan.requireLocalMemory(leastLocalBytes);
    // Several copies of the bins spread a wave's lanes over the banks. Without the branch, 2-byte elements
    // are counted fast enough for bank conflicts to matter too.
    std::uint64_t mostCopies = 1;
    if (byteSize(problem.type) <= 2) {
        mostCopies = plan.waveSize() / byteSize(problem.type);
    }
    plan.define("LOCAL_BINS", bins);
    // Each copy has a spare bin, which takes the values that are out of range.
    plan.define("COPIES", std::bit_floor(std::clamp<std::uint64_t>(mostCopies, 1, capacity / (bins + 1))));
    plan.useLastGroup();
    // Only with NVIDIA's instructions does the last work-group write the output. Elsewhere, all add to it.
    if (!plan.wavesAreInPtx()) {
        plan.clear(PlanBuilder::output());
    }
    // A state buffer is zero before the first run, and the kernel must leave it ready for the next.
    const BufferId totals = plan.addState("totals of the bins", countTypeOf(problem), bins);
    const BufferId finishedGroups = plan.addState("count of finished groups", ElementType::U32, 1);
    launchCounting(plan, {totals, finishedGroups});
}

/// For more bins than local memory holds. Each work-group counts only one slice of the bins.
void planSliced(PlanBuilder& plan) {
    plan.usePacks(plan.problem().type);
    plan.requireLocalMemory(leastLocalBytes);
    const std::uint64_t slices = slicesFor(plan.problem(), plan.device());
    constexpr std::uint64_t mostSlices = 64;
    if (slices > mostSlices) {
        throw Unsupported(
            "it would read the input {} times, and its limit is {}; coarsened takes any number of bins",
            slices, mostSlices);
    }
    if (slices > 1 && plan.device().isSoftwareGpu()) {
        throw Unsupported("its loops can be longer than the {} rounds that this driver allows",
                          softwareGpuLoopCap);
    }
    // Every slice sees the whole input, so only the work-groups of one slice divide it among them.
    requireCountsFit32Bits(plan, std::max<std::uint64_t>(plan.groupCount() / slices, 1));
    plan.define("SLICES", slices);
    launchHistogram(plan);
}

/// For CPUs. Each work-item counts in its own part of a scratch buffer, and so needs no atomics to count.
void planPrivate(PlanBuilder& plan) {
    plan.requireCpu();
    if (plan.device().isSoftwareGpu()) {
        throw Unsupported("its loops are longer than the {} rounds that this driver allows",
                          softwareGpuLoopCap);
    }
    requireCountsFit32Bits(plan, plan.groupCount());
    const std::uint64_t bins = binsOf(plan.problem());
    // With several copies, a run of equal values does not wait on one counter. They must fit in the L1 cache.
    const std::uint64_t copies = bins <= 2048 ? 4 : 1;
    // The distance between copies, in counters. 16 of them fill a cache line of 64 bytes.
    const std::uint64_t stride = roundUp(bins + 1, 16); // The extra bin takes values that are out of range.
    const std::uint64_t counters = saturatingProduct(plan.busyWorkItems(), copies * stride);
    constexpr std::uint64_t limit = 256 * MiB;
    if (counters > limit / sizeof(std::uint32_t)) {
        throw Unsupported("bins for every work-item would take more than {}", formatBytes(limit));
    }
    plan.define("COPIES", copies);
    plan.define("COPY_STRIDE", stride);
    const BufferId privateBins = plan.addScratch("private bins", ElementType::U32, counters);
    launchHistogram(plan, {privateBins});
}

BuiltInCase::Facts histogramFacts() {
    // For the variants that launch a few groups for each compute unit, which then stride over the input.
    const std::map<DeviceFamily, DefaultShape> stridingShapes{
        {Generic, {.group = 256, .items = 16, .groupsPerUnit = 8, .scalesWithType = true}},
        {Nvidia, {.group = 512, .items = 16, .groupsPerUnit = 8, .scalesWithType = true}},
        {Hopper, {.group = 1024, .items = 16, .groupsPerUnit = 2, .scalesWithType = true}}};
    return {
        .name = "histogram",
        .description = "Counts the elements in equal bins over [LO, HI). Other values and NaN are left out.",
        .defaultType = ElementType::I32,
        .parameters = {{"bins", "Bins", "N", "histogram bins, 1 to 2^24", "256"},
                       {"range", "Range", "LO:HI", "histogram counts from LO up to, but without, HI",
                        "0:bins, or all of a file"}},
        .variants = {{"global",
                      "One atomic addition in global memory for each element. Portable.",
                      "histogram/global.cl",
                      {{Generic, {.group = 256, .items = 1}}},
                      planGlobal},
                     {"local",
                      "Each group counts in local memory and merges once. Portable.",
                      "histogram/local.cl",
                      {{Generic, {.group = 256, .items = 8}}},
                      planLocal},
                     {"coarsened", "Few groups stride over the data with 16-byte loads. Tuned for GPUs.",
                      "histogram/coarsened.cl", stridingShapes, planCoarsenedHistogram},
                     {"aggregated", "A work-item counts its commonest bin in a register. For skewed data.",
                      "histogram/aggregated.cl", stridingShapes, planCoarsenedHistogram},
                     {"sliced", "Each group counts one slice of the bins. For very many bins.",
                      "histogram/sliced.cl", stridingShapes, planSliced},
                     {"branchless", "A spare bin saves a branch, and the last group saves a command.",
                      "histogram/branchless.cl", stridingShapes, planBranchless},
                     {"private",
                      "Each work-item counts in bins of its own, without atomics. Tuned for CPUs.",
                      "histogram/private.cl",
                      {{Generic, {.group = 1, .items = 32768, .groupsPerUnit = 1}}},
                      planPrivate}},
        .preferred = {{Generic, {"local", "global"}},
                      {Gpu, {"coarsened", "local", "global"}},
                      {Cpu, {"private", "global"}}}};
}

/// The reference: counts the values one by one, and passes the counts to `expect` in pieces.
template <typename Count, typename T>
void expectCounts(const Problem& problem, std::span<const T> values, const Expect& expect) {
    const Binning<T> binning = binningOf<T>(problem);
    // The extra bin takes the values that are out of range, which saves the loop a branch.
    std::vector<Count> counts(binning.bins() + 1);
    binning.withBinner(binning.edges().template as<T>(), [&](const auto& binOf) {
        for (const T value : values) {
            ++counts[binOf(value)];
        }
    });
    counts.pop_back();
    forEachPiece<Count>(counts,
                        [&](std::span<const Count> piece) { expect({.values = ArrayView::of(piece)}); });
}

class Histogram : public BuiltInCase {
public:
    Histogram() : BuiltInCase(histogramFacts()) {}

    [[nodiscard]] std::vector<std::string> preferredVariantsFor(const Problem& problem,
                                                                const DeviceInfo& device) const override {
        std::vector<std::string> names = preferredVariants(device);
        if (familyOf(device) == Hopper && gainsFromSlices(problem, device)) {
            names.insert(names.begin(), "sliced");
        }
        constexpr std::uint64_t mostBinsForBranchless = 4096;
        // In `branchless`, the last work-group moves the totals to the output, which saves the command that
        // clears it. With more bins than the limit, the move takes longer than that command.
        if (familyOf(device) == Hopper && binsOf(problem) <= mostBinsForBranchless) {
            names.insert(names.begin(), "branchless");
        }
        return names;
    }

    [[nodiscard]] Parameters resolveParameters(const Parameters& given, ElementType /*type*/,
                                               const DataSource& data) const override {
        std::uint64_t bins = defaultBins;
        if (given.contains("bins")) {
            bins = parseBins(given.at("bins"));
        }
        std::string range = fmt::format("0:{}", bins);
        if (given.contains("range")) {
            parseRange(given.at("range")); // Throws if it is not valid.
            // Splitting and joining drops the spaces around each bound.
            range = fmt::to_string(fmt::join(split(given.at("range"), ':'), ":"));
        } else if (data.values) {
            range = data.values->view().visit([](auto values) { return coveringRange(values); });
        }
        return {{"bins", fmt::to_string(bins)}, {"range", range}};
    }

    [[nodiscard]] ValueRange inputRange(const Problem& problem) const override {
        return parseRange(problem.parameters.at("range"));
    }

    /// The other inputs, which only validate, reach one bin above the histogram's range. A kernel that counts
    /// values outside the range then writes just past its output, into the guard. The inputs never go below
    /// the range, since the bin of such a value could wrap around to any address.
    [[nodiscard]] std::optional<ValueRange> rangeOfOtherInputs(const Problem& problem) const override {
        const auto [low, high] = inputRange(problem);
        const Number binWidth = (high - low) / static_cast<Number>(binsOf(problem));
        return ValueRange{low, high + binWidth};
    }

    [[nodiscard]] std::vector<PlannedBuffer> outputs(const Problem& problem) const override {
        return {{"counts", PlannedBuffer::Role::Output, countTypeOf(problem), binsOf(problem)}};
    }

    void prepare(PlanBuilder& plan) const override {
        plan.define("COUNT_BYTES", byteSize(countTypeOf(plan.problem())));
        visitType(plan.problem().type, [&]<typename T>(T) { binningOf<T>(plan.problem()).defineIn(plan); });
    }

    [[nodiscard]] HostSolver hostSolver(const Problem& problem) const override {
        return hostHistogram(problem.type, binsOf(problem), inputRange(problem));
    }

    void reference(const Problem& problem, ArrayView input, const Expect& expect) const override {
        input.visit([&](auto values) {
            if (countTypeOf(problem) == ElementType::U32) {
                expectCounts<std::uint32_t>(problem, values, expect);
            } else {
                expectCounts<std::uint64_t>(problem, values, expect);
            }
        });
    }

    [[nodiscard]] std::uint64_t bytesMoved(const Problem& problem,
                                           std::uint64_t /*answerBytes*/) const override {
        return problem.inputBytes();
    }
};

} // namespace

const BuiltInCase& histogramCase() {
    static const Histogram instance;
    return instance;
}

} // namespace kernelscope
