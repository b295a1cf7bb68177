// Turns the outcome of a lesson step into named variables, such as `narrow_us`, and evaluates the step's
// conclusions with them. The table of variables under "Lesson files" in docs/files.md defines each one, and
// must change with the add...Variables() functions here.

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

/// The value of a variable that the step has not measured. A conclusion that uses one is not shown.
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

template <typename T>
double valueOrUnknown(const std::optional<T>& value) {
    if (!value) {
        return unknown;
    }
    return static_cast<double>(*value);
}

/// Returns the smallest size from which `rows` always beat the host baseline, or 0 if they lose at the
/// largest size.
double winsFrom(const std::vector<Result>& rows, const std::vector<Result>& host) {
    if (rows.empty()) {
        return unknown;
    }
    double from = 0;
    for (const Result& row : rows) {
        const auto baseline = std::ranges::find(host, row.size, &Result::size);
        if (baseline == host.end() || !row.medianUs || !baseline->medianUs) {
            return unknown;
        }
        if (row.medianUs >= baseline->medianUs) {
            from = 0;
        } else if (from == 0) {
            from = real(row.size);
        }
    }
    return from;
}

/// Adds the variables of the run called `name`, from the last of its `rows`. Every name is defined even if
/// there is no row, so that requireKnownNames() can tell a misspelt name from one that was not measured.
void addRunVariables(const std::string& name, const std::vector<Result>& rows, Variables& variables) {
    const auto set = [&](const char* suffix, double value) { variables[name + suffix] = value; };
    for (const char* suffix :
         {"_us", "_gbps", "_percent", "_wave", "_units", "_size", "_passed", "_group", "_groups"}) {
        set(suffix, unknown);
    }
    if (rows.empty()) {
        return;
    }
    const Result& row = rows.back();
    set("_us", valueOrUnknown(row.medianUs));
    set("_gbps", valueOrUnknown(row.gbPerS));
    set("_percent", valueOrUnknown(row.percentOfCopy));
    set("_wave", valueOrUnknown(row.wave));
    set("_units", valueOrUnknown(row.computeUnits));
    const bool hasRun = isMeasured(row.status) || row.status == Status::Mismatch;
    if (!hasRun) {
        return;
    }
    set("_size", real(row.size));
    set("_passed", row.status == Status::Passed ? 1 : 0);
    const std::uint64_t groupSize = row.group().value_or(Extent{0}).volume(); // 0 if the row has no group.
    if (groupSize > 0) {
        set("_group", real(groupSize));
        set("_groups", real(row.grid().value_or(Extent()).volume() / groupSize));
    }
}

/// Adds the variables of the memory access that the lesson draws for this run. Most describe its most
/// wasteful request: the sectors or passes that it took, the fewest that would do, and the most lanes at one
/// address. `costs` is null unless the run was simulated.
void addRequestVariables(const LessonRun& run, const LineCosts* costs, Variables& variables) {
    const auto set = [&](const char* suffix, double value) { variables[run.name + suffix] = value; };
    for (const char* suffix : {"_line", "_transactions", "_ideal", "_meeting", "_lanes", "_findings"}) {
        set(suffix, unknown);
    }
    if (costs == nullptr) {
        return;
    }
    const std::optional<AccessFocus> focus = accessFocusOf(run, *costs);
    if (!focus) {
        return;
    }
    const MemoryRequest& example = focus->access->example;
    set("_line", real(focus->line->place.line));
    set("_transactions", real(example.transactions()));
    set("_ideal", real(example.idealTransactions()));
    set("_meeting", real(example.mostLanesAtOneAddress()));
    set("_lanes", std::round(100 * costs->activeShare(*focus->line)));
    set("_findings", real(findingsOf(*costs).size()));
}

/// Adds the variables of a timeline. NAME_us is here the mean time from one launch to the next.
void addProgramVariables(const std::string& name, const Recording& program, Variables& variables) {
    // The steady span leaves out the first launch, which is often slow, unless it is the only one.
    const TimeUse use = timeUseOf(program, steadySpanOf(program));
    const std::uint64_t launches = launchCountOf(program);
    variables[name + "_launches"] = real(launches);
    variables[name + "_us"] = unknown;
    if (launches > 1) {
        variables[name + "_us"] = use.range.microseconds() / real(launches - 1);
    }
    variables[name + "_busy"] = std::round(use.percentOf(use.partsUs[TimeUse::Kernels]));
}

