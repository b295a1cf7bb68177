#include "inspect/lines/line_findings.hpp"

#include "base/tokens.hpp"
#include "inspect/lines/access_findings.hpp"
#include "inspect/lines/line_weights.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// A flaw that weighs less than this share of the job is not worth a reader's time.
constexpr double lightestFinding = 0.03;
/// Every kernel with a barrier could gain a little from fewer of them.
constexpr double lightestBarrierFinding = 0.06;

const CostedLaunch& largestLaunch(const LineCosts& costs) {
    return *std::ranges::max_element(costs.launches, {}, [](const CostedLaunch& each) {
        return real(each.groups) * real(each.groupSize * each.repeats);
    });
}

/// The share of their waves' lanes that the groups have.
double waveFillOf(const LineCosts& costs) {
    const std::uint64_t size = largestLaunch(costs).groupSize;
    return real(size) / real(roundUp(size, costs.wave));
}

double cyclesLostToDivergence(const LineCost& line) {
    double cost = line.instructions * cycles::instruction;
    double gaps = 0;
    for (const AccessCost& access : line.accesses) {
        cost += access.space == MemorySpace::Local ? access.ideal * cycles::pass : 0;
        gaps += hasGapsOfIdleLanes(access) ? wastedCycles(access) : 0;
    }
    return gaps + (cost * (1 - (line.packedInstructions / line.instructions)));
}

/// The lines of one branch make one finding, at the heaviest of them.
void addDivergence(const LineCosts& costs, std::vector<LineFinding>& findings) {
    const double limit = 0.6 * waveFillOf(costs);
    const auto diverges = [&](const LineCost& line) { return costs.activeShare(line) < limit; };
    for (auto first = costs.lines.begin(); first != costs.lines.end();) {
        const auto end = std::find_if(first, costs.lines.end(), [&](const LineCost& line) {
            return !diverges(line) || line.place.file != first->place.file;
        });
        if (const std::span branch(first, end); !branch.empty()) {
            const LineCost& heaviest = *std::ranges::max_element(branch, {}, cyclesLostToDivergence);
            LineFinding finding{
                heaviest.place, Flaw::Divergence,
                fmt::format("diverges{}, so that only {:.0f}% of a wave's lanes work",
                            branch.size() > 1
                                ? fmt::format(" with the rest of lines {} to {}", branch.front().place.line,
                                              branch.back().place.line)
                                : "",
                            100 * costs.activeShare(heaviest)),
                "give neighbouring work-items the same work, so that whole waves work or rest"};
            for (const LineCost& line : branch) {
                finding.weight += cyclesLostToDivergence(line);
            }
            findings.push_back(finding);
        }
        first = std::max(end, first + 1);
    }
}

/// The share of the work-items that store nothing in local memory on their way to this barrier.
double idleShareBefore(const LineCosts& costs, const LineCost& barrier) {
    constexpr std::uint64_t nearby = 6;
    double lanes = 0;
    for (const LineCost& line : costs.lines) {
        if (line.place.file == barrier.place.file && line.place.line <= barrier.place.line &&
            line.place.line + nearby >= barrier.place.line) {
            for (const AccessCost& access : line.accesses) {
                lanes = access.space == MemorySpace::Local && access.operation != MemoryOperation::Load
                            ? access.lanes
                            : lanes;
            }
        }
    }
    return lanes > 0 ? 1 - (lanes / (barrier.barriers * real(costs.wave) * waveFillOf(costs))) : 0;
}

