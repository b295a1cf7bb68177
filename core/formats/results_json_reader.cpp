// Reads what results_json_writer.cpp writes. Each function named ...In() converts one JSON node.

#include "formats/files.hpp"
#include "formats/json_reader.hpp"
#include "formats/result_columns.hpp"
#include "formats/results_csv.hpp"
#include "formats/results_json.hpp"

#include <QFileInfo>

#include <cmath>

namespace kernelscope {
namespace {

/// `Value` is Result::Count or Result::Real. It is empty if the node is missing or null.
template <typename Value>
Value numberIn(const JsonNode& node) {
    Value value{};
    // inContext() puts the member's name into the message of any error.
    inContext(node.key, [&] { parseResultCell(node.text, value); });
    return value;
}

/// A count that is missing is 0.
std::uint64_t countIn(const JsonNode& node) {
    return numberIn<Result::Count>(node).value_or(0);
}

DevicePortrait portraitIn(const JsonNode& list) {
    DevicePortrait portrait;
    for (const JsonNode& node : list.children) {
        PortraitPoint point{.measure = parseEnum<Measure>(node["measure"].text),
                            .parameter = node["parameter"].text,
                            .status = parseEnum<Status>(node["status"].text),
                            .message = node["message"].text,
                            .isUnsteady = node["unsteady"].isTrue()};
        if (point.status == Status::Passed) {
            point.value = numberIn<Result::Real>(node["value"]);
        }
        portrait.push_back(std::move(point));
    }
    return portrait;
}

std::shared_ptr<const RunRecord> runIn(const JsonNode& node) {
    RunRecord run{node["command"].text, node["host"].text, node["device"].text, node["driver"].text,
                  countIn(node["cache_bytes"])};
    for (const JsonNode& property : node["properties"].children) {
        run.properties.emplace_back(property.key, property.text);
    }
    for (const RateSpec& spec : rateSpecs()) {
        run.rates.*spec.member = numberIn<Result::Real>(node[spec.name]);
    }
    run.deviceIndex = numberIn<Result::Count>(node["device_index"]);
    run.portrait = portraitIn(node["portrait"]);
    return std::make_shared<RunRecord>(std::move(run));
}

std::shared_ptr<const Build> buildIn(const JsonNode& node) {
    Build build{node["source"].text,     node["options"].text, node["log"].text, node["ptx"].text, {},
                node["user_source"].text};
    for (const JsonNode& kernel : node["kernels"].children) {
        build.kernels.push_back({kernel["name"].text, countIn(kernel["local_bytes"]),
                                 countIn(kernel["private_bytes"]),
                                 numberIn<Result::Count>(kernel["registers"])});
    }
    return std::make_shared<Build>(std::move(build));
}

double timeIn(const JsonNode& node) {
    const auto time = numberIn<Result::Real>(node);
    if (!time) {
        throw InputError("a time is missing");
    }
    return *time;
}

std::vector<std::uint64_t> countsIn(const JsonNode& list) {
    std::vector<std::uint64_t> counts;
    for (const JsonNode& element : list.children) {
        counts.push_back(countIn(element));
    }
    return counts;
}

/// Unlike a result's other numbers, an output's values may be negative, infinite or NaN.
std::vector<double> outputValuesIn(const JsonNode& list) {
    std::vector<double> values;
    for (const JsonNode& element : list.children) {
        values.push_back(static_cast<double>(parseNumber(element.text).value_or(NAN)));
    }
    return values;
}

std::shared_ptr<const MismatchMap> mismatchIn(const JsonNode& node) {
    MismatchMap map{.output = node["output"].text,
                    .size = countIn(node["size"]),
                    .groupSpan = countIn(node["group_span"]),
                    .binWidth = countIn(node["bin_width"]),
                    .wrong = countsIn(node["wrong"]),
                    .unwritten = countsIn(node["unwritten"]),
                    .windowFirst = countIn(node["window_first"]),
                    .expected = outputValuesIn(node["expected"]),
                    .actual = outputValuesIn(node["actual"]),
                    .marks = node["marks"].text};
    if (map.binWidth == 0 || map.wrong.size() != map.unwritten.size() ||
        map.expected.size() != map.marks.size() || map.actual.size() != map.marks.size()) {
        throw InputError("the lists of its mismatch do not fit together");
    }
    return std::make_shared<MismatchMap>(std::move(map));
}

/// Converts one row: its columns, and then its details. read() adds the run and the build that it refers to.
Result rowIn(const JsonNode& node) {
    for (const char* name : requiredColumns) {
        // Looking up an absent member gives a node without a key. A member whose value is null has its key,
        // and does not count as missing.
        const bool isMissing = node[name].key.empty();
        if (isMissing && !column(name).mayBeEmpty()) {
            throw InputError("there is no \"{}\"", name);
        }
    }
    Result row;
    for (const JsonNode& member : node.children) {
        if (const Column* column = findColumn(member.key)) {
            column->parse(member.text, row);
        }
    }
    row.runName = node[runNameKey].text; // This replaces the index that the loop has found under "run".
    if (const JsonNode& mismatch = node["mismatch"]; !mismatch.children.empty()) {
        row.mismatch = mismatchIn(mismatch);
    }
    if (const JsonNode& samples = node["samples_us"]; !samples.children.empty()) {
        Timing timing;
        timing.samplesUs.reserve(samples.children.size());
        for (const JsonNode& sample : samples.children) {
            timing.samplesUs.push_back(timeIn(sample));
        }
        for (const JsonNode& launch : node["launch_times"].children) {
            timing.launches.push_back(
                {launch["name"].text, timeIn(launch["start_us"]), timeIn(launch["duration_us"])});
        }
        row.timing = std::make_shared<Timing>(std::move(timing));
    }
    return row;
}

/// Returns the run or build with this number, or null for a row that refers to none.
template <typename Shared>
Shared referredTo(const std::vector<Shared>& table, const Result::Count& number, const char* what) {
    if (!number) {
        return nullptr;
    }
    if (*number >= table.size()) {
        throw InputError("a row refers to {} {}, which the file does not hold", what, *number);
    }
    return table[*number];
}

} // namespace

void ResultsJsonReader::read(QIODevice& document, ResultsFile& results) {
    // Another program may have put the rows before the runs and builds, so references are resolved at the
    // end.
    struct References {
        Result::Count run;
        Result::Count build;
    };
    std::vector<References> references;
    const std::size_t firstRow = results.rows.size();
    bool isResults = false;
    readJsonObject(document, [&](const JsonNode& node) {
        // A list arrives one element at a time, so `node` is one row, run, summary or build.
        if (node.key == "results") {
            inContext(fmt::format("result {}", references.size() + 1), [&] {
                references.push_back(
                    {numberIn<Result::Count>(node["run"]), numberIn<Result::Count>(node["build"])});
                results.rows.push_back(rowIn(node));
            });
        } else if (node.key == "runs") {
            runs_.push_back(runIn(node));
        } else if (node.key == "summaries") {
            // A summary holds the measured limits of a device, in the same form as a run.
            results.summaries.push_back(runIn(node));
        } else if (node.key == "builds") {
            builds_.push_back(buildIn(node));
        } else if (node.key == "schema") {
            requireKnownSchema(node.text);
        } else if (node.key == "format") {
            isResults = node.text == resultsJsonFormat;
        }
    });
    if (!isResults) {
        throw InputError("this is not a results file: its \"format\" is not \"{}\"", resultsJsonFormat);
    }
    for (std::size_t index = 0; index < references.size(); ++index) {
        Result& row = results.rows[firstRow + index];
        row.run = referredTo(runs_, references[index].run, "run");
        row.build = referredTo(builds_, references[index].build, "build");
    }
}

bool isResultsJson(const std::string& path) {
    QFile file(QString::fromStdString(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly)) {
        return false;
    }
    const QByteArray opening = file.read(4 * KiB);
    const bool startsWithBrace = opening.left(8).contains('{'); // after a byte order mark or white space
    // If another program sorted the keys, "builds" comes first and "format" may be far into the file.
    return startsWithBrace && (opening.contains(resultsJsonFormat) || opening.contains("\"builds\""));
}

ResultsFile readResultsJson(const std::string& path) {
    QFile file(QString::fromStdString(path));
    openForReading(file, maxResultsJsonBytes);
    ResultsFile results;
    inFile(path, [&] { ResultsJsonReader().read(file, results); });
    return results;
}

} // namespace kernelscope
