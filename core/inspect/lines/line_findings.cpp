// Turns the costs of a kernel's lines into findings. The rules for divergence, barriers, rolled loops and
// partly filled waves are here, and those for memory accesses in access_findings.cpp. Each rule weighs its
// finding by the cycles that the cure could save, in the rough model of line_weights.hpp. findingsOf()
// collects them, and keeps those that matter.

#include "inspect/lines/line_findings.hpp"

#include "base/tokens.hpp"
#include "inspect/lines/access_findings.hpp"
#include "inspect/lines/line_weights.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// A flaw that weighs less than this share of the job is not worth a reader's time.
constexpr double lightestFinding = 0.03;
/// Barriers must weigh more than other flaws, since every kernel with a barrier could gain a little from
/// fewer of them.
constexpr double lightestBarrierFinding = 0.06;

/// The launch with the most work-items, counting its repeats.
const CostedLaunch& largestLaunch(const LineCosts& costs) {
    return *std::ranges::max_element(costs.launches, {}, [](const CostedLaunch& each) {
        return real(each.groups) * real(each.groupSize * each.repeats);
    });
}

/// The share of a wave's lanes that have a work-item. It is below 1 if the group is no multiple of the wave.
/// The largest launch stands for the whole job.
double waveFillOf(const LineCosts& costs) {
    const std::uint64_t size = largestLaunch(costs).groupSize;
    return real(size) / real(roundUp(size, costs.wave));
}

/// What the line would save if its working lanes were packed into full waves: a share of its instructions and
/// of its passes over local memory, and the sectors that the idle lanes' gaps waste. `cycles::` holds the
/// model's price of one of each, and `ideal` is the fewest passes that could carry an access's bytes.
double cyclesLostToDivergence(const LineCost& line) {
    double cost = line.instructions * cycles::instruction;
    double cyclesOfGaps = 0;
    for (const AccessCost& access : line.accesses) {
        if (access.space == MemorySpace::Local) {
            cost += access.ideal * cycles::pass;
        }
        if (hasGapsOfIdleLanes(access)) {
            cyclesOfGaps += wastedCycles(access);
        }
    }
    // `packedInstructions` is what would be left of `instructions` after the packing.
    const double savedShare = 1 - (line.packedInstructions / line.instructions);
    return cyclesOfGaps + (cost * savedShare);
}

/// The lines of one branch make one finding, at the heaviest of them.
LineFinding divergenceIn(const LineCosts& costs, std::span<const LineCost> branch) {
    const LineCost& heaviest = *std::ranges::max_element(branch, {}, cyclesLostToDivergence);
    std::string cost = "diverges";
    if (branch.size() > 1) {
        cost += fmt::format(" with the rest of lines {} to {}", branch.front().place.line,
                            branch.back().place.line);
    }
    cost += fmt::format(", so that only {:.0f}% of a wave's lanes work", 100 * costs.activeShare(heaviest));
    LineFinding finding{heaviest.place, Flaw::Divergence, cost,
                        "give neighbouring work-items the same work, so that whole waves work or rest"};
    for (const LineCost& line : branch) {
        finding.weight += cyclesLostToDivergence(line);
    }
    return finding;
}

/// Consecutive lines of one file on which few lanes work are taken to be one branch.
void addDivergence(const LineCosts& costs, std::vector<LineFinding>& findings) {
    constexpr double lowestNormalActiveShare = 0.6;
    // A line's active share is the part of a wave's lanes that work on it. Lanes that have no work-item at
    // all are no sign of divergence, so the limit is lowered by them.
    const double limit = lowestNormalActiveShare * waveFillOf(costs);
    const auto diverges = [&](const LineCost& line) { return costs.activeShare(line) < limit; };
    auto first = costs.lines.begin();
    while (first != costs.lines.end()) {
        if (!diverges(*first)) {
            ++first;
            continue;
        }
        const auto end = std::find_if(first, costs.lines.end(), [&](const LineCost& line) {
            return !diverges(line) || line.place.file != first->place.file;
        });
        findings.push_back(divergenceIn(costs, std::span(first, end)));
        first = end;
    }
}

