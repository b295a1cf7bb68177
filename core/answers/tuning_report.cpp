#include "answers/tuning_report.hpp"

namespace kernelscope {
namespace {

/// The row's variant, settings and time, such as "wave, grid 1024, group 256: 347 µs".
std::string settingsAndTimeOf(const Result& row) {
    std::string text = row.variant + ", ";
    if (row.isFromJobFile && !row.parameters.empty()) {
        text += formatParameters(row.parameters) + ", ";
    }
    return text + fmt::format("{}: {}", row.dispatchText(), formatTime(row.medianUs.value_or(0)));
}

/// Adds notes on the best candidate: its settings, its speed and any doubt about it. `label` is "Winner:" or
/// "Best so far:".
void addBestCandidate(Report& report, const std::string& label, const Result& row) {
    std::string text = settingsAndTimeOf(row);
    if (row.isFromJobFile && row.gflopPerS) {
        text += fmt::format(", {} GFLOP/s", formatRounded(*row.gflopPerS, 3));
    }
    if (row.gbPerS) {
        text += fmt::format(", {} GB/s", formatRounded(*row.gbPerS, 3));
    }
    report.notes.push_back({.headline = label, .text = text, .isVerbatim = true});
    if (row.status == Status::Unchecked) {
        report.notes.push_back({.text = "Its output is unchecked, so it may be fast because it is wrong.",
                                .tone = Tone::Caution});
    }
    if (row.isFromJobFile && row.status == Status::Passed && !row.message.empty()) {
        report.notes.push_back({.headline = "Note:", .text = row.message, .isVerbatim = true});
    }
}

/// A sentence that compares the winner with `untuned`, the row of what would run without tuning.
std::string gainOfTuning(const Result& winner, const Result& untuned) {
    // If the user has edited a copy of a built-in kernel, `untuned` is that copy with its default dispatch,
    // and not the variant that auto would run. A row's `source` is empty for an unchanged built-in kernel.
    const bool isEdited = !untuned.source.empty();
    if (untuned.tuning == TuningRole::Winner && isEdited) {
        return "The winner is what this source runs with anyway.";
    }
    if (untuned.tuning == TuningRole::Winner) {
        return "The winner is what auto runs without tuning.";
    }
    const double winnerUs = winner.medianUs.value_or(0);
    const double untunedUs = untuned.medianUs.value_or(0);
    return fmt::format("Without tuning, {} takes {}: {:.2f} times as long.",
                       isEdited ? "this source" : "auto", formatTime(untunedUs), untunedUs / winnerUs);
}

/// A sentence on how the best time fell during the search. It leaves out improvements of under 2%, which are
/// mostly noise, but always names the last one.
std::string improvementsText(const std::vector<Insight::Improvement>& improvements) {
    constexpr double shownBelowFactor = 0.98;
    std::vector<std::string> steps;
    double shownUs = std::numeric_limits<double>::infinity();
    for (const Insight::Improvement& step : improvements) {
        const bool isLast = &step == &improvements.back();
        if (step.microseconds < shownBelowFactor * shownUs || isLast) {
            steps.push_back(fmt::format("{} after {}", formatTime(step.microseconds), step.tried));
            shownUs = step.microseconds;
        }
    }
    return fmt::format("The best time by the number of candidates: {}.", fmt::join(steps, ", "));
}

} // namespace

Report reportOf(const TuningOutcome& outcome) {
    Report report{.headline = fmt::format("{}: tried {} of {} {}.", outcome.problem,
                                          withThousands(outcome.triedCount), outcome.countText(),
                                          outcome.viableCount == 1 ? "candidate" : "candidates")};
    if (!outcome.winner) {
        report.headline += outcome.isUnfinished ? " It was cancelled." : " None passed.";
        if (outcome.bestSoFar) {
            addBestCandidate(report, "Best so far:", *outcome.bestSoFar);
        }
        return report;
    }
    addBestCandidate(report, "Winner:", *outcome.winner);
    for (const Result& row : outcome.tied) {
        report.notes.push_back(
            {.headline = "Tied with it:", .text = settingsAndTimeOf(row), .isVerbatim = true});
    }
    // `edges` names the parameters whose winning value is the first or the last that the job file lists.
    if (!outcome.edges.empty()) {
        report.notes.push_back(
            {.text = fmt::format("It is at the end of the list for {}, so values beyond may be faster.",
                                 fmt::join(outcome.edges, ", ")),
             .isVerbatim = true});
    }
    // `standard` is the row of what would run without tuning, if that was among the candidates.
    if (outcome.standard && outcome.winner->medianUs > 0) {
        report.notes.push_back({.text = gainOfTuning(*outcome.winner, *outcome.standard)});
    }
    return report;
}

std::vector<Report> sectionsOfInsight(const TuningOutcome& outcome) {
    Table table{
        {{"Parameter"}, {"Best values"}, {"Best that was tried with another", Table::Content::Numbers}}};
    for (const Insight::Effect& effect : outcome.reliableEffects()) {
        table.rows.push_back({effect.cells()});
    }
    if (table.rows.empty()) {
        return {};
    }
    const Note improvements{.text = improvementsText(outcome.insight.improvements())};
    return {Report{.tables = {table}}, Report{.notes = {improvements}}};
}

std::vector<Report> sectionsOf(const SizeComparison& comparison) {
    Table table{{{"Size"},
                 {"Winner"},
                 {"Time", Table::Content::Numbers},
                 {"Best over all sizes", Table::Content::Numbers}}};
    for (const SizeComparison::Size& size : comparison.sizes) {
        table.rows.push_back({size.cells()});
    }
    const Note overall{.text = comparison.verdict(), .isVerbatim = true};
    return {Report{.headline = "The winner for each size on " + comparison.device + ':', .tables = {table}},
            Report{.notes = {overall}}};
}

} // namespace kernelscope
