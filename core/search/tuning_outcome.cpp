#include "search/tuning_outcome.hpp"

namespace kernelscope {
namespace {

/// The variant, a job file's parameters, and the dispatch.
std::string shapeOf(const Result& row) {
    if (row.isFromJobFile && !row.parameters.empty()) {
        return fmt::format("{}, {}, {}", row.variant, formatParameters(row.parameters), row.dispatchText());
    }
    return fmt::format("{}, {}", row.variant, row.dispatchText());
}

double medianUsOf(const Result& row) {
    return row.medianUs.value_or(0);
}

std::string timeOf(const Result& row) {
    return formatRounded(medianUsOf(row)) + " µs";
}

std::string speedOf(const Result& row) {
    std::string text = fmt::format("{}: {}", shapeOf(row), timeOf(row));
    if (row.isFromJobFile && row.gflopPerS) {
        text += fmt::format(", {} GFLOP/s", formatRounded(*row.gflopPerS));
    }
    if (row.gbPerS) {
        text += fmt::format(", {} GB/s", formatRounded(*row.gbPerS));
    }
    if (row.status == Status::Unchecked) {
        text += "\nIts output is unchecked, so it may be fast because it is wrong.";
    }
    if (row.isFromJobFile && row.status == Status::Passed && !row.message.empty()) {
        text += "\nNote: " + row.message;
    }
    return text;
}

/// A line on what tuning has gained, with its line break in front. Empty if the winner has no time.
std::string gainOverUntuned(const Result& winner, const Result& untuned) {
    // An edited copy is compared with its own default shape, and not with the variant that auto would run.
    const bool isEdited = !untuned.source.empty();
    if (untuned.tuning == TuningRole::Winner) {
        if (isEdited) {
            return "\nThe winner is what this source runs with anyway.";
        }
        return "\nThe winner is what auto runs without tuning.";
    }
    if (medianUsOf(winner) > 0) {
        return fmt::format("\nWithout tuning, {} takes {}: {:.3f} times as long.",
                           isEdited ? "this source" : "auto", timeOf(untuned),
                           medianUsOf(untuned) / medianUsOf(winner));
    }
    return "";
}

} // namespace

void TuningOutcome::addFinalist(const Result& row) {
    if (row.tuning == TuningRole::Winner) {
        winner = row;
    } else if (isMeasured(row.status) && row.tuning == TuningRole::Tied) {
        tied.push_back(row);
    } else if (isMeasured(row.status)) {
        slower.push_back(row);
    }
}

const std::optional<Result>& TuningOutcome::best() const {
    if (winner) {
        return winner;
    }
    return bestSoFar;
}

std::vector<Insight::Effect> TuningOutcome::reliableEffects() const {
    constexpr std::size_t fewest = 16;
    constexpr std::size_t fewestForEachParameter = 4;
    ParameterList winnersParameters;
    if (winner) {
        winnersParameters = winner->parameters;
    }
    std::vector<Insight::Effect> effects = insight.effects(winnersParameters);
    if (triedCount < std::max(fewest, fewestForEachParameter * effects.size())) {
        effects.clear();
    }
    return effects;
}

std::string TuningOutcome::countText() const {
    if (isCountExact) {
        return withThousands(viableCount);
    }
    return "at most " + withThousands(viableCount);
}

std::string TuningOutcome::describe() const {
    std::string text = fmt::format("{}: tried {} of {} candidate{}.", problem, withThousands(triedCount),
                                   countText(), viableCount == 1 ? "" : "s");
    if (!winner) {
        text += isUnfinished ? " It was cancelled." : " None passed.";
        if (bestSoFar) {
            text += "\nBest so far: " + speedOf(*bestSoFar);
        }
        return text;
    }
    text += "\nWinner: " + speedOf(*winner);
    for (const Result& row : tied) {
        text += fmt::format("\nTied with it: {}: {}", shapeOf(row), timeOf(row));
    }
    if (!edges.empty()) {
        text += fmt::format("\nIt is at the end of the list for {}, so values beyond may be faster.",
                            fmt::join(edges, ", "));
    }
    if (standard) {
        text += gainOverUntuned(*winner, *standard);
    }
    return text;
}

} // namespace kernelscope