/// For a simulated reduction or scan, adds `levels`, the rounds between barriers that have an addition, and
/// `work`, the additions in all rounds.
void addAdditionVariables(const LineCosts& costs, Variables& variables) {
    std::size_t levels = 0;
    std::size_t work = 0;
    for (const AdditionRound& round : additionRoundsOf(costs)) {
        if (round.additions() > 0) {
            ++levels;
        }
        work += round.additions();
    }
    variables["levels"] = real(levels);
    variables["work"] = real(work);
}

/// A frame is a snapshot of a traced job after a barrier or a command. This adds `passes`, the kernel
/// launches; `levels`, the barriers before which a work-item was active; and `work`, the sum of those active
/// work-items.
void addFrameVariables(const std::vector<Frame>& frames, Variables& variables) {
    std::size_t passes = 0;
    std::size_t levels = 0;
    std::size_t work = 0;
    for (const Frame& frame : frames) {
        if (frame.isRound()) {
            ++levels;
            work += frame.activeCount();
        } else if (!frame.isAtBarrier && !frame.groups.empty()) {
            ++passes;
        }
    }
    variables["passes"] = real(passes);
    variables["levels"] = real(levels);
    variables["work"] = real(work);
}

/// A check that found nothing and did not run to its end leaves the variables unknown.
void addCheckVariables(const CheckReport& check, Variables& variables) {
    if (!check.faults.empty()) {
        variables["faults"] = real(check.faults.size());
        variables["line"] = real(check.faults.front().place.line);
    } else if (check.isClean()) {
        variables["faults"] = 0;
    }
}

/// Returns every variable that the step's conclusions may use, measured or not.
Variables variablesOf(const LessonStep& step, const StepOutcome& outcome) {
    const auto rowsOf = [&](std::size_t run) -> std::vector<Result> {
        if (run >= outcome.rows.size()) {
            return {};
        }
        return outcome.rows[run];
    };
    // If no run uses the host baseline, this index is past the end, and rowsOf() gives no rows for it.
    const auto hostRun =
        static_cast<std::size_t>(std::ranges::find_if(step.runs, &LessonRun::isHost) - step.runs.begin());
    Variables variables{{"levels", unknown}, {"work", unknown},   {"passes", unknown}, {"fullest", unknown},
                        {"pixels", unknown}, {"faults", unknown}, {"line", unknown}};
    for (std::size_t index = 0; index < step.runs.size(); ++index) {
        const LessonRun& run = step.runs[index];
        addRunVariables(run.name, rowsOf(index), variables);
        variables[run.name + "_wins"] = winsFrom(rowsOf(index), rowsOf(hostRun));
        addRequestVariables(run, outcome.costsOf(index).get(), variables);
        if (run.program) {
            addProgramVariables(run.name, *run.program, variables);
        }
    }
    if (const auto costs = outcome.costsOf(0); costs && step.display == Display::Additions) {
        addAdditionVariables(*costs, variables);
    }
    if (!outcome.frames.empty()) {
        addFrameVariables(outcome.frames, variables);
    }
    if (!outcome.histogram.empty()) {
        // The step has counted a picture's pixels by brightness. `fullest` is the count of the largest bin.
        variables["pixels"] = std::reduce(outcome.histogram.begin(), outcome.histogram.end());
        variables["fullest"] = std::ranges::max(outcome.histogram);
    }
    if (outcome.check) {
        addCheckVariables(*outcome.check, variables);
    }
    return variables;
}

/// Whole numbers are printed exactly, and large powers of two as in "2^20". Fractions get about three digits,
/// since more would not be repeatable.
std::string formatForConclusion(double value) {
    constexpr double countLimit = 0x1p63; // Values below this convert safely to a 64-bit integer.
    constexpr double largestPlainCount = 8192;
    const bool isCount = value == std::floor(value) && value >= 0 && value < countLimit;
    if (isCount && value > largestPlainCount) {
        return formatCount(static_cast<std::uint64_t>(value));
    }
    if (isCount) {
        return fmt::to_string(static_cast<std::uint64_t>(value));
    }
    if (std::abs(value) >= 100) {
        return fmt::format("{:.0f}", value);
    }
    if (std::abs(value) >= 10) {
        return fmt::format("{:.1f}", value);
    }
    return fmt::format("{:.2f}", value);
}

