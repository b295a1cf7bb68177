// The probes that keep every compute unit busy with one kind of instruction: multiply-adds, reads of local
// memory, and atomics. Their kernels say how they work.

#include "base/half.hpp"
#include "cases/probes.hpp"
#include "plan/device_limits.hpp"
#include "plan/plan_builder.hpp"

namespace kernelscope {
namespace {

/// The number of work-groups that leaves no compute unit idle for long at the end of a launch. An emulated
/// device is too slow for so many.
std::uint64_t groupsToFill(const DeviceInfo& device) {
    const std::uint64_t groupsPerUnit = device.isSimulator() || device.isSoftwareGpu() ? 1 : 32;
    return groupsPerUnit * device.computeUnits;
}

std::uint64_t workItemsToFill(const DeviceInfo& device) {
    const std::uint64_t groupSize = runsInWaves(device) && !device.isSimulator() ? 256 : 1;
    return groupSize * groupsToFill(device);
}

/// The parameter "type" is an ElementType, and is the type that the chains are computed in.
class Rate : public Probe {
public:
    Rate() : Probe("rate") {}

    void reference(const Problem& problem, ArrayView input, const Expect& expect) const override {
        // A narrow integer wraps around. The other types hold every value of a chain exactly.
        std::uint32_t mask = UINT32_MAX;
        if (const ElementType type = typeOf(problem); !isFloat(type) && byteSize(type) < sizeof mask) {
            mask = (1U << (8 * byteSize(type))) - 1;
        }
        const auto rounds = static_cast<std::uint32_t>(number(problem, "rounds"));
        const std::uint64_t chains = number(problem, "chains");
        std::vector<std::uint32_t> totals;
        for (const std::uint32_t start : input.as<std::uint32_t>()) {
            std::uint32_t ofRound = 0;
            for (std::uint32_t chain = 0; chain < chains; ++chain) {
                ofRound += (start + chain + stepsInRound) & mask;
            }
            totals.push_back(rounds * ofRound);
        }
        expectWords(totals, expect);
    }

    [[nodiscard]] std::uint64_t operations(const Problem& problem) const override {
        return 2 * problem.size * number(problem, "chains") * stepsInRound * number(problem, "rounds");
    }

private:
    /// A chain starts below 300, so with this many steps it stays within the whole numbers that f16 holds.
    static constexpr std::uint32_t stepsInRound = 1728;

    static ElementType typeOf(const Problem& problem) {
        return parseEnum<ElementType>(problem.parameters.at("type"));
    }

    /// Three vectors, of 1, 1 and -stepsInRound.
    static HostArray constantsOf(ElementType type, std::uint64_t width) {
        std::vector<std::int32_t> numbers(2 * width, 1);
        numbers.resize(3 * width, -static_cast<std::int32_t>(stepsInRound));
        if (type == ElementType::F16) {
            return roundedToHalves(ArrayView::of<std::int32_t>(numbers));
        }
        HostArray constants(type, numbers.size());
        visitType(type, [&]<typename T>(T) {
            std::ranges::transform(numbers, constants.as<T>().begin(),
                                   [](std::int32_t each) { return static_cast<T>(each); });
        });
        return constants;
    }

    [[nodiscard]] std::uint64_t outputSize(const Problem& problem) const override { return problem.size; }

    void plan(PlanBuilder& plan) const override {
        const ElementType type = typeOf(plan.problem());
        requireUsable(plan.device(), type, /*dispatch=*/{});
        const bool needsPtx = type == ElementType::F16 && !plan.device().hasHalf;
        constexpr std::uint64_t pascalMajor = 6; // The first of NVIDIA's desktop GPUs with f16 arithmetic.
        if (needsPtx && plan.device().nvidiaMajor < pascalMajor) {
            throw Unsupported("the device has no f16 arithmetic (cl_khr_fp16)");
        }
        const std::uint64_t width = number(plan.problem(), "width");
        // Only unsigned overflow is defined to wrap, and the instructions are the same.
        plan.define("Values", needsPtx ? "uint" : openclName(withoutSign(type), width));
        plan.define("Words", openclName(ElementType::U32, width));
        plan.defineFlag("HALVES_IN_PTX", needsPtx);
        plan.defineFlag("VALUES_ARE_FLOATS", isFloat(type));
        plan.defineFlag("VALUES_ARE_LONGS", type == ElementType::I64);
        plan.define("CHAINS", number(plan.problem(), "chains"));
        plan.define("STEPS", stepsInRound);
        const BufferId constants =
            plan.addTable("constants", type, 3 * width, [=] { return constantsOf(type, width); });
        const std::uint64_t workItems = plan.size() / width;
        plan.launchGroups(
            "multiply_add", divideRoundingUp(workItems, plan.groupSize()),
            {plan.input(), workItems, constants, number(plan.problem(), "rounds"), plan.output()});
    }
};

class LocalBandwidth : public Probe {
public:
    LocalBandwidth() : Probe("local_bandwidth") {}

