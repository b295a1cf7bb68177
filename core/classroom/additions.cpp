#include "classroom/additions.hpp"

namespace kernelscope {
namespace {

/// A picture of additions shows this many elements at most.
constexpr std::uint64_t mostShownElements = 128;

bool isWorthShowing(const LocalWrite& write) {
    const auto isOffThePicture = [](std::uint64_t element) { return element >= mostShownElements; };
    // `sources` are the elements of local memory that the value was computed from.
    const bool changesNothing = write.sources == std::vector{write.element};
    return !changesNothing && !isOffThePicture(write.element) &&
           std::ranges::none_of(write.sources, isOffThePicture);
}

/// Whether the write at `index` stores a value that does not come from local memory, and another write
/// replaces that value before the next barrier.
bool isOverwrittenInItsRound(const std::vector<LocalWrite>& writes, std::size_t index) {
    const LocalWrite& write = writes[index];
    if (!write.sources.empty()) {
        return false;
    }
    for (const LocalWrite& later : std::span(writes).subspan(index + 1)) {
        if (later.round == write.round && later.element == write.element) {
            return true;
        }
    }
    return false;
}

} // namespace

std::size_t AdditionRound::additions() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(writes, [](const LocalWrite& each) { return each.sources.size() > 1; }));
}

std::vector<AdditionRound> additionRoundsOf(const LineCosts& costs) {
    std::vector<AdditionRound> rounds;
    std::optional<std::pair<std::uint64_t, bool>> keyOfLastRound;
    for (std::size_t index = 0; index < costs.writes.size(); ++index) {
        const LocalWrite& write = costs.writes[index];
        if (!isWorthShowing(write)) {
            continue;
        }
        // A new round starts whenever this key changes. `write.round` is the number of barriers before the
        // write, so each barrier starts one. Values that are overwritten before the next barrier get a round
        // of their own, or they would never be seen.
        const std::pair key(write.round, isOverwrittenInItsRound(costs.writes, index));
        if (key != keyOfLastRound) {
            keyOfLastRound = key;
            AdditionRound next; // It starts with the memory as the round before has left it.
            if (!rounds.empty()) {
                next.values = rounds.back().values;
            }
            rounds.push_back(next);
        }
        std::vector<std::optional<double>>& values = rounds.back().values;
        values.resize(std::max<std::size_t>(values.size(), write.element + 1));
        values[write.element] = write.value;
        rounds.back().writes.push_back(write);
    }
    return rounds;
}

} // namespace kernelscope
