#include "application_tuning.hpp"

#include "answers/override_report.hpp"
#include "application_run.hpp"
#include "device_choice.hpp"
#include "model/route.hpp"
#include "terminal_run.hpp"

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

/// Prints each step of a program's tuning as it happens, and collects the findings for the window.
class TuningStepPrinter : public ProgramTuningListener {
public:
    explicit TuningStepPrinter(std::string program) : program_(std::move(program)) {}

    void started() override { printLine("Running {} several times, with its output hidden.", program_); }

    void foundGroup(const BusyLaunches& busy, const Extent& group) override {
        std::string present = "the driver chooses now";
        if (busy.group) {
            present = "the program has " + formatExtent(busy.group);
        }
        tell("  ", fmt::format("{}: the best group is {}, where {}.", subjectOf(busy), formatExtent(group),
                               present));
    }

    void leftAlone(const BusyLaunches& busy, const std::string& reason) override {
        tell("  ", fmt::format("{} stays as it is: {}.", subjectOf(busy), reason));
    }

    void startedTimingInProgram() override { printLine("Trying these in the program."); }

    void timedKernel(const Override& entry, const ProgramComparison::KernelGain& gain) override {
        tell("  ", sentenceOnKernelGain(entry.launches, gain));
    }

    void timedWholeProgram(const ProgramComparison::WallGain& gain) override {
        tell("", sentenceOnWallGain(gain));
    }

    void tell(std::string_view indent, const std::string& sentence) {
        printLine("{}{}", indent, sentence);
        notes.push_back({.text = sentence, .isVerbatim = true});
    }

    std::vector<Note> notes;

private:
    std::string program_;
};

} // namespace

ExitStatus tuneApplication(const ProgramTuningSettings& settings, const std::string& outcomePath) {
    requireProgram(settings.program);
    TuningStepPrinter printer(settings.program.front());
    // The workflow does the tuning. It is given the functions with which it lists devices and runs jobs.
    const ProgramTuning tuning = passingErrorsToWindow(
        outcomePath, [&] { return tuneProgram(settings, findLocalDevices, runQuietly, printer); });
    // tuneProgram() has written the file in any case.
    const std::string& path = settings.overridesPath;
    Report report;
    if (!tuning.overrides.empty()) {
        report = Report::saying(Tone::Good, "Found " + counted(tuning.overrides.size(), "faster group"));
        printer.tell("", fmt::format("To use them: kernelscope-cli apply {} -- {}", shellWord(path),
                                     shellWords(settings.program)));
    } else if (tuning.hasTriedAny) {
        report = Report::saying(Tone::Neutral, "No faster group");
        printer.tell(
            "", fmt::format("No group that was tried is both safe and a gain, so {} changes nothing.", path));
    } else {
        report = Report::saying(Tone::Caution, "Nothing could be tried");
        printer.tell("", fmt::format("No other group could be tried, so {} changes nothing.", path));
    }
    report.notes = printer.notes;
    writeChildOutcome(outcomePath, {report});
    return Success;
}

} // namespace kernelscope