/// The share of the work-items that store nothing in local memory on their way to this barrier. It judges by
/// the last such store in the few lines above the barrier, and is 0 if there is none.
double idleShareBefore(const LineCosts& costs, const LineCost& barrier) {
    constexpr std::uint64_t mostLinesBefore = 6;
    double lanes = 0; // Those of the last store before the barrier.
    for (const LineCost& line : costs.lines) {
        const bool isShortlyBefore = line.place.file == barrier.place.file &&
                                     line.place.line <= barrier.place.line &&
                                     line.place.line + mostLinesBefore >= barrier.place.line;
        if (isShortlyBefore) {
            for (const AccessCost& access : line.accesses) {
                if (access.space == MemorySpace::Local && access.operation != MemoryOperation::Load) {
                    lanes = access.lanes;
                }
            }
        }
    }
    if (lanes <= 0) {
        return 0;
    }
    // `barriers` counts the stops of waves, and this turns them into stops of work-items.
    const double lanesAtBarrier = barrier.barriers * real(costs.wave) * waveFillOf(costs);
    return 1 - (lanes / lanesAtBarrier);
}

/// Adds one finding, at the line with the most barriers, if the job spends much of its time at barriers.
void addBarriers(const LineCosts& costs, double totalCycles, std::vector<LineFinding>& findings) {
    constexpr double fewestBarriers = 3;
    const LineCost& heaviest = *std::ranges::max_element(costs.lines, {}, &LineCost::barriers);
    double barriers = 0;
    for (const LineCost& line : costs.lines) {
        barriers += line.barriers;
    }
    // Doubling each group's work would save half of the barriers.
    const double weight = barriers * cycles::barrier / 2;
    // A line's `barriers` counts each wave's stop once, and its `waves` are those of the launches that ran
    // it.
    const bool hasFewBarriersPerWave = barriers < fewestBarriers * heaviest.waves;
    // A kernel that emulates wave operations with barriers would not have those barriers on a GPU.
    if (costs.emulatesWaves || hasFewBarriersPerWave || weight < lightestBarrierFinding * totalCycles) {
        return;
    }
    // This is how often each wave stops at that line. A number below 1.5 is printed as 1, and takes the
    // singular.
    const std::string times = fmt::format("{:.0f} {}", heaviest.barriers / heaviest.waves,
                                          heaviest.barriers < 1.5 * heaviest.waves ? "time" : "times");
    if (const double idle = idleShareBefore(costs, heaviest); idle > 0.5) {
        findings.push_back(
            {heaviest.place, Flaw::IdleItems,
             fmt::format("stops each wave {} at a barrier, and before it {:.0f}% of the work-items are idle",
                         times, 100 * idle),
             "let each work-item take more elements as it loads, so that fewer groups go through these steps",
             weight});
    } else {
        findings.push_back(
            {heaviest.place, Flaw::Barriers,
             fmt::format("stops each wave {} at a barrier, with little work in between", times),
             "let each work-item take more elements, so that it does more between two barriers", weight});
    }
}

/// Whether a line has `#pragma nounroll`, `#pragma unroll 1`, `#pragma unroll(1)` or `opencl_unroll_hint(1)`.
bool forbidsUnrolling(std::string_view line) {
    std::vector<std::string_view> tokens = tokensOf(line);
    std::erase(tokens, "(");
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        const bool isPragmaUnroll = at > 1 && tokens[at - 2] == "pragma" && tokens[at - 1] == "unroll";
        if (tokens[at] == "1" && (isPragmaUnroll || tokens[at - 1] == "opencl_unroll_hint")) {
            return true;
        }
        if (tokens[at - 1] == "pragma" && tokens[at] == "nounroll") {
            return true;
        }
    }
    return false;
}

/// Adds a finding if the line before this one forbids unrolling. Other loops get none, since a GPU's compiler
/// unrolls short loops by itself.
void addRolledLoop(const LineCosts& costs, const LineCost& line, std::vector<LineFinding>& findings) {
    if (forbidsUnrolling(costs.codeAt({line.place.file, line.place.line - 1}))) {
        findings.push_back({line.place, Flaw::LoopOverhead,
                            fmt::format("spends {:.0f} instructions of each wave on running its loop",
                                        line.instructions / line.waves),
                            "let the compiler unroll it", line.instructions * cycles::instruction});
    }
}

/// Adds a finding if the group's size leaves many lanes of its waves without a work-item.
void addPartialWave(const LineCosts& costs, std::vector<LineFinding>& findings) {
    const double fill = waveFillOf(costs);
    constexpr double lowestGoodFill = 0.85;
    if (fill >= lowestGoodFill) {
        return;
    }
    LineFinding finding{
        std::ranges::max_element(costs.lines, {}, &LineCost::instructions)->place, Flaw::PartialWave,
        fmt::format("runs, like all of `{}`, in groups of {}, which fill only {:.0f}% of their waves",
                    largestLaunch(costs).kernel, largestLaunch(costs).groupSize, 100 * fill),
        fmt::format("make the group a multiple of {}", costs.wave)};
    for (const LineCost& line : costs.lines) {
        finding.weight += (1 - fill) * line.instructions * cycles::instruction;
    }
    findings.push_back(finding);
}

