#include "search/tuning_outcome.hpp"

namespace kernelscope {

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
    constexpr std::size_t fewestTried = 16;
    constexpr std::size_t fewestTriedPerParameter = 4;
    ParameterList winnersParameters;
    if (winner) {
        winnersParameters = winner->parameters;
    }
    // An effect says how much one parameter matters: which of its values were best, and how much slower the
    // others were. The winner's values always count among the best.
    std::vector<Insight::Effect> effects = insight.effects(winnersParameters);
    if (triedCount < std::max(fewestTried, fewestTriedPerParameter * effects.size())) {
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

} // namespace kernelscope
