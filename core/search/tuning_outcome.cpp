#include "search/tuning_outcome.hpp"

namespace kernelscope {
namespace {

std::string shapeOf(const Result& row) {
    return fmt::format("{}, {}{}", row.variant,
                       row.isFromJobFile && !row.parameters.empty() ? formatParameters(row.parameters) + ", "
                                                                    : "",
                       row.dispatchText());
}

double medianUsOf(const Result& row) {
    return row.medianUs.value_or(0);
}

std::string timeOf(const Result& row) {
    return formatRounded(medianUsOf(row)) + " µs";
}

std::string speedOf(const Result& row) {
    std::string text = fmt::format("{}: {}", shapeOf(row), timeOf(row));
    text +=
        row.isFromJobFile && row.gflopPerS ? fmt::format(", {} GFLOP/s", formatRounded(*row.gflopPerS)) : "";
    text += row.gbPerS ? fmt::format(", {} GB/s", formatRounded(*row.gbPerS)) : "";
    text += row.status == Status::Unchecked
                ? "\nIts output is unchecked, so it may be fast because it is wrong."
                : "";
    text += row.isFromJobFile && row.status == Status::Passed && !row.message.empty()
                ? "\nNote: " + row.message
                : "";
    return text;
}

} // namespace

void TuningOutcome::addFinalist(const Result& row) {
    if (row.tuning == TuningRole::Winner) {
        winner = row;
    } else if (isMeasured(row.status)) {
        (row.tuning == TuningRole::Tied ? tied : outrun).push_back(row);
    }
}

std::vector<Insight::Effect> TuningOutcome::tellingEffects() const {
    constexpr std::size_t fewest = 16;
    constexpr std::size_t fewestForEachParameter = 4;
    std::vector<Insight::Effect> effects = insight.effects(winner ? winner->parameters : ParameterList());
    if (triedCount < std::max(fewest, fewestForEachParameter * effects.size())) {
        effects.clear();
    }
    return effects;
}

std::string TuningOutcome::countText() const {
    return (isCountExact ? "" : "at most ") + withThousands(viableCount);
}

std::string TuningOutcome::describe() const {
    const std::string effort =
        fmt::format("{}: tried {} of {} candidate{}.", problem, withThousands(triedCount), countText(),
                    viableCount == 1 ? "" : "s");
    if (!winner) {
        return effort + (isUnfinished ? " It was cancelled." : " None passed.") +
               (bestSoFar ? "\nBest so far: " + speedOf(*bestSoFar) : "");
    }
    std::string text = fmt::format("{}\nWinner: {}", effort, speedOf(*winner));
    for (const Result& row : tied) {
        text += fmt::format("\nTied with it: {}: {}", shapeOf(row), timeOf(row));
    }
    text += edges.empty()
                ? ""
                : fmt::format("\nIt is at the end of the list for {}, so values beyond may be faster.",
                              fmt::join(edges, ", "));
    if (!standard) {
        return text;
    }
    // An edited copy is compared with its own default shape, and not with the variant that auto would run.
    const bool isEdited = !standard->source.empty();
    if (standard->tuning == TuningRole::Winner) {
        text += isEdited ? "\nThe winner is what this source runs with anyway."
                         : "\nThe winner is what auto runs without tuning.";
    } else if (medianUsOf(*winner) > 0) {
        text += fmt::format("\nWithout tuning, {} takes {}: {:.3f} times as long.",
                            isEdited ? "this source" : "auto", timeOf(*standard),
                            medianUsOf(*standard) / medianUsOf(*winner));
    }
    return text;
}

} // namespace kernelscope