/// Drops the findings that are too light to report. `sorted` has the heaviest first. A flaw may be spread
/// over many light lines, as in code that was unrolled by hand. The finding of its heaviest line then stays,
/// if the weights of all its lines add up to enough.
std::vector<LineFinding> withoutLightFindings(const std::vector<LineFinding>& sorted) {
    std::map<std::pair<Flaw, std::string>, double> weightOfFlaw;
    for (const LineFinding& finding : sorted) {
        weightOfFlaw[{finding.kind, finding.array}] += finding.weight;
    }
    std::vector<LineFinding> reported;
    for (const LineFinding& finding : sorted) {
        double& ofAllLines = weightOfFlaw[{finding.kind, finding.array}];
        const bool isLight = finding.weight < lightestFinding && ofAllLines < 3 * lightestFinding;
        if (!isLight) {
            reported.push_back(finding);
        }
        ofAllLines = 0; // The flaw's later lines count only with their own weights.
    }
    return reported;
}

/// Names the flaws that `one` has and `other` lacks. Lines move in an edit, so findings are matched by their
/// kind and array.
std::string flawsOnlyIn(const LineCosts& one, const LineCosts& other) {
    const std::vector<LineFinding> others = findingsOf(other);
    std::vector<std::string> flaws;
    for (const LineFinding& finding : findingsOf(one)) {
        const bool isInOther = std::ranges::any_of(others, [&](const LineFinding& each) {
            return each.kind == finding.kind && each.array == finding.array;
        });
        std::string words = "the " + flawInWords(finding.kind);
        if (!finding.array.empty()) {
            words += " in `" + finding.array + '`';
        }
        if (!isInOther && std::ranges::count(flaws, words) == 0) {
            flaws.push_back(words);
        }
    }
    return fmt::to_string(fmt::join(flaws, ", "));
}

} // namespace

std::string LineFinding::text(std::string_view mainFile) const {
    std::string subject = fmt::format("Line {}", place.line);
    if (place.file != mainFile) {
        subject += " of " + place.file;
    }
    return fmt::format("{} {}; {}.", subject, cost, cure);
}

std::vector<LineFinding> findingsOf(const LineCosts& costs) {
    std::vector<LineFinding> findings;
    if (costs.lines.empty() || costs.launches.empty()) {
        return findings;
    }
    const double total = modelledCycles(costs);
    for (const LineCost& line : costs.lines) {
        for (const LineFinding& finding : accessFindingsOf(costs, line)) {
            findings.push_back(finding);
        }
        addRolledLoop(costs, line, findings);
    }
    addDivergence(costs, findings);
    addBarriers(costs, total, findings);
    addPartialWave(costs, findings);

    // Up to here the weights are in cycles. They now become shares of the whole job.
    for (LineFinding& finding : findings) {
        finding.weight /= total;
    }
    // The weights are rounded, so that findings of nearly equal weight come in the order of their lines.
    std::ranges::sort(findings, {}, [](const LineFinding& each) {
        return std::tuple(-std::round(1000 * each.weight), each.place.file, each.place.line, each.kind,
                          each.cost);
    });
    return withoutLightFindings(findings);
}

std::string flawInWords(Flaw flaw) {
    constexpr std::array words{"uncoalesced access",    "bank conflict",        "divergence",
                               "contention of atomics", "idling of work-items", "waiting at barriers",
                               "rolled loop",           "half-empty wave"};
    static_assert(words.size() == EnumNames<Flaw>::names.size());
    return words.at(static_cast<std::size_t>(flaw));
}

std::string describeCostChange(const LineCosts& before, const LineCosts& after,
                               const std::string& nameOfBefore) {
    const double percent = 100 * ((modelledCycles(after) / std::max(modelledCycles(before), 1.0)) - 1);
    std::string change = fmt::format("{:.0f}% {}", std::abs(percent), percent < 0 ? "lower" : "higher");
    if (std::abs(percent) < 1) {
        change = "the same";
    }
    std::string text = fmt::format("Against {}, the modelled cost is {}.", nameOfBefore, change);
    if (const std::string gone = flawsOnlyIn(before, after); !gone.empty()) {
        text += " Gone: " + gone + '.';
    }
    if (const std::string added = flawsOnlyIn(after, before); !added.empty()) {
        text += " New: " + added + '.';
    }
    return text;
}

std::string onlyFileOf(const LineCosts& costs) {
    if (costs.files.size() != 1) {
        return "";
    }
    return costs.files.front().fileName;
}

} // namespace kernelscope
