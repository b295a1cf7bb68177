#include "portrait/device_exports.hpp"

#include "formats/csv.hpp"
#include "formats/files.hpp"
#include "formats/json_writer.hpp"
#include "formats/results_file.hpp"

namespace kernelscope {
namespace {

/// The version of all three formats.
constexpr int exportSchema = 1;

std::string numberCell(std::optional<double> number) {
    if (!number) {
        return "";
    }
    return fmt::format("{:.6g}", *number);
}

std::string portraitRows(const RunRecord& summary) {
    std::string text;
    const auto addRow = [&](const std::string& measure, const PortraitPoint& point, const char* unit) {
        std::string index;
        if (summary.deviceIndex) {
            index = fmt::to_string(*summary.deviceIndex);
        }
        text += formatCsvRow(
            Row{guardedText(summary.device), measure, guardedText(point.parameter), numberCell(point.value),
                unit, nameOf(point.status), point.isUnsteady ? "true" : "false", guardedText(point.message),
                guardedText(summary.driver), guardedText(summary.host), index, fmt::to_string(exportSchema)});
    };
    for (const PortraitPoint& point : summary.portrait) {
        addRow(nameOf(point.measure), point, point.unit());
    }
    for (const RateSpec& spec : rateSpecs()) {
        if (const auto& rate = summary.rates.*spec.member; rate && summary.portrait.empty()) {
            addRow(spec.name, {.value = rate}, spec.unit);
        }
    }
    return text;
}

} // namespace

std::string formatPortraitsCsv(std::span<const std::shared_ptr<const RunRecord>> summaries) {
    Row header = split(portraitCsvStart, ',');
    header.insert(header.end(), {"unsteady", "message", "driver", "host", "device_index", "schema"});
    std::string text = formatCsvRow(header);
    for (const auto& summary : summaries) {
        text += portraitRows(*summary);
    }
    return text;
}

void requireReplaceablePortraitsCsv(const std::string& path) {
    requireReplaceable(path, portraitCsvStart, "a portrait in CSV");
}

std::string formatDeviceTableCsv(const DeviceTable& table) {
    Row header{"job"};
    Row means{"geometric mean"};
    for (const DeviceTable::Device& device : table.devices()) {
        for (const char* column : {"median_us", "speedup", "status", "unsteady"}) {
            header.push_back(fmt::format("{}: {}", column, device.fullName));
        }
        means.insert(means.end(), {"", numberCell(device.meanSpeedUp), "", ""});
    }
    header.emplace_back("schema");
    std::string text = formatCsvRow(header);
    const auto addRow = [&](Row cells) {
        cells.push_back(fmt::to_string(exportSchema));
        text += formatCsvRow(cells);
    };
    for (const DeviceTable::Line& line : table.lines()) {
        Row cells{guardedText(line.job)};
        for (const DeviceTable::Cell& cell : line.cells) {
            cells.insert(cells.end(), {numberCell(cell.medianUs), numberCell(cell.speedUp),
                                       cell.row ? nameOf(cell.status) : "",
                                       cell.medianUs ? fmt::to_string(cell.isUncertain) : ""});
        }
        addRow(cells);
    }
    addRow(means);
    return text;
}

void requireReplaceableDeviceTableCsv(const std::string& path) {
    requireReplaceable(path, "a table of devices",
                       [](QFile& old) { return startsLikeDeviceTable(old.read(KiB)); });
}

std::string formatDeviceTableJson(const DeviceTable& table) {
    JsonWriter json;
    // Writes a list with one member of each item.
    const auto writeEach = [&](const char* name, const auto& items, auto member) {
        json.beginList(name);
        for (const auto& item : items) {
            json.value(item.*member);
        }
        json.endList();
    };
    json.beginObject();
    json.member("schema", exportSchema);
    writeEach("devices", table.devices(), &DeviceTable::Device::fullName);
    json.beginList("jobs");
    for (const DeviceTable::Line& line : table.lines()) {
        json.beginObject();
        json.member("job", line.job);
        writeEach("median_us", line.cells, &DeviceTable::Cell::medianUs);
        writeEach("speedup", line.cells, &DeviceTable::Cell::speedUp);
        writeEach("unsteady", line.cells, &DeviceTable::Cell::isUncertain);
        json.beginList("status");
        for (const DeviceTable::Cell& cell : line.cells) {
            if (cell.row) {
                json.value(nameOf(cell.status));
            } else {
                json.null();
            }
        }
        json.endList();
        json.endObject();
    }
    json.endList();
    writeEach("speedup", table.devices(), &DeviceTable::Device::meanSpeedUp);
    writeEach("compared_jobs", table.devices(), &DeviceTable::Device::comparedJobs);
    json.endObject();
    return json.takeText();
}

} // namespace kernelscope
