#include "classroom/conclusions.hpp"

#include "classroom/additions.hpp"
#include "classroom/focus.hpp"
#include "classroom/program_pace.hpp"
#include "inspect/lines/line_findings.hpp"
#include "jobs/file/expression.hpp"
#include "jobs/file/job_file.hpp"
#include "recording/time_use.hpp"

#include <cmath>
#include <numeric>

namespace kernelscope {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// Returns the smallest size from which `rows` always beat the host baseline, or 0 if they lose at the
/// largest size.
double winsFrom(const std::vector<Result>& rows, const std::vector<Result>& host) {
    double from = 0;
    for (const Result& row : rows) {
        const auto rival = std::ranges::find(host, row.size, &Result::size);
        if (rival == host.end() || !row.medianUs || !rival->medianUs) {
            return unknown;
        }
        from = row.medianUs >= rival->medianUs ? 0 : from > 0 ? from : static_cast<double>(row.size);
    }
    return rows.empty() ? unknown : from;
}

void addRunVariables(const std::string& name, const Result& row, Variables& variables) {
    const auto set = [&](const char* suffix, const auto& value) {
        variables[name + suffix] = value ? static_cast<double>(*value) : unknown;
    };
    const bool hasRun = isMeasured(row.status) || row.status == Status::Mismatch;
    const std::uint64_t group = row.group().value_or(Extent{0}).volume();
    set("_us", row.medianUs);
    set("_gbps", row.gbPerS);
    set("_percent", row.percentOfCopy);
    set("_wave", row.wave);
    set("_units", row.computeUnits);
    set("_size", hasRun ? std::optional(row.size) : std::nullopt);
    set("_passed", hasRun ? std::optional(row.status == Status::Passed) : std::nullopt);
    set("_group", hasRun && group > 0 ? std::optional(group) : std::nullopt);
    set("_groups",
        hasRun && group > 0 ? std::optional(row.grid().value_or(Extent()).volume() / group) : std::nullopt);
}

void addRequestVariables(const LessonRun& run, const LineCosts* costs, Variables& variables) {
    const auto [line, access] =
        costs != nullptr ? accessFocusOf(run, *costs).value_or(AccessFocus()) : AccessFocus();
    const auto set = [&](const char* suffix, double value) { variables[run.name + suffix] = value; };
    for (const char* suffix : {"_line", "_transactions", "_ideal", "_meeting", "_lanes", "_findings"}) {
        set(suffix, unknown);
    }
    if (access != nullptr) {
        set("_line", real(line->place.line));
        set("_transactions", real(access->example.transactions()));
        set("_ideal", real(access->example.idealTransactions()));
        set("_meeting", real(access->example.largestMeeting()));
        set("_lanes", std::round(100 * costs->activeShare(*line)));
        set("_findings", real(findingsOf(*costs).size()));
    }
}

void addProgramVariables(const std::string& name, const Recording& program, Variables& variables) {
    const TimeUse use = timeUseOf(program, steadySpanOf(program));
    const std::uint64_t launches = launchCountOf(program);
    variables[name + "_launches"] = real(launches);
    variables[name + "_us"] = launches > 1 ? use.range.microseconds() / real(launches - 1) : unknown;
    variables[name + "_busy"] = std::round(use.percentOf(use.partsUs[TimeUse::Kernels]));
}

void addAdditionVariables(const LineCosts& costs, Variables& variables) {
    variables["levels"] = variables["work"] = 0;
    for (const AdditionRound& round : additionRoundsOf(costs)) {
        variables["levels"] += round.additions() > 0 ? 1 : 0;
        variables["work"] += real(round.additions());
    }
}

Variables variablesOf(const LessonStep& step, const StepOutcome& outcome) {
    const auto rowsOf = [&](std::size_t run) {
        return run < outcome.rows.size() ? outcome.rows[run] : std::vector<Result>();
    };
    const auto host =
        static_cast<std::size_t>(std::ranges::find_if(step.runs, &LessonRun::isHost) - step.runs.begin());
    Variables variables{{"levels", unknown}, {"work", unknown},   {"passes", unknown}, {"fullest", unknown},
                        {"pixels", unknown}, {"faults", unknown}, {"line", unknown}};
    for (std::size_t run = 0; run < step.runs.size(); ++run) {
        addRunVariables(step.runs[run].name, rowsOf(run).empty() ? Result() : rowsOf(run).back(), variables);
        variables[step.runs[run].name + "_wins"] = winsFrom(rowsOf(run), rowsOf(host));
        addRequestVariables(step.runs[run], outcome.costsOf(run).get(), variables);
        if (const auto& program = step.runs[run].program) {
            addProgramVariables(step.runs[run].name, *program, variables);
        }
    }
    if (const auto costs = outcome.costsOf(0); costs && step.display == Display::Additions) {
        addAdditionVariables(*costs, variables);
    }
    if (!outcome.frames.empty()) {
        variables["levels"] = variables["work"] = variables["passes"] = 0;
    }
    for (const Frame& frame : outcome.frames) {
        variables["passes"] += !frame.isAtBarrier && !frame.groups.empty() ? 1 : 0;
        variables["levels"] += frame.isRound() ? 1 : 0;
        variables["work"] += frame.isAtBarrier ? static_cast<double>(frame.activeCount()) : 0;
    }
    if (!outcome.histogram.empty()) {
        variables["pixels"] = std::reduce(outcome.histogram.begin(), outcome.histogram.end());
        variables["fullest"] = std::ranges::max(outcome.histogram);
    }
    if (const auto& check = outcome.check; check && (check->isClean() || !check->faults.empty())) {
        variables["faults"] = static_cast<double>(check->faults.size());
        variables["line"] =
            check->faults.empty() ? unknown : static_cast<double>(check->faults.front().place.line);
    }
    return variables;
}

/// Formats a number for a conclusion. Fractions get about three digits, since more would not be repeatable.
std::string spoken(double value) {
    if (value == std::floor(value) && value >= 0 && value < 0x1p63) {
        const auto count = static_cast<std::uint64_t>(value);
        return count > 8192 ? formatCount(count) : fmt::to_string(count);
    }
    return fmt::format("{:.{}f}", value, std::abs(value) >= 100 ? 0 : std::abs(value) >= 10 ? 1 : 2);
}

/// Returns NaN if the expression uses a variable that is NaN (not measured).
double valueOf(const LocatedText& expression, const Variables& variables) {
    const auto value = static_cast<double>(
        onLine(expression.line, [&] { return Expression(expression.text).evaluate(variables); }));
    const bool lacksANumber = std::ranges::any_of(variables, [&](const auto& entry) {
        return std::isnan(entry.second) && mentions({&expression, 1}, entry.first);
    });
    return lacksANumber ? unknown : value;
}

std::optional<std::string> filledIn(const LocatedText& pattern, const Variables& variables) {
    bool isKnown = true;
    std::string text = pattern.text;
    for (std::size_t open = 0; (open = text.find('{')) != std::string::npos;) {
        const std::size_t length = std::min(text.find('}', open), text.size()) - open;
        const double value = valueOf({text.substr(open + 1, length - 1), pattern.line}, variables);
        isKnown = isKnown && std::isfinite(value);
        text.replace(open, length + 1, spoken(value));
    }
    return isKnown ? std::optional(text) : std::nullopt;
}

std::optional<StepConclusion> filledIn(const Conclusion& conclusion, const Variables& variables) {
    const bool holds = !conclusion.when.isGiven() || valueOf(conclusion.when, variables) > 0;
    const auto text = filledIn(conclusion.text, variables);
    const auto why = filledIn(conclusion.why, variables);
    return holds && text && why ? std::optional(StepConclusion{*text, *why}) : std::nullopt;
}

} // namespace