    void reference(const Problem& problem, ArrayView input, const Expect& expect) const override {
        const std::span<const std::uint32_t> words = input.as<std::uint32_t>();
        const auto rounds = static_cast<std::uint32_t>(number(problem, "rounds"));
        expectWords(std::vector(outputSize(problem), rounds * std::reduce(words.begin(), words.end())),
                    expect);
    }

    [[nodiscard]] std::uint64_t bytesMoved(const Problem& problem,
                                           std::uint64_t /*answerBytes*/) const override {
        return outputSize(problem) * number(problem, "rounds") * problem.inputBytes();
    }

private:
    [[nodiscard]] std::uint64_t outputSize(const Problem& problem) const override {
        return number(problem, "groups");
    }

    void plan(PlanBuilder& plan) const override {
        plan.useLocalMemory((2 * plan.problem().inputBytes()) + driverReserve);
        plan.define("WINDOW_WORDS", plan.size());
        constexpr std::uint64_t shift = 8; // In packs. Each window then starts in the first bank.
        plan.launchGroups("read_local", outputSize(plan.problem()),
                          {plan.input(), number(plan.problem(), "rounds"), shift, plan.output()});
    }
};

class Atomics : public Probe {
public:
    Atomics() : Probe("atomics") {}

    void reference(const Problem& problem, ArrayView input, const Expect& expect) const override {
        const std::span<const std::uint32_t> terms = input.as<std::uint32_t>();
        const auto rounds = static_cast<std::uint32_t>(number(problem, "rounds"));
        const std::uint64_t spread = number(problem, "spread");
        std::vector<std::uint32_t> counters(terms.size());
        for (std::uint64_t item = 0; item < terms.size(); ++item) {
            counters[item * spread] += rounds * terms[item];
        }
        expectWords(counters, expect);
    }

    /// A term of 0 would not show whether it was added.
    [[nodiscard]] ValueRange inputRange(const Problem& /*problem*/) const override { return {1, 256}; }

    [[nodiscard]] std::uint64_t operations(const Problem& problem) const override {
        return problem.size * number(problem, "rounds");
    }

private:
    [[nodiscard]] std::uint64_t outputSize(const Problem& problem) const override { return problem.size; }

    void plan(PlanBuilder& plan) const override {
        const Problem& problem = plan.problem();
        const char* kernel = number(problem, "local") != 0 ? "add_locally" : "add_globally";
        plan.clear(plan.output());
        plan.launchGroups(
            kernel, divideRoundingUp(plan.size(), plan.groupSize()),
            {plan.input(), plan.size(), number(problem, "spread"), number(problem, "rounds"), plan.output()});
    }
};

} // namespace

const Probe& rateProbe() {
    static const Rate instance;
    return instance;
}

const Probe& localBandwidthProbe() {
    static const LocalBandwidth instance;
    return instance;
}

const Probe& atomicsProbe() {
    static const Atomics instance;
    return instance;
}

Problem rateProblem(const DeviceInfo& device, ElementType type, std::uint64_t work) {
    std::uint64_t width = 1;
    std::uint64_t chains = 8;
    if (!runsInWaves(device)) {
        // A CPU runs a work-item on its own, so only whole vectors reach its peak. Twelve chains leave room
        // for the constants among AVX2's sixteen registers.
        width = std::min(device.vectorBytes / byteSize(type), vectorWidths.back());
        chains = 12;
    } else if (byteSize(type) <= 2 && !(type == ElementType::I16 && device.isNvidia())) {
        // Many GPUs compute two narrow numbers in one instruction. NVIDIA's only lose time packing i16.
        width = 2;
    }
    Problem problem = rateProbe().problem(workItemsToFill(device) * width,
                                          {{"width", width}, {"chains", chains}, {"rounds", work}});
    problem.parameters["type"] = nameOf(type);
    return problem;
}

Problem localBandwidthProblem(const DeviceInfo& device, std::uint64_t work) {
    // The kernel holds the window twice, and some drivers count each local array twice again.
    const std::uint64_t windowWords = device.localMemoryBytes > 32 * KiB ? 2048 : 1024;
    return localBandwidthProbe().problem(windowWords, {{"groups", groupsToFill(device)}, {"rounds", work}});
}

Problem atomicsProblem(const DeviceInfo& device, bool isLocal, bool isContended, std::uint64_t work) {
    return atomicsProbe().problem(
        workItemsToFill(device),
        {{"local", isLocal ? 1 : 0}, {"spread", isContended ? 0 : 1}, {"rounds", work}});
}

} // namespace kernelscope