/// Returns `unknown` if the expression uses a variable that was not measured. It is evaluated first in any
/// case, so that a malformed expression always throws.
double valueOf(const LocatedText& expression, const Variables& variables) {
    const auto value = static_cast<double>(
        onLine(expression.line, [&] { return Expression(expression.text).evaluate(variables); }));
    for (const auto& [name, variable] : variables) {
        if (std::isnan(variable) && mentions({&expression, 1}, name)) {
            return unknown;
        }
    }
    return value;
}

/// Replaces each {expression} by its value. Returns nothing if any value is unknown or infinite.
std::optional<std::string> filledIn(const LocatedText& pattern, const Variables& variables) {
    bool isKnown = true;
    std::string text = pattern.text;
    for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{')) {
        const std::size_t length = std::min(text.find('}', open), text.size()) - open;
        const double value = valueOf({text.substr(open + 1, length - 1), pattern.line}, variables);
        if (!std::isfinite(value)) {
            isKnown = false; // Go on, so that a mistake in a later expression is still reported.
        }
        text.replace(open, length + 1, formatForConclusion(value));
    }
    if (!isKnown) {
        return std::nullopt;
    }
    return text;
}

/// Empty if the condition is false or a value is unknown. All three parts are evaluated even then, which
/// requireKnownNames() relies on.
std::optional<StepConclusion> filledIn(const Conclusion& conclusion, const Variables& variables) {
    const bool holds = !conclusion.when.isGiven() || valueOf(conclusion.when, variables) > 0;
    const auto text = filledIn(conclusion.text, variables);
    const auto why = filledIn(conclusion.why, variables);
    if (!holds || !text || !why) {
        return std::nullopt;
    }
    return StepConclusion{*text, *why};
}

/// Empty if nothing went wrong.
std::string whatWentWrong(const LessonStep& step, const StepOutcome& outcome) {
    if (!outcome.problem.empty()) {
        return outcome.problem;
    }
    for (const std::vector<Result>& rows : outcome.rows) {
        for (const Result& row : rows) {
            if (!isMeasured(row.status)) {
                constexpr std::size_t longestMessage = 300;
                return fmt::format("{}: {}: {}", row.label(), nameOf(row.status),
                                   row.message.substr(0, longestMessage));
            }
        }
    }
    if (step.display != Display::Requests) {
        return "";
    }
    for (std::size_t index = 0; index < step.runs.size(); ++index) {
        const LessonRun& run = step.runs[index];
        if (const auto costs = outcome.costsOf(index); costs && !accessFocusOf(run, *costs)) {
            return fmt::format("no access of {} matches the focus {}", run.name, excerpt(run.focus));
        }
    }
    return "";
}

} // namespace

std::string StepConclusion::whole() const {
    if (why.empty()) {
        return text;
    }
    return text + ' ' + why;
}

void StepOutcome::add(const LessonStep& step, std::size_t stepIndex, Result row) {
    rows.resize(step.runs.size());
    const auto run = std::ranges::find(step.runs, row.comment,
                                       [&](const LessonRun& each) { return runTag(stepIndex, each); });
    if (run == step.runs.end()) {
        return;
    }
    if (const double kernelUs = row.medianUs.value_or(0); run->countsTransfers && kernelUs > 0) {
        // These figures are of the kernel alone, so they do not hold for the time with transfers.
        row.ciLowUs = row.ciHighUs = row.percentOfCopy = std::nullopt;
        // The sum becomes the row's only sample.
        row.setTiming({{kernelUs + row.uploadUs.value_or(0) + row.downloadUs.value_or(0)}}, row.bytes);
    }
    rows[static_cast<std::size_t>(run - step.runs.begin())].push_back(std::move(row));
}

const Result* StepOutcome::firstRow() const {
    for (const std::vector<Result>& rowsOfRun : rows) {
        if (!rowsOfRun.empty() && rowsOfRun.front().device != hostDeviceName) {
            return &rowsOfRun.front();
        }
    }
    return nullptr;
}

std::shared_ptr<const LineCosts> StepOutcome::costsOf(std::size_t run) const {
    if (run >= rows.size() || rows[run].empty()) {
        return nullptr;
    }
    return rows[run].front().costs;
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
    if (const auto conclusion = conclusionOf(step, outcome)) {
        return *conclusion;
    }
    const std::string cause = whatWentWrong(step, outcome);
    if (cause.empty()) {
        return {};
    }
    return {"This run gives no conclusion: " + cause};
}

void requireKnownNames(const LessonStep& step) {
    const Variables variables = variablesOf(step, {});
    for (const Conclusion& conclusion : step.conclusions) {
        filledIn(conclusion, variables); // Only its errors matter here.
    }
}

} // namespace kernelscope