void StepOutcome::add(const LessonStep& step, std::size_t stepIndex, Result row) {
    rows.resize(step.runs.size());
    const auto run = std::ranges::find(step.runs, row.comment,
                                       [&](const LessonRun& each) { return runTag(stepIndex, each); });
    if (run == step.runs.end()) {
        return;
    }
    if (const double kernelUs = row.medianUs.value_or(0); run->countsTransfers && kernelUs > 0) {
        row.ciLowUs = row.ciHighUs = row.percentOfCopy = std::nullopt;
        row.setTiming({{kernelUs + row.uploadUs.value_or(0) + row.downloadUs.value_or(0)}}, row.bytes);
    }
    rows[static_cast<std::size_t>(run - step.runs.begin())].push_back(std::move(row));
}

const Result* StepOutcome::firstRow() const {
    // Callers want the device that the step ran on, so skip the host baseline.
    const auto found = std::ranges::find_if(
        rows, [](const auto& each) { return !each.empty() && each.front().device != hostDeviceName; });
    return found != rows.end() ? &found->front() : nullptr;
}

std::shared_ptr<const LineCosts> StepOutcome::costsOf(std::size_t run) const {
    return run < rows.size() && !rows[run].empty() ? rows[run].front().costs : nullptr;
}

StepOutcome recordedOutcome(const Lesson& lesson, std::size_t step) {
    StepOutcome outcome;
    for (const Result& row : lesson.recording) {
        outcome.add(lesson.steps.at(step), step, row);
    }
    return outcome;
}

std::optional<StepConclusion> conclusionOf(const LessonStep& step, const StepOutcome& outcome) {
    const Variables variables = variablesOf(step, outcome);
    for (const Conclusion& conclusion : step.conclusions) {
        if (auto text = filledIn(conclusion, variables)) {
            return text;
        }
    }
    return std::nullopt;
}

StepConclusion conclusionOrCause(const LessonStep& step, const StepOutcome& outcome) {
    std::string cause = outcome.problem;
    for (const std::vector<Result>& rows : outcome.rows) {
        const auto failed =
            std::ranges::find_if(rows, [](const Result& row) { return !isMeasured(row.status); });
        if (cause.empty() && failed != rows.end()) {
            cause = fmt::format("{}: {}: {}", failed->label(), nameOf(failed->status),
                                failed->message.substr(0, 300));
        }
    }
    for (std::size_t run = 0; run < step.runs.size() && cause.empty() && step.display == Display::Requests;
         ++run) {
        if (const auto costs = outcome.costsOf(run); costs && !accessFocusOf(step.runs[run], *costs)) {
            cause = fmt::format("no access of {} matches the focus {}", step.runs[run].name,
                                excerpt(step.runs[run].focus));
        }
    }
    return conclusionOf(step, outcome)
        .value_or(StepConclusion{cause.empty() ? "" : "This run gives no conclusion: " + cause});
}

void requireKnownNames(const LessonStep& step) {
    const Variables variables = variablesOf(step, {});
    for (const Conclusion& conclusion : step.conclusions) {
        filledIn(conclusion, variables);
    }
}

} // namespace kernelscope
