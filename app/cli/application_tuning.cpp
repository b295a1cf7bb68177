#include "application_tuning.hpp"

#include "application_run.hpp"
#include "device_choice.hpp"
#include "terminal_run.hpp"
#include "workflows/program_tuning.hpp"

namespace kernelscope {
namespace {

/// Prints to standard output at once, since the steps of a tuning are far apart.
template <typename... Args>
void printLine(fmt::format_string<Args...> format, Args&&... args) {
    fmt::print("{}\n", printable(fmt::format(format, std::forward<Args>(args)...)));
    std::fflush(stdout);
}

/// Names a kernel's launches that take much of the program's time, and gives that time in brackets.
std::string subjectOf(const BusyLaunches& busy) {
    return fmt::format("{} ({})", busy.launches.describe(), formatTime(busy.totalUs));
}

/// Words the change in the whole program's time. A gain holds the times with and without the overrides.
std::string verdictOn(const ProgramComparison::WallGain& gain) {
    if (gain.verdict == SpeedVerdict::Faster) {
        return fmt::format("it is {:.2f} times as fast", gain.withoutUs / gain.withUs);
    }
    if (gain.verdict == SpeedVerdict::Slower) {
        return "there is no gain: the program as a whole is slower";
    }
    return "there is no measurable gain for the program as a whole";
}

/// Prints each step of a program's tuning as it happens.
class TuningStepPrinter : public ProgramTuningListener {
public:
    explicit TuningStepPrinter(std::string program) : program_(std::move(program)) {}

    void started() override { printLine("Running {} several times, with its output hidden.", program_); }

    void foundGroup(const BusyLaunches& busy, const Extent& group) override {
        std::string present = "the driver chooses now";
        if (busy.group) {
            present = "the program has " + formatExtent(busy.group);
        }
        printLine("  {}: the best group is {}, where {}.", subjectOf(busy), formatExtent(group), present);
    }

    void leftAlone(const BusyLaunches& busy, const std::string& reason) override {
        printLine("  {} stays as it is: {}.", subjectOf(busy), reason);
    }

    void startedTimingInProgram() override { printLine("Trying these in the program."); }

    void timedKernel(const Override& entry, const ProgramComparison::KernelGain& gain) override {
        std::string verdict = "no clear gain, so it stays as it is";
        if (gain.isClear) {
            verdict = fmt::format("{:.2f} times as fast", gain.withoutUs / gain.withUs);
        }
        printLine("  {} takes {} instead of {}, which is {}.", entry.launches.describe(),
                  formatTime(gain.withUs), formatTime(gain.withoutUs), verdict);
    }

    void timedWholeProgram(const ProgramComparison::WallGain& gain) override {
        if (gain.changesOutput) {
            printLine("The program's output or status changes with the overrides, so all are dropped.");
            return;
        }
        printLine(
            "In {} rounds, the program took {} with the overrides and {} without. The change in time lies "
            "between {:+.1f}% and {:+.1f}%, so {}.",
            gain.rounds, formatTime(gain.withUs), formatTime(gain.withoutUs), gain.percent.low,
            gain.percent.high, verdictOn(gain));
    }

private:
    std::string program_;
};

} // namespace

ExitStatus tuneApplication(const Application& application, const std::string& overridesPath,
                           const std::string& groups) {
    requireProgram(application);
    TuningStepPrinter printer(application.front());
    const std::vector<Override> overrides =
        // The workflow does the tuning. It is given the functions with which it lists devices and runs jobs.
        tuneProgram({application, overridesPath, groups}, findLocalDevices, runQuietly, printer);
    // tuneProgram() has written the file in either case.
    if (overrides.empty()) {
        printLine("There is no gain from other groups, so {} changes nothing.", overridesPath);
    } else {
        printLine("To use them: kernelscope-cli apply {} -- {}", shellWord(overridesPath),
                  Recording{application}.commandLine());
    }
    return Success;
}

} // namespace kernelscope
