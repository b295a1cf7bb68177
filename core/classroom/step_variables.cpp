// The table of variables under "Lesson files" in docs/files.md defines each one, and must change with the
// add...Variables() functions here.

#include "classroom/step_variables.hpp"

#include "analysis/memory_levels.hpp"
#include "classroom/additions.hpp"
#include "classroom/focus.hpp"
#include "classroom/program_pace.hpp"
#include "inspect/lines/line_findings.hpp"
#include "recording/time_use.hpp"

#include <cmath>
#include <numeric>

namespace kernelscope {
namespace {

template <typename T>
double valueOrUnknown(const std::optional<T>& value) {
    if (!value) {
        return unknownValue;
    }
    return static_cast<double>(*value);
}

/// Returns the smallest size from which `rows` always beat the host baseline, or 0 if they lose at the
/// largest size.
double winsFrom(const std::vector<Result>& rows, const std::vector<Result>& host) {
    if (rows.empty()) {
        return unknownValue;
    }
    double from = 0;
    for (const Result& row : rows) {
        const auto baseline = std::ranges::find(host, row.size, &Result::size);
        if (baseline == host.end() || !row.medianUs || !baseline->medianUs) {
            return unknownValue;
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
        set(suffix, unknownValue);
    }
    if (rows.empty()) {
        return;
    }
    const Result& row = rows.back();
    set("_us", valueOrUnknown(row.medianUs));
    set("_gbps", valueOrUnknown(row.gbPerS));
    set("_percent", valueOrUnknown(row.percentOfCopy));
    set("_wave", valueOrUnknown(row.wave ? row.wave : row.deviceWave));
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
    for (const char* suffix :
         {"_line", "_transactions", "_ideal", "_meeting", "_lanes", "_findings", "_sectors"}) {
        set(suffix, unknownValue);
    }
    if (costs == nullptr) {
        return;
    }
    double sectors = 0;
    for (const LineCost& line : costs->lines) {
        for (const AccessCost& access : line.accesses) {
            if (access.space == MemorySpace::Global) {
                sectors += access.transactions;
            }
        }
    }
    set("_sectors", std::round(sectors));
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
    variables[name + "_us"] = unknownValue;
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

/// Adds the figures of the first cache, of the memory and of the arithmetic.
void addPortraitVariables(const RunRecord& summary, Variables& variables) {
    const std::vector<MemoryLevel> levels = memoryLevelsOf(summary.portrait);
    if (!levels.empty()) {
        variables["levels"] = real(levels.size());
        for (const auto& [name, level] : {std::pair("first", &levels.front()), {"memory", &levels.back()}}) {
            variables[fmt::format("{}_ns", name)] = level->latency.value;
            if (level->bandwidth) {
                variables[fmt::format("{}_gbps", name)] = level->bandwidth->value;
            }
        }
    }
    variables["near_gbps"] = valueOrUnknown(valueOf(summary.portrait, Measure::Stride, "4"));
    variables["apart_gbps"] = valueOrUnknown(valueOf(summary.portrait, Measure::Stride, "128"));
    variables["gflops"] = valueOrUnknown(summary.rates.gflops);
}

} // namespace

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
    Variables variables{{"gpu", outcome.isOfGpu ? 1 : 0}};
    for (const char* name : {"levels", "work", "passes", "fullest", "pixels", "faults", "line", "first_ns",
                             "first_gbps", "memory_ns", "memory_gbps", "near_gbps", "apart_gbps", "gflops"}) {
        variables[name] = unknownValue;
    }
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
    if (outcome.portrait) {
        addPortraitVariables(*outcome.portrait, variables);
    }
    if (outcome.check) {
        addCheckVariables(*outcome.check, variables);
    }
    return variables;
}

} // namespace kernelscope
