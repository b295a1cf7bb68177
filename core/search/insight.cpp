#include "search/insight.hpp"

namespace kernelscope {

CandidateKey CandidateKey::of(const Result& row) {
    return {formatParameters(row.parameters), formatExtent(row.request().group)};
}

std::string CandidateKey::describe() const {
    if (group.empty()) {
        return parameters.empty() ? "the only candidate" : parameters;
    }
    return fmt::format("{}{}group {}", parameters, parameters.empty() ? "" : ", ", group);
}

std::vector<std::string> Insight::Effect::cells() const {
    return {parameter, fmt::to_string(fmt::join(bestValues, ", ")),
            costOfOthers ? formatLoss(*costOfOthers) : "none was slower"};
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
        double& best = bestTimes_[name].try_emplace(value, microseconds).first->second;
        best = std::min(best, microseconds);
    }
    if (row.isFromJobFile) {
        runs_[CandidateKey::of(row)] = CandidateRun::of(row);
    }
}

std::vector<Insight::Effect> Insight::effects(const ParameterList& winner) const {
    constexpr double asGoodFactor = 1.02;
    std::vector<Effect> effects;
    for (const auto& [name, times] : bestTimes_) {
        std::multimap<double, std::string> byTime;
        for (const auto& [value, microseconds] : times) {
            byTime.emplace(microseconds / improvements_.back().microseconds, value);
        }
        Effect effect{name};
        for (const auto& [factor, value] : byTime) {
            if (factor <= asGoodFactor || std::ranges::count(winner, Parameter{name, value}) > 0) {
                effect.bestValues.push_back(value);
            } else if (!effect.costOfOthers) {
                effect.costOfOthers = factor;
            }
        }
        if (times.size() > 1) {
            effects.insert(
                std::ranges::upper_bound(effects, effect.costOfOthers, std::greater(), &Effect::costOfOthers),
                effect);
        }
    }
    return effects;
}

std::string formatLoss(double factor) {
    if (factor < 1.005) {
        return "as fast";
    }
    return factor < 2 ? fmt::format("{:.0f}% slower", 100 * (factor - 1))
                      : formatRounded(factor, 3) + " times as slow";
}

} // namespace kernelscope
