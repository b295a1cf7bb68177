#include "search/confirmation.hpp"

#include "model/paired_comparison.hpp"
#include "paired/pooling.hpp"

namespace kernelscope {
namespace {

/// Among medians within this factor of the lowest, the first finalist wins. That keeps the winner repeatable.
constexpr double repeatableWinnerFactor = 1.005;
/// The threshold of the PairedComparison that decides whether a finalist is slower than the winner.
constexpr double tieThresholdPercent = 1;

/// Empty if no finalist has passed.
std::optional<std::size_t> positionOfWinner(std::span<const CandidateRow> finalists) {
    double fastestUs = std::numeric_limits<double>::infinity();
    for (const CandidateRow& finalist : finalists) {
        fastestUs = std::min(fastestUs, timeOrInfinity(finalist.row));
    }
    for (std::size_t position = 0; position < finalists.size(); ++position) {
        const Result& row = finalists[position].row;
        if (isMeasured(row.status) && timeOrInfinity(row) <= repeatableWinnerFactor * fastestUs) {
            return position;
        }
    }
    return std::nullopt;
}

} // namespace

double timeOrInfinity(const Result& row) {
    if (!isMeasured(row.status)) {
        return std::numeric_limits<double>::infinity();
    }
    return row.medianUs.value_or(0);
}

Confirmation::Confirmation(std::span<const std::size_t> measured, std::span<const std::size_t> untried) {
    for (const std::size_t candidate : measured) {
        finalists_.push_back({.candidate = candidate});
    }
    for (const std::size_t candidate : untried) {
        finalists_.push_back({.candidate = candidate, .wasUntried = true});
    }
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t position = 0; position < finalists_.size(); ++position) {
            schedule_.push_back(position);
        }
    }
}

std::optional<std::size_t> Confirmation::next() const {
    if (schedule_.empty()) {
        return std::nullopt;
    }
    return finalists_[schedule_.front()].candidate;
}

void Confirmation::record(Result row) {
    const std::size_t position = schedule_.front();
    schedule_.pop_front();
    Finalist& finalist = finalists_[position];
    // A finalist leaves early if it fails, or if it had never been timed and turns out far from the best.
    const bool isFirstTiming = finalist.wasUntried && finalist.rounds.empty();
    const bool isFarBehind = timeOrInfinity(row) > nearBestFactor * bestRoundUs_;
    if (!isMeasured(row.status) || (isFirstTiming && isFarBehind)) {
        // The finalist gets no further rounds.
        std::erase(schedule_, position);
    }
    bestRoundUs_ = std::min(bestRoundUs_, timeOrInfinity(row));
    finalist.rounds.push_back(std::move(row));
}

bool Confirmation::isTied(const Finalist& finalist, const Finalist& winner) {
    // A candidate that was dropped early has only one round, and a single pair cannot show a tie.
    if (finalist.rounds.size() < rounds || winner.rounds.size() < rounds) {
        return false;
    }
    PairedComparison comparison;
    for (std::size_t round = 0; round < winner.rounds.size(); ++round) {
        comparison.add({.baselineUs = timeOrInfinity(winner.rounds[round]),
                        .candidateUs = timeOrInfinity(finalist.rounds[round])});
    }
    return comparison.verdict(tieThresholdPercent) != SpeedVerdict::Slower;
}

std::vector<CandidateRow> Confirmation::verdict() const {
    std::vector<CandidateRow> rows;
    for (const Finalist& finalist : finalists_) {
        // One row with the samples of all rounds, or the row of the round that failed.
        Result row = withAllSamples(finalist.rounds);
        row.tuning = TuningRole::Finalist;
        rows.push_back({finalist.candidate, std::move(row)});
    }
    const std::optional<std::size_t> winner = positionOfWinner(rows);
    if (!winner) {
        return rows;
    }
    for (std::size_t position = 0; position < rows.size(); ++position) {
        Result& row = rows[position].row;
        if (position == *winner) {
            row.tuning = TuningRole::Winner;
        } else if (isMeasured(row.status) && isTied(finalists_[position], finalists_[*winner])) {
            row.tuning = TuningRole::Tied;
        }
    }
    // Put the winner last, where it is easy to find in the table or file.
    const auto winnersRow = rows.begin() + static_cast<std::ptrdiff_t>(*winner);
    std::rotate(winnersRow, std::next(winnersRow), rows.end());
    return rows;
}

} // namespace kernelscope
