#include "classroom/additions.hpp"

namespace kernelscope {

std::size_t AdditionRound::additions() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(writes, [](const LocalWrite& each) { return each.sources.size() > 1; }));
}

std::vector<AdditionRound> additionRoundsOf(const LineCosts& costs) {
    constexpr std::uint64_t mostElements = 128;
    std::vector<AdditionRound> rounds;
    std::optional<std::pair<std::uint64_t, bool>> round;
    for (const LocalWrite& write : costs.writes) {
        const auto isBeyond = [](std::uint64_t element) { return element >= mostElements; };
        if (write.sources == std::vector{write.element} || isBeyond(write.element) ||
            std::ranges::any_of(write.sources, isBeyond)) {
            continue;
        }
        // A value that is set and then changed before the next barrier would not be seen without a row of its
        // own.
        const bool isPassing =
            write.sources.empty() && std::ranges::any_of(costs.writes, [&](const LocalWrite& other) {
                return &other > &write && other.round == write.round && other.element == write.element;
            });
        if (const std::pair own(write.round, isPassing); std::exchange(round, own) != own) {
            rounds.push_back(rounds.empty() ? AdditionRound() : AdditionRound{rounds.back().values});
        }
        std::vector<std::optional<double>>& values = rounds.back().values;
        values.resize(std::max<std::size_t>(values.size(), write.element + 1));
        values[write.element] = write.value;
        rounds.back().writes.push_back(write);
    }
    return rounds;
}

} // namespace kernelscope
