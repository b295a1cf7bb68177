#include "inspect/lines/line_words.hpp"

#include <cmath>

namespace kernelscope {

std::string verbOf(MemoryOperation operation) {
    // The verbs are in the order of MemoryOperation: Load, Store, Atomic.
    return std::array{"reads", "writes", "updates"}.at(static_cast<std::size_t>(operation));
}

std::string arrayInWords(MemorySpace space, const std::string& array) {
    if (array.empty()) {
        return nameOf(space) + " memory";
    }
    return '`' + array + '`';
}

std::string perRequest(double count, const AccessCost& access) {
    return fmt::format("{:g}", std::round(10 * count / access.requests) / 10);
}

std::string numberWithArticle(double number) {
    const std::string digits = fmt::format("{:.0f}", number);
    if (digits.starts_with('8') || digits == "11" || digits == "18") {
        return "an " + digits;
    }
    return "a " + digits;
}

std::string describeAccess(const AccessCost& access) {
    std::string text = verbOf(access.operation) + ' ' + arrayInWords(access.space, access.array);
    if (access.space == MemorySpace::Local && !access.array.empty()) {
        text += " (local)";
    }
    // A transaction is a sector of 32 bytes in global memory. In local memory it is a pass, in which each
    // bank serves one word.
    const std::string count = perRequest(access.transactions, access);
    std::string unit;
    if (access.space == MemorySpace::Global) {
        unit = count == "1" ? "sector" : "sectors";
    } else {
        unit = count == "1" ? "pass" : "passes";
    }
    text += fmt::format(": {} {} a request, ideal {}", count, unit, perRequest(access.ideal, access));
    const std::string meetingLanes = perRequest(access.collidingLaneSum, access);
    // For an atomic, this is the most lanes of a request that share one address, averaged over the requests.
    // The sum is 0 if it is not known, and a mean of 1 says that each lane has an address of its own.
    if (access.collidingLaneSum > 0 && meetingLanes != "1") {
        text += fmt::format("; {} lanes meet", meetingLanes);
    }
    return text;
}

std::string stallInWords(const std::string& reason) {
    static const std::map<std::string, std::string> words{{"long_sb", "global memory"},
                                                          {"lg", "global memory's queue"},
                                                          {"drain", "the last stores"},
                                                          {"short_sb", "local memory or a special unit"},
                                                          {"mio", "local memory's queue"},
                                                          {"barrier", "a barrier"},
                                                          {"membar", "a fence"},
                                                          {"math", "an arithmetic unit"},
                                                          {"wait", "an earlier result"},
                                                          {"dispatch", "an arithmetic unit"},
                                                          {"branch_resolving", "a branch"},
                                                          {"no_inst", "the next instruction"},
                                                          {"imc", "constant memory"},
                                                          {"tex", "the texture unit"},
                                                          {"not_selected", "their turn"},
                                                          {"selected", "nothing"}};
    const auto known = words.find(reason);
    if (known == words.end()) {
        return reason;
    }
    return known->second;
}

std::vector<Stall> stallsOf(std::span<const LineCost> lines) {
    std::map<std::string, double> sums;
    for (const LineCost& line : lines) {
        for (const Stall& stall : line.stalls) {
            sums[stallInWords(stall.reason)] += stall.samples;
        }
    }
    std::vector<Stall> stalls;
    for (const auto& [reason, samples] : sums) {
        stalls.push_back({reason, samples});
    }
    std::ranges::sort(stalls, std::greater(), &Stall::samples);
    return stalls;
}

std::string describeOrigin(const LineCosts& costs) {
    if (costs.source == CostSource::Hardware) {
        return "These are the GPU's own counters, from a run through CUDA.";
    }
    std::uint64_t seen = 0;
    std::uint64_t groups = 0;
    for (const CostedLaunch& launch : costs.launches) {
        seen += launch.seenGroups;
        groups += launch.groups * launch.repeats;
    }
    return fmt::format("This is a model of a GPU with waves of {}. The simulator saw {} of {}.", costs.wave,
                       withThousands(seen), counted(groups, "group"));
}

} // namespace kernelscope
