#include "classroom/focus.hpp"

#include "inspect/lines/line_weights.hpp"
#include "inspect/lines/line_words.hpp"

namespace kernelscope {

std::optional<AccessFocus> accessFocusOf(const LessonRun& run, const LineCosts& costs) {
    const auto weight = [](const AccessCost& each) {
        return std::pair(wastedCycles(each) + queuedCycles(each), each.transactions);
    };
    std::optional<AccessFocus> best;
    for (const LineCost& line : costs.lines) {
        for (const AccessCost& access : line.accesses) {
            const bool matches = run.focus.empty() ||
                                 run.focus == fmt::format("{} {}", verbOf(access.operation), access.array);
            if (matches && (!best || weight(access) > weight(*best->access))) {
                best = {&line, &access};
            }
        }
    }
    return best;
}

std::size_t AdditionRound::additions() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(writes, [](const LocalWrite& each) { return each.sources.size() > 1; }));
}

std::vector<AdditionRound> additionRoundsOf(const LineCosts& costs) {
    constexpr std::uint64_t mostElements = 128;
    std::vector<AdditionRound> rounds;
    std::optional<std::uint64_t> round;
    for (const LocalWrite& write : costs.writes) {
        const auto isBeyond = [](std::uint64_t element) { return element >= mostElements; };
        if (write.sources == std::vector{write.element} || isBeyond(write.element) ||
            std::ranges::any_of(write.sources, isBeyond)) {
            continue;
        }
        if (std::exchange(round, write.round) != write.round) {
            rounds.push_back(rounds.empty() ? AdditionRound() : AdditionRound{rounds.back().values});
        }
        std::vector<std::optional<double>>& values = rounds.back().values;
        values.resize(std::max<std::size_t>(values.size(), write.element + 1));
        values[write.element] = write.value;
        rounds.back().writes.push_back(write);
    }
    return rounds;
}

TimeSpan steadySpanOf(const Recording& program) {
    TimeSpan span;
    std::uint64_t count = 0;
    for (const Activity& activity : program.activities) {
        if (activity.kind == ksr::Kind::Launch) {
            ++count;
            span = {count <= 2 ? activity.call.start : span.start, std::max(span.end, activity.span().end)};
        }
    }
    return span;
}

std::uint64_t launchCountOf(const Recording& program) {
    return static_cast<std::uint64_t>(
        std::ranges::count(program.activities, ksr::Kind::Launch, &Activity::kind));
}

} // namespace kernelscope
