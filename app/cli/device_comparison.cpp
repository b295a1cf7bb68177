#include "device_comparison.hpp"

#include "answers/device_table_report.hpp"
#include "formats/files.hpp"
#include "portrait/device_exports.hpp"
#include "portrait/recorded_devices.hpp"
#include "report/formats.hpp"

namespace kernelscope {
namespace {

DeviceTable tableOfFiles(const std::vector<std::string>& files) {
    std::deque<Result> rows;
    ShownRows shown(rows);
    for (const std::string& path : files) {
        const std::deque<NamedRun> runs = splitIntoRuns(readResultsOrRecordedDevice(path), path);
        const std::size_t rowsBefore = rows.size();
        for (const NamedRun& run : runs) {
            // Two files may have runs of the same name.
            const RowOrigin origin{runs.size() == 1 ? path : fmt::format("{}, {}", path, run.name)};
            for (const Result& row : run.results.rows) {
                rows.push_back(row);
                shown.add(rows.size() - 1, origin);
            }
        }
        if (rows.size() == rowsBefore) {
            throw InputError("{} has no timed jobs. To compare portraits, open their files in the window",
                             path);
        }
    }
    return DeviceTable(shown);
}

} // namespace

ExitStatus compareDevices(const std::vector<std::string>& files, const GateOptions& format,
                          const std::string& csv) {
    const bool printsCsv = csv == "-";
    if (printsCsv && (format.printsJson || format.printsMarkdown)) {
        throw InputError(Option{"--csv"}, "standard output can take only one format; name a file");
    }
    if (!printsCsv) {
        requireReplaceableDeviceTableCsv(csv);
    }
    const DeviceTable table = tableOfFiles(files);
    if (table.devices().size() < 2) {
        throw InputError(
            "the rows come from only one device; add another file, or the recording h100 or h200");
    }
    Report report = reportOf(table);
    report.tables.push_back(tableOf(table));
    if (printsCsv) {
        fmt::print("{}", formatDeviceTableCsv(table));
    } else if (format.printsJson) {
        fmt::print("{}", formatDeviceTableJson(table));
    } else if (format.printsMarkdown) {
        fmt::print("{}", formatMarkdown(report));
    } else {
        fmt::print("{}", formatText({.tables = report.tables}));
    }
    std::fflush(stdout);
    if (!printsCsv && !csv.empty()) {
        writeFileAtomically(csv, formatDeviceTableCsv(table));
    }
    if (std::ranges::none_of(std::span(table.devices()).subspan(1), &DeviceTable::Device::comparedJobs)) {
        throw InputError("no job has a time on both {} and another device", table.devices().front().label);
    }
    printSummary(report);
    return exitStatusOf(true);
}

} // namespace kernelscope
