// Evaluates the conclusions of a lesson's step, and chooses between the live one and the recording's.

#include "classroom/conclusions.hpp"

#include "analysis/device_names.hpp"
#include "classroom/focus.hpp"
#include "classroom/step_variables.hpp"
#include "jobs/file/expression.hpp"
#include "jobs/file/job_file.hpp"
#include "portrait/recorded_devices.hpp"
#include "runs/sweep_builder.hpp"

#include <cmath>

namespace kernelscope {
namespace {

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

/// Returns `unknownValue` if the expression uses a variable that was not measured. It is evaluated first in
/// any case, so that a malformed expression always throws.
double valueOf(const LocatedText& expression, const Variables& variables) {
    const auto value = static_cast<double>(
        onLine(expression.line, [&] { return Expression(expression.text).evaluate(variables); }));
    for (const auto& [name, variable] : variables) {
        if (std::isnan(variable) && mentions({&expression, 1}, name)) {
            return unknownValue;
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
    return StepConclusion{*text, *why, conclusion.showsEffect, conclusion.answer};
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
                                   truncated(row.message, longestMessage));
            }
        }
    }
    if (const Result* failed = outcome.check ? outcome.check->causeOfFailure() : nullptr) {
        return failed->message;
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

/// The figures of a step whose kernel the user has edited. Its own conclusions may not hold for that kernel.
std::string figuresOfEdit(const LessonStep& step, const StepOutcome& outcome) {
    for (const std::vector<Result>& rows : outcome.rows) {
        if (rows.empty() || rows.front().status != Status::BuildFailed) {
            continue;
        }
        if (const std::vector<Diagnostic> errors = diagnosticsOf(rows.front()); !errors.empty()) {
            return fmt::format("line {} does not compile: {}", errors.front().place.line,
                               errors.front().text);
        }
    }
    if (const std::string cause = whatWentWrong(step, outcome); !cause.empty()) {
        return cause;
    }
    const auto withFigures = [&](const char* pattern) {
        return filledIn(LocatedText{pattern}, variablesOf(step, outcome))
            .value_or("the simulator did not finish");
    };
    if (step.display == Display::Additions) {
        return withFigures("{work} additions in {levels} rounds");
    }
    if (step.display == Display::Check) {
        if (outcome.check && outcome.check->isClean()) {
            return "the check finds nothing";
        }
        return withFigures("the check finds a fault on line {line}");
    }
    std::vector<std::string> parts;
    for (std::size_t run = 0; run < outcome.rows.size(); ++run) {
        const std::string label = step.runs.size() > 1 ? step.runs[run].label : "it";
        const auto costs = outcome.costsOf(run);
        const auto focus = costs ? accessFocusOf(step.runs[run], *costs) : std::nullopt;
        if (focus && step.display == Display::Requests) {
            const bool isGlobal = focus->access->space == MemorySpace::Global;
            const std::uint64_t count = focus->access->example.transactions();
            parts.push_back(
                fmt::format("{} takes {}", label,
                            isGlobal ? counted(count, "sector") : counted(count, "pass", "passes")));
        } else if (!outcome.rows[run].empty() && outcome.rows[run].back().medianUs) {
            parts.push_back(fmt::format("{} is right, and takes {}", label,
                                        formatTime(outcome.rows[run].back().medianUs.value_or(0))));
        }
    }
    if (parts.empty()) {
        return "it runs as shown";
    }
    return fmt::to_string(fmt::join(parts, "; "));
}

/// What the `source` column of the run's rows would say now.
std::string sourceLabelOf(const LessonRun& run) {
    if (!run.onGpu.sourceText) {
        return "";
    }
    const Sweep sweep = buildSweep(run.onGpu);
    if (sweep.jobInputs) {
        return sweep.jobInputs->source.label();
    }
    return sweep.source->label();
}

bool isOfOtherCode(const LessonStep& step, const StepOutcome& recorded) {
    try {
        for (std::size_t run = 0; run < recorded.rows.size(); ++run) {
            const std::vector<Result>& rows = recorded.rows[run];
            if (!rows.empty() && rows.front().source != sourceLabelOf(step.runs[run])) {
                return true;
            }
        }
    } catch (const InputError&) {
        return true; // The run was valid when it was recorded, so it has changed since.
    }
    return false;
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

std::string StepOutcome::deviceName() const {
    if (portrait) {
        return shortDeviceName(portrait->device);
    }
    if (const Result* row = firstRow()) {
        return shortDeviceName(row->device);
    }
    return "";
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
    outcome.isOfOtherCode = isOfOtherCode(lesson.steps.at(step), outcome);
    if (lesson.steps.at(step).display == Display::Portrait) {
        static const auto ofH100 = recordedDevices.front().read().summaries.at(0);
        outcome.portrait = ofH100;
    }
    // A row does not say what kind of device it is of, but no CPU has waves this wide.
    const Result* row = outcome.firstRow();
    outcome.isOfGpu = outcome.portrait || (row != nullptr && row->deviceWave >= 32);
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

StepAnswer answerOf(const LessonStep& step, const StepOutcome* live, const StepOutcome& recorded) {
    if (step.isEdited && live != nullptr) {
        return {fmt::format("With your edit: {}.", figuresOfEdit(step, *live))};
    }
    StepConclusion own;
    if (live != nullptr) {
        own = conclusionOrCause(step, *live);
    } else if (step.display == Display::Slide) {
        own = conclusionOrCause(step, {});
    }
    std::optional<StepConclusion> ofRecording;
    if (!recorded.deviceName().empty() && (live == nullptr || step.isTimed())) {
        ofRecording = conclusionOf(step, recorded);
    }
    const bool isLiveEnough = !own.text.empty() && own.showsEffect;
    StepAnswer answer{own.text, {own.why}, own.answer};
    if (ofRecording && !isLiveEnough && (own.text.empty() || ofRecording->showsEffect)) {
        answer = {fmt::format("Recorded on the {}: {}", recorded.deviceName(), ofRecording->text),
                  {ofRecording->why},
                  ofRecording->answer};
        if (!own.text.empty()) {
            answer.smallPrint.push_back("Live: " + own.whole());
        }
    } else if (ofRecording && live != nullptr && live->deviceName() != recorded.deviceName()) {
        answer.smallPrint.push_back("In the recording: " + ofRecording->text);
    }
    if (ofRecording && recorded.isOfOtherCode) {
        answer.smallPrint.emplace_back("The recording is of an earlier version of this code.");
    }
    std::erase(answer.smallPrint, "");
    return answer;
}

void requireKnownNames(const LessonStep& step) {
    const Variables variables = variablesOf(step, {});
    for (const Conclusion& conclusion : step.conclusions) {
        filledIn(conclusion, variables); // Only its errors matter here.
    }
}

} // namespace kernelscope
