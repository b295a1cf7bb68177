#include "inspect/lines/line_words.hpp"

#include <cmath>

namespace kernelscope {

std::string verbOf(MemoryOperation operation) {
    return std::array{"reads", "writes", "updates"}.at(static_cast<std::size_t>(operation));
}

std::string arrayInWords(MemorySpace space, const std::string& array) {
    return array.empty() ? nameOf(space) + " memory" : '`' + array + '`';
}

std::string perRequest(double count, const AccessCost& access) {
    return fmt::format("{:g}", std::round(10 * count / access.requests) / 10);
}

std::string numberWithArticle(double number) {
    const std::string digits = fmt::format("{:.0f}", number);
    return (digits.starts_with('8') || digits == "11" || digits == "18" ? "an " : "a ") + digits;
}

std::string describeAccess(const AccessCost& access) {
    const bool isGlobal = access.space == MemorySpace::Global;
    const std::string count = perRequest(access.transactions, access);
    const std::string meeting = perRequest(access.meetings, access);
    return fmt::format("{} {}{}: {} {}{} a request, ideal {}{}", verbOf(access.operation),
                       arrayInWords(access.space, access.array),
                       isGlobal || access.array.empty() ? "" : " (local)", count,
                       isGlobal ? "sector" : "pass",
                       count == "1" ? ""
                       : isGlobal   ? "s"
                                    : "es",
                       perRequest(access.ideal, access),
                       access.meetings > 0 && meeting != "1" ? fmt::format("; {} lanes meet", meeting) : "");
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
    return known != words.end() ? known->second : reason;
}

std::vector<Stall> stallsOf(std::span<const LineCost> lines) {
    std::map<std::string, double> sums;
    for (const LineCost& line : lines) {
        for (const Stall& stall : line.stalls) {
            sums[stallInWords(stall.reason)] += stall.samples;
        }
    }
    std::vector<Stall> stalls;
    stalls.reserve(sums.size());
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
    return fmt::format("This is a model of a GPU with waves of {}. The simulator saw {} of {} group{}.",
                       costs.wave, withThousands(seen), withThousands(groups), groups == 1 ? "" : "s");
}

} // namespace kernelscope
