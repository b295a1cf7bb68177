#include "insight_text.hpp"

#include "text_table.hpp"

namespace kernelscope {
namespace {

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
    std::ranges::transform(outcome.reliableEffects(), std::back_inserter(rows), &Insight::Effect::cells);
    if (rows.empty()) {
        return "";
    }
    TextTable table({{"Parameter"}, {"Best values"}, {"Best that was tried with another", true}});
    return table.whole(rows) + improvementsText(outcome.insight.improvements());
}

std::string sizesTextOf(const SizeComparison& comparison) {
    std::vector<std::vector<std::string>> rows;
    std::ranges::transform(comparison.sizes, std::back_inserter(rows), &SizeComparison::Size::cells);
    TextTable table({{"Size"}, {"Winner"}, {"Time", true}, {"Best over all sizes", true}});
    return fmt::format("The winner for each size on {}:\n{}{}\n", comparison.device, table.whole(rows),
                       comparison.verdict());
}

} // namespace kernelscope
