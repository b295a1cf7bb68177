#include "search/insight.hpp"

namespace kernelscope {

CandidateKey CandidateKey::of(const Result& row) {
    return {formatParameters(row.parameters), formatExtent(row.givenDispatch().group)};
}

std::string CandidateKey::describe() const {
    if (parameters.empty() && group.empty()) {
        return "the only candidate";
    }
    if (group.empty()) {
        return parameters;
    }
    if (parameters.empty()) {
        return "group " + group;
    }
    return fmt::format("{}, group {}", parameters, group);
}

std::vector<std::string> Insight::Effect::cells() const {
    std::string cost = "none was slower";
    if (costOfOthers) {
        cost = formatLoss(*costOfOthers);
    }
    return {parameter, fmt::to_string(fmt::join(bestValues, ", ")), cost};
}

void Insight::add(const Result& row, std::size_t tried) {
    const double microseconds = row.medianUs.value_or(0);
    if (microseconds <= 0) {
        return;
    }
    if (improvements_.empty() || microseconds < improvements_.back().microseconds) {
        improvements_.push_back({tried, microseconds});
    }
    for (const auto& [name, value] : row.parameters) {
        std::map<std::string, double>& bestByValue = bestTimes_[name];
        if (!bestByValue.contains(value) || microseconds < bestByValue.at(value)) {
            bestByValue[value] = microseconds;
        }
    }
    if (row.isFromJobFile) {
        runs_[CandidateKey::of(row)] = CandidateRun::of(row);
    }
}

std::vector<Insight::Effect> Insight::effects(const ParameterList& winner) const {
    constexpr double asGoodFactor = 1.02;
    std::vector<Effect> effects;
    for (const auto& [name, times] : bestTimes_) {
        // `times` has the best time for each value of this parameter. With one value, nothing can be
        // compared.
        if (times.size() < 2) {
            continue;
        }
        // The parameter's values, by their best time divided by the best time of all, which is that of the
        // last improvement.
        std::multimap<double, std::string> byTime;
        for (const auto& [value, microseconds] : times) {
            byTime.emplace(microseconds / improvements_.back().microseconds, value);
        }
        Effect effect{name};
        for (const auto& [factor, value] : byTime) {
            if (factor <= asGoodFactor || std::ranges::count(winner, Parameter{name, value}) > 0) {
                effect.bestValues.push_back(value);
            } else if (!effect.costOfOthers) {
                // The values come fastest first, so this is the best of the rest.
                effect.costOfOthers = factor;
            }
        }
        // The effects stay sorted by cost, the highest first.
        const auto place =
            std::ranges::upper_bound(effects, effect.costOfOthers, std::greater(), &Effect::costOfOthers);
        effects.insert(place, effect);
    }
    return effects;
}

std::string formatLoss(double factor) {
    constexpr double smallestVisibleLoss = 1.005; // A smaller one would be rounded to "0% slower".
    if (factor < smallestVisibleLoss) {
        return "as fast";
    }
    if (factor < 2) {
        return fmt::format("{:.0f}% slower", 100 * (factor - 1));
    }
    return formatRounded(factor, 3) + " times as slow";
}

} // namespace kernelscope
