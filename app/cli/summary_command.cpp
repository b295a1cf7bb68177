// The command `summary`, which measures the limits of each chosen device, such as the bandwidth of its
// memory. With --full it makes the device's whole portrait.

#include "answers/device_report.hpp"
#include "answers/portrait_report.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/files.hpp"
#include "formats/results_json.hpp"
#include "portrait/device_exports.hpp"
#include "portrait/device_surveyor.hpp"
#include "report/formats.hpp"
#include "report/text_table.hpp"
#include "terminal.hpp"

#include <QEventLoop>
#include <QFileInfo>

namespace kernelscope {
namespace {

struct SummaryArguments {
    RunOptions options;
    bool isFull = false;
    std::string csv;
    std::string json;

    [[nodiscard]] bool printsCsv() const { return csv == "-"; }
};

void printSummaryOfDevice(const std::shared_ptr<const RunRecord>& summary) {
    const Report limits = reportOfLimits({&summary, 1}); // It takes a span, here of one device's summary.
    // The notes hold all the rates. The headline and the figures would only repeat them.
    std::vector<Report> sections{{.notes = limits.notes}};
    if (!summary->portrait.empty()) {
        std::ranges::move(detailsOfPortrait(summary->portrait), std::back_inserter(sections));
        sections.push_back(reportOfPortrait(*summary));
    }
    fmt::print("{}", formatText(sections));
    std::fflush(stdout);
}

/// A slip must not overwrite a file of another kind, nor show only after the measuring.
void requireWritableOutputs(const SummaryArguments& arguments) {
    requireReplaceableJson(arguments.json);
    if (arguments.printsCsv() || arguments.csv.empty()) {
        return;
    }
    requireReplaceablePortraitsCsv(arguments.csv);
    const auto absolute = [](const std::string& path) {
        return QFileInfo(nameForWriting(path)).absoluteFilePath();
    };
    if (absolute(arguments.csv) == absolute(arguments.json)) {
        throw InputError("{} is named for two outputs; give each its own file", arguments.csv);
    }
}

void writeOutputs(const SummaryArguments& arguments, const ResultsFile& results) {
    if (!arguments.json.empty()) {
        writeResultsJson(arguments.json, results);
    }
    if (arguments.printsCsv()) {
        fmt::print("{}", formatPortraitsCsv(results.summaries));
    } else if (!arguments.csv.empty()) {
        writeFileAtomically(arguments.csv, formatPortraitsCsv(results.summaries));
    }
}

ExitStatus summarise(const SummaryArguments& arguments) {
    requireWritableOutputs(arguments);
    const std::vector<DeviceInfo> devices = chooseDevices(arguments.options);
    ResultsFile results;
    bool hasFailed = false;
    QEventLoop loop;
    DeviceSurveyor surveyor;
    const ProgressBar progress;
    QObject::connect(&surveyor, &DeviceSurveyor::progressed,
                     [&](std::size_t done, std::size_t total, const std::string& activity) {
                         progress.show(done, std::max<std::size_t>(total, 1), activity);
                     });
    QObject::connect(&surveyor, &DeviceSurveyor::surveyed,
                     [&](const std::shared_ptr<const RunRecord>& summary) {
                         progress.clear();
                         if (!arguments.printsCsv()) {
                             if (!results.summaries.empty()) {
                                 fmt::print("\n");
                             }
                             printSummaryOfDevice(summary);
                         }
                         results.summaries.push_back(summary);
                     });
    QObject::connect(&surveyor, &DeviceSurveyor::failed, [&](const Diagnostic& error) {
        progress.clear();
        fmt::print(stderr, "{}\n", printable(error.describe()));
        hasFailed = true;
    });
    QObject::connect(&surveyor, &DeviceSurveyor::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    const InterruptWatch interrupts([&] { surveyor.cancel(); });
    const SurveyScope scope = arguments.isFull ? SurveyScope::Full : SurveyScope::Limits;
    surveyor.start(devices, scope, surveyCommandOf(arguments.options, scope));
    loop.exec();
    progress.clear();
    // If nothing was measured, the files of an earlier summary stay.
    if (!results.summaries.empty()) {
        writeOutputs(arguments, results);
    }
    return exitStatusOf(!hasFailed && results.summaries.size() == devices.size());
}

} // namespace

Command addSummaryCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "summary", "Measure a device's memory, transfers, launches and arithmetic",
                      "--device all\n--full --json portrait.json --csv portrait.csv");
    const auto arguments = std::make_shared<SummaryArguments>();
    addDeviceFlags(command, arguments->options);
    command.add_flag("--full", arguments->isFull,
                     "make a portrait: caches, strides, every type, local memory, atomics and transfers");
    addOutputFile(command, "--csv", arguments->csv, "write a row for each figure; - is standard output");
    addOutputFile(command, "--json", arguments->json, "write a results file, which the window opens");
    return {&command, [arguments] { return summarise(*arguments); }};
}

} // namespace kernelscope