void addBarriers(const LineCosts& costs, double totalCycles, std::vector<LineFinding>& findings) {
    constexpr double fewestBarriers = 3;
    const LineCost& heaviest = *std::ranges::max_element(costs.lines, {}, &LineCost::barriers);
    double barriers = 0;
    for (const LineCost& line : costs.lines) {
        barriers += line.barriers;
    }
    // Doubling each group's work would save half of them.
    const double weight = barriers * cycles::barrier / 2;
    if (costs.emulatesWaves || barriers < fewestBarriers * heaviest.waves ||
        weight < lightestBarrierFinding * totalCycles) {
        return;
    }
    const std::string times = fmt::format("{:.0f} time{}", heaviest.barriers / heaviest.waves,
                                          heaviest.barriers < 1.5 * heaviest.waves ? "" : "s");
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

/// A GPU's compiler unrolls short loops by itself, unless it is told not to.
void addRolledLoop(const LineCosts& costs, const LineCost& line, std::vector<LineFinding>& findings) {
    if (forbidsUnrolling(costs.codeAt({line.place.file, line.place.line - 1}))) {
        findings.push_back({line.place, Flaw::LoopOverhead,
                            fmt::format("spends {:.0f} instructions of each wave on running its loop",
                                        line.instructions / line.waves),
                            "let the compiler unroll it", line.instructions * cycles::instruction});
    }
}

void addPartialWave(const LineCosts& costs, std::vector<LineFinding>& findings) {
    const double fill = waveFillOf(costs);
    if (fill >= 0.85) {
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

} // namespace

std::string LineFinding::text(std::string_view mainFile) const {
    return fmt::format("Line {}{} {}; {}.", place.line, place.file == mainFile ? "" : " of " + place.file,
                       cost, cure);
}

std::vector<LineFinding> findingsOf(const LineCosts& costs) {
    std::vector<LineFinding> findings;
    if (costs.lines.empty() || costs.launches.empty()) {
        return findings;
    }
    const double total = modelledCycles(costs);
    for (const LineCost& line : costs.lines) {
        std::ranges::move(accessFindingsOf(costs, line), std::back_inserter(findings));
        addRolledLoop(costs, line, findings);
    }
    addDivergence(costs, findings);
    addBarriers(costs, total, findings);
    addPartialWave(costs, findings);

    // A flaw that is spread over many lines, as in code that was unrolled by hand, counts with all of them.
    std::map<std::pair<Flaw, std::string>, double> together;
    for (LineFinding& finding : findings) {
        finding.weight /= total;
        together[{finding.kind, finding.array}] += finding.weight;
    }
    std::ranges::sort(findings, {}, [](const LineFinding& each) {
        return std::tuple(-std::round(1000 * each.weight), each.place.file, each.place.line, each.kind,
                          each.cost);
    });
    std::erase_if(findings, [&](const LineFinding& each) {
        const double ofItsKind = std::exchange(together[{each.kind, each.array}], 0);
        return each.weight < lightestFinding && ofItsKind < 3 * lightestFinding;
    });
    return findings;
}

std::string flawInWords(Flaw flaw) {
    constexpr std::array words{"uncoalesced access",    "bank conflict",        "divergence",
                               "contention of atomics", "idling of work-items", "waiting at barriers",
                               "rolled loop",           "half-empty wave"};
    static_assert(words.size() == EnumNames<Flaw>::names.size());
    return words.at(static_cast<std::size_t>(flaw));
}

// Lines move in an edit, so findings are matched by their kind and array.
std::string describeCostChange(const LineCosts& before, const LineCosts& after,
                               const std::string& nameOfBefore) {
    const auto onlyIn = [](const LineCosts& one, const LineCosts& other) {
        const std::vector<LineFinding> others = findingsOf(other);
        std::vector<std::string> flaws;
        for (const LineFinding& finding : findingsOf(one)) {
            const std::string words = "the " + flawInWords(finding.kind) +
                                      (finding.array.empty() ? "" : " in `" + finding.array + '`');
            if (std::ranges::count(flaws, words) == 0 &&
                std::ranges::none_of(others, [&](const LineFinding& each) {
                    return each.kind == finding.kind && each.array == finding.array;
                })) {
                flaws.push_back(words);
            }
        }
        return fmt::to_string(fmt::join(flaws, ", "));
    };
    const double change = 100 * ((modelledCycles(after) / std::max(modelledCycles(before), 1.0)) - 1);
    const std::string gone = onlyIn(before, after);
    const std::string added = onlyIn(after, before);
    return fmt::format(
        "Against {}, the modelled cost is {}.{}{}", nameOfBefore,
        std::abs(change) < 1 ? "the same"
                             : fmt::format("{:.0f}% {}", std::abs(change), change < 0 ? "lower" : "higher"),
        gone.empty() ? "" : " Gone: " + gone + '.', added.empty() ? "" : " New: " + added + '.');
}

std::string onlyFileOf(const LineCosts& costs) {
    return costs.files.size() == 1 ? costs.files.front().fileName : "";
}

} // namespace kernelscope
