#include "search/insight.hpp"

namespace kernelscope {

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
}

std::vector<Insight::Effect> Insight::effects() const {
    constexpr double asGoodFactor = 1.02;
    std::vector<Effect> effects;
    for (const auto& [name, times] : bestTimes_) {
        std::multimap<double, std::string> byTime;
        for (const auto& [value, microseconds] : times) {
            byTime.emplace(microseconds / improvements_.back().microseconds, value);
        }
        Effect effect{name};
        for (const auto& [factor, value] : byTime) {
            if (factor > asGoodFactor) {
                effect.costOfOthers = factor;
                break;
            }
            effect.bestValues.push_back(value);
        }
        if (times.size() > 1) {
            effects.insert(
                std::ranges::upper_bound(effects, effect.costOfOthers, std::greater(), &Effect::costOfOthers),
                effect);
        }
    }
    return effects;
}

} // namespace kernelscope
