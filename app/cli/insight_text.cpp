#include "insight_text.hpp"

#include "text_table.hpp"

namespace kernelscope {
namespace {

/// With fewer candidates, the effects of the parameters cannot be told apart.
constexpr std::size_t fewestTelling = 16;
constexpr std::size_t fewestForEachParameter = 4;

/// Leaves out the steps of under 2%, which are mostly noise, unless they are the last.
std::string improvementsText(const std::vector<Insight::Improvement>& improvements) {
    std::vector<std::string> steps;
    double shownUs = std::numeric_limits<double>::infinity();
    for (const Insight::Improvement& step : improvements) {
        if (step.microseconds < 0.98 * shownUs || &step == &improvements.back()) {
            steps.push_back(fmt::format("{} after {}", formatTime(step.microseconds), step.tried));
            shownUs = step.microseconds;
        }
    }
    return fmt::format("The best time by the number of candidates: {}.\n", fmt::join(steps, ", "));
}

} // namespace

std::string insightTextOf(const TuningOutcome& outcome) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& [parameter, bestValues, costOfOthers] : outcome.insight.effects()) {
        rows.push_back(
            {parameter, fmt::to_string(fmt::join(bestValues, ", ")),
             costOfOthers ? fmt::format("{:.0f}% slower", 100 * (*costOfOthers - 1)) : "no other was timed"});
    }
    if (rows.empty() || outcome.triedCount < std::max(fewestTelling, fewestForEachParameter * rows.size())) {
        return "";
    }
    TextTable table({{"Parameter"}, {"Best values"}, {"Best that was tried with another", true}});
    return table.whole(rows) + improvementsText(outcome.insight.improvements());
}

} // namespace kernelscope
