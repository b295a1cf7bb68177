// The command `summary`, which measures the limits of each chosen device, such as the bandwidth of its
// memory.

#include "answers/device_report.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/results_json.hpp"
#include "report/formats.hpp"
#include "report/text_table.hpp"
#include "workers/device_surveyor.hpp"

#include <QEventLoop>

namespace kernelscope {
namespace {

struct SummaryArguments {
    RunOptions options;
    std::string json;
};

/// A summary is the record of a device's measured limits, such as its copy rate. It has no rows.
void printLimits(const std::shared_ptr<const RunRecord>& summary) {
    const Report report = reportOfLimits({&summary, 1}); // It takes a span, here of one device's summary.
    // The notes hold all the rates. The headline and the figures would only repeat them.
    fmt::print("{}", formatText({.notes = report.notes}));
}

ExitStatus summarise(const SummaryArguments& arguments) {
    requireReplaceableJson(arguments.json); // A slip must not overwrite a file that holds no results.
    const std::vector<DeviceInfo> devices = chooseDevices(arguments.options);
    ResultsFile results;
    QEventLoop loop;
    DeviceSurveyor surveyor;
    QObject::connect(&surveyor, &DeviceSurveyor::surveyed,
                     [&](const std::shared_ptr<const RunRecord>& summary) {
                         if (!results.summaries.empty()) {
                             fmt::print("\n");
                         }
                         printLimits(summary);
                         results.summaries.push_back(summary);
                     });
    QObject::connect(&surveyor, &DeviceSurveyor::failed, [](const Diagnostic& error) {
        fmt::print(stderr, "{}\n", printable(error.describe()));
    });
    QObject::connect(&surveyor, &DeviceSurveyor::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    surveyor.start(devices, toCommandLine(arguments.options, "summary"));
    loop.exec();
    if (!arguments.json.empty()) {
        writeResultsJson(arguments.json, results);
    }
    // A device whose measurement has failed gives no summary.
    return exitStatusOf(results.summaries.size() == devices.size());
}

} // namespace

Command addSummaryCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "summary", "Measure a device's memory, transfers, launches and arithmetic",
                      "--device all --json devices.json");
    const auto arguments = std::make_shared<SummaryArguments>();
    addDeviceFlags(command, arguments->options);
    addOutputFile(command, "--json", arguments->json, "also write a results file, for the window's roofline");
    return {&command, [arguments] { return summarise(*arguments); }};
}

} // namespace kernelscope
