#include "search/final.hpp"

#include "paired/pooling.hpp"

namespace kernelscope {
namespace {

/// Within this factor the order is noise, so the first finalist wins. That keeps the winner repeatable.
constexpr double deadHeatFactor = 1.005;
constexpr double tieFactor = 1.01;

} // namespace

double timeOrInfinity(const Result& row) {
    return isMeasured(row.status) ? row.medianUs.value_or(0) : std::numeric_limits<double>::infinity();
}

Final::Final(std::span<const std::size_t> finalists, std::span<const std::size_t> guests) {
    for (const std::size_t candidate : finalists) {
        finalists_.push_back({candidate});
    }
    for (const std::size_t candidate : guests) {
        finalists_.push_back({candidate, true});
    }
    for (std::size_t turn = 0; turn < rounds * finalists_.size(); ++turn) {
        turns_.push_back(turn % finalists_.size());
    }
}

std::optional<std::size_t> Final::next() const {
    return turns_.empty() ? std::nullopt : std::optional(finalists_[turns_.front()].candidate);
}

void Final::record(Result row) {
    const std::size_t position = turns_.front();
    turns_.pop_front();
    Finalist& finalist = finalists_[position];
    if (!isMeasured(row.status) || (finalist.isGuest && finalist.rounds.empty() &&
                                    timeOrInfinity(row) > contenderFactor * bestRoundUs_)) {
        std::erase(turns_, position);
    }
    bestRoundUs_ = std::min(bestRoundUs_, timeOrInfinity(row));
    finalist.rounds.push_back(std::move(row));
}

std::vector<Entry> Final::verdict() const {
    std::vector<Entry> entries;
    double fastestUs = std::numeric_limits<double>::infinity();
    for (const Finalist& finalist : finalists_) {
        Result& row = entries.emplace_back(Entry{finalist.candidate, withAllSamples(finalist.rounds)}).row;
        row.tuning = TuningRole::Finalist;
        fastestUs = std::min(fastestUs, timeOrInfinity(row));
    }
    const auto winner = std::ranges::find_if(entries, [&](const Entry& entry) {
        return isMeasured(entry.row.status) && timeOrInfinity(entry.row) <= deadHeatFactor * fastestUs;
    });
    if (winner == entries.end()) {
        return entries;
    }
    const Finalist& best = finalists_[static_cast<std::size_t>(winner - entries.begin())];
    const double winnersWorstUs = timeOrInfinity(std::ranges::max(best.rounds, {}, timeOrInfinity));
    for (std::size_t index = 0; index < entries.size(); ++index) {
        Result& row = entries[index].row;
        const double bestRoundUs =
            timeOrInfinity(std::ranges::min(finalists_[index].rounds, {}, timeOrInfinity));
        if (isMeasured(row.status) && (timeOrInfinity(row) <= tieFactor * timeOrInfinity(winner->row) ||
                                       bestRoundUs <= winnersWorstUs)) {
            row.tuning = TuningRole::Tied;
        }
    }
    winner->row.tuning = TuningRole::Winner;
    // Put the winner last, where it is easy to find in the table or file.
    std::rotate(winner, std::next(winner), entries.end());
    return entries;
}

} // namespace kernelscope
