// Writes results as JSON. A document is one object with the members "format", "schema", "summaries", "runs",
// "builds" and "results", of which the last four are lists. results_json_reader.cpp reads it back.

#include "formats/axis_columns.hpp"
#include "formats/files.hpp"
#include "formats/result_columns.hpp"
#include "formats/results_csv.hpp"
#include "formats/results_json.hpp"

#include <cmath>

namespace kernelscope {
namespace {

void writePortrait(JsonWriter& json, const DevicePortrait& portrait) {
    json.beginList("portrait");
    for (const PortraitPoint& point : portrait) {
        json.beginObject();
        json.member("measure", nameOf(point.measure));
        json.member("parameter", point.parameter);
        json.member("value", point.value);
        json.member("unit", point.unit());
        json.member("status", nameOf(point.status));
        if (!point.message.empty()) {
            json.member("message", point.message);
        }
        if (point.isUnsteady) {
            json.member("unsteady", true);
        }
        json.endObject();
    }
    json.endList();
}

void writeRun(JsonWriter& json, const RunRecord& run) {
    json.beginObject();
    json.member("command", run.command);
    json.member("host", run.host);
    json.member("device", run.device);
    json.member("driver", run.driver);
    json.member("device_index", run.deviceIndex);
    json.member("cache_bytes", run.cacheBytes);
    for (const RateSpec& spec : rateSpecs()) {
        if (const auto& rate = run.rates.*spec.member) {
            json.member(spec.name, *rate);
        }
    }
    json.beginObject("properties");
    for (const auto& [label, value] : run.properties) {
        json.member(label, value);
    }
    json.endObject();
    if (!run.portrait.empty()) {
        writePortrait(json, run.portrait);
    }
    json.endObject();
}

void writeBuild(JsonWriter& json, const Build& build) {
    json.beginObject();
    json.member("options", build.options);
    json.beginList("kernels");
    for (const KernelFacts& kernel : build.kernels) {
        json.beginObject();
        json.member("name", kernel.name);
        json.member("local_bytes", kernel.localBytes);
        json.member("private_bytes", kernel.privateBytes);
        if (kernel.registers) {
            json.member("registers", *kernel.registers);
        }
        json.endObject();
    }
    json.endList();
    json.member("log", build.log);
    json.member("source", build.source);
    json.member("ptx", build.ptx);
    json.member("user_source", build.userSource);
    json.endObject();
}

/// Wrong outputs are often infinite or NaN. JSON has no such numbers, so they are written as strings.
void writeOutputValues(JsonWriter& json, std::string_view name, const std::vector<double>& values) {
    json.beginList(name);
    for (const double value : values) {
        const std::string text = fmt::to_string(value);
        if (std::isfinite(value)) {
            json.literal(text);
        } else {
            json.value(text);
        }
    }
    json.endList();
}

void writeMismatch(JsonWriter& json, const MismatchMap& map) {
    json.beginObject("mismatch");
    json.member("output", map.output);
    json.member("size", map.size);
    json.member("group_span", map.groupSpan);
    json.member("bin_width", map.binWidth);
    json.member("wrong", map.wrong);
    json.member("unwritten", map.unwritten);
    json.member("window_first", map.windowFirst);
    writeOutputValues(json, "expected", map.expected);
    writeOutputValues(json, "actual", map.actual);
    json.member("marks", map.marks);
    json.endObject();
}

void writeTiming(JsonWriter& json, const Timing& timing) {
    json.member("samples_us", timing.samplesUs);
    json.beginList("launch_times");
    for (const Span& launch : timing.launches) {
        json.beginObject();
        json.member("name", launch.name);
        json.member("start_us", launch.startUs);
        json.member("duration_us", launch.durationUs);
        json.endObject();
    }
    json.endList();
}

std::string_view jsonKeyOf(const Column& column) {
    if (column.member == Column::Member(&Result::runName)) {
        return runNameKey;
    }
    return column.name;
}

/// Writes the cells that the row has in a CSV file, apart from the empty ones.
void writeCells(JsonWriter& json, const Result& row) {
    for (const Column& column : resultColumns()) {
        const std::string text = column.text(row);
        if (text.empty()) {
            continue;
        }
        // Numbers and booleans are written as literals, without quotes. All else is a string.
        json.key(jsonKeyOf(column));
        if (column.isNumeric() || std::holds_alternative<bool Result::*>(column.member)) {
            json.literal(text);
        } else {
            json.value(text);
        }
    }
    // A job file's sizes and parameters, which each have a column of their own. A built-in case has none.
    for (const auto& [name, text] : axisCellsOf(row)) {
        json.key(name);
        if (isPlainNumber(text)) {
            json.literal(text);
        } else {
            json.value(text);
        }
    }
}

/// Gives `record` the next number, unless it is null or already has one. Returns whether it did.
template <typename Record>
bool assignNumberIfNew(std::map<Record, std::size_t>& numbers, const Record& record) {
    return record && numbers.try_emplace(record, numbers.size()).second;
}

} // namespace

void ResultsJsonWriter::write(const ResultsFile& results, JsonLayout layout, const Sink& sink) {
    JsonWriter json(layout);
    json.beginObject();
    json.member("format", resultsJsonFormat);
    json.member("schema", resultsSchema);

    // A summary describes a device and its measured rates. It has the form of a run, but is stored apart from
    // the rows.
    json.beginList("summaries");
    for (const auto& summary : results.summaries) {
        writeRun(json, *summary);
    }
    json.endList();

    // Rows share their runs and builds through pointers. Each is written once, and a row gives its number.
    json.beginList("runs");
    for (const Result& row : results.rows) {
        if (assignNumberIfNew(runs_, row.run)) {
            writeRun(json, *row.run);
            sink(json.takeText());
        }
    }
    json.endList();

    json.beginList("builds");
    for (const Result& row : results.rows) {
        if (assignNumberIfNew(builds_, row.build)) {
            writeBuild(json, *row.build);
            sink(json.takeText());
        }
    }
    json.endList();

    json.beginList("results");
    for (const Result& row : results.rows) {
        writeRow(json, row);
        sink(json.takeText());
    }
    json.endList();

    json.endObject();
    sink(json.takeText());
}

void ResultsJsonWriter::writeRow(JsonWriter& json, const Result& row) const {
    json.beginObject();
    writeCells(json, row);
    if (row.mismatch) {
        writeMismatch(json, *row.mismatch);
    }
    if (row.timing) {
        writeTiming(json, *row.timing);
    }
    if (row.run) {
        json.member("run", runs_.at(row.run));
    }
    if (row.build) {
        json.member("build", builds_.at(row.build));
    }
    json.endObject();
}

void writeResultsJson(const std::string& path, const ResultsFile& results) {
    AtomicFile file(path);
    ResultsJsonWriter().write(results, JsonLayout::LinePerRow,
                              [&](std::string_view text) { file.write(text); });
    file.commit();
}

void requireReplaceableJson(const std::string& path) {
    requireReplaceable(path, "a results file in JSON", [&](QFile& /*old*/) { return isResultsJson(path); });
}

} // namespace kernelscope
