#include "commands.hpp"
#include "device_choice.hpp"
#include "formats/results_json.hpp"
#include "text_table.hpp"
#include "workers/device_surveyor.hpp"

#include <QEventLoop>

namespace kernelscope {
namespace {

struct SummaryArguments {
    RunOptions options;
    std::string json;
};

void print(const RunRecord& summary) {
    fmt::print("{} (driver {})\n", printable(summary.device), printable(summary.driver));
    for (const auto& [label, value] : summary.rateProperties()) {
        fmt::print("   {:<17} {}\n", label, value);
    }
    if (const DeviceRates& rates = summary.rates; rates.gflops && rates.copyGbPerS) {
        fmt::print("   Below {} operations a byte, memory sets a kernel's speed.\n",
                   formatRounded(*rates.gflops / *rates.copyGbPerS));
    }
}

ExitStatus summarise(const SummaryArguments& arguments) {
    requireReplaceableJson(arguments.json);
    const std::vector<DeviceInfo> devices = chooseDevices(arguments.options);
    ResultsFile results;
    QEventLoop loop;
    DeviceSurveyor surveyor;
    QObject::connect(&surveyor, &DeviceSurveyor::surveyed,
                     [&](const std::shared_ptr<const RunRecord>& summary) {
                         fmt::print("{}", results.summaries.empty() ? "" : "\n");
                         print(*results.summaries.emplace_back(summary));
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
    return results.summaries.size() == devices.size() ? Success : JobFailed;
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
