#include "formats/files.hpp"
#include "formats/json_stream.hpp"
#include "formats/result_columns.hpp"
#include "formats/results_csv.hpp"
#include "formats/results_json.hpp"

#include <QFileInfo>

#include <cmath>

namespace kernelscope {
namespace {

template <typename Value>
Value numberIn(const JsonNode& node) {
    Value value{};
    inContext(node.key, [&] { parseResultCell(node.text, value); });
    return value;
}

std::shared_ptr<const RunRecord> runIn(const JsonNode& node) {
    RunRecord run{node["command"].text, node["host"].text, node["device"].text, node["driver"].text,
                  numberIn<Result::Count>(node["cache_bytes"]).value_or(0)};
    for (const JsonNode& property : node["properties"].children) {
        run.properties.emplace_back(property.key, property.text);
    }
    for (const RateSpec& spec : rateSpecs()) {
        run.rates.*spec.member = numberIn<Result::Real>(node[spec.name]);
    }
    return std::make_shared<RunRecord>(std::move(run));
}

std::shared_ptr<const Build> buildIn(const JsonNode& node) {
    Build build{node["source"].text,     node["options"].text, node["log"].text, node["ptx"].text, {},
                node["user_source"].text};
    for (const JsonNode& kernel : node["kernels"].children) {
        build.kernels.push_back({kernel["name"].text,
                                 numberIn<Result::Count>(kernel["local_bytes"]).value_or(0),
                                 numberIn<Result::Count>(kernel["private_bytes"]).value_or(0),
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

std::shared_ptr<const MismatchMap> mismatchIn(const JsonNode& node) {
    const auto count = [](const JsonNode& each) { return numberIn<Result::Count>(each).value_or(0); };
    const auto real = [](const JsonNode& each) {
        return static_cast<double>(parseNumber(each.text).value_or(NAN));
    };
    MismatchMap map{.output = node["output"].text,
                    .size = count(node["size"]),
                    .groupSpan = count(node["group_span"]),
                    .binWidth = count(node["bin_width"]),
                    .windowFirst = count(node["window_first"]),
                    .marks = node["marks"].text};
    std::ranges::transform(node["wrong"].children, std::back_inserter(map.wrong), count);
    std::ranges::transform(node["unwritten"].children, std::back_inserter(map.unwritten), count);
    std::ranges::transform(node["expected"].children, std::back_inserter(map.expected), real);
    std::ranges::transform(node["actual"].children, std::back_inserter(map.actual), real);
    if (map.binWidth == 0 || map.wrong.size() != map.unwritten.size() ||
        map.expected.size() != map.marks.size() || map.actual.size() != map.marks.size()) {
        throw InputError("the lists of its mismatch do not fit together");
    }
    return std::make_shared<MismatchMap>(std::move(map));
}

Result rowIn(const JsonNode& node) {
    for (const char* name : requiredColumns) {
        if (node[name].key.empty() && !column(name).mayBeEmpty()) {
            throw InputError("there is no \"{}\"", name);
        }
    }
    Result row;
    for (const JsonNode& member : node.children) {
        if (const Column* column = findColumn(member.key)) {
            column->parse(member.text, row);
        }
    }
    if (const JsonNode& mismatch = node["mismatch"]; !mismatch.children.empty()) {
        row.mismatch = mismatchIn(mismatch);
    }
    if (const JsonNode& samples = node["samples_us"]; !samples.children.empty()) {
        Timing timing;
        timing.samplesUs.reserve(samples.children.size());
        std::ranges::transform(samples.children, std::back_inserter(timing.samplesUs), timeIn);
        for (const JsonNode& launch : node["launch_times"].children) {
            timing.launches.push_back(
                {launch["name"].text, timeIn(launch["start_us"]), timeIn(launch["duration_us"])});
        }
        row.timing = std::make_shared<Timing>(std::move(timing));
    }
    return row;
}

template <typename Shared>
Shared referredTo(const std::vector<Shared>& table, const Result::Count& number, const char* what) {
    if (number >= table.size()) {
        throw InputError("a row refers to {} {}, which the file does not hold", what, number.value_or(0));
    }
    return number ? table[*number] : nullptr;
}

} // namespace

void ResultsJsonReader::read(QIODevice& document, ResultsFile& results) {
    // Another program may have reordered the members, so references are resolved at the end.
    std::vector<std::pair<Result::Count, Result::Count>> references;
    const std::size_t first = results.rows.size();
    bool isOurs = false;
    readJsonObject(document, [&](const JsonNode& node) {
        if (node.key == "results") {
            inContext(fmt::format("result {}", references.size() + 1), [&] {
                references.emplace_back(numberIn<Result::Count>(node["run"]),
                                        numberIn<Result::Count>(node["build"]));
                results.rows.push_back(rowIn(node));
            });
        } else if (node.key == "runs") {
            runs_.push_back(runIn(node));
        } else if (node.key == "summaries") {
            results.summaries.push_back(runIn(node));
        } else if (node.key == "builds") {
            builds_.push_back(buildIn(node));
        } else if (node.key == "schema") {
            requireKnownSchema(node.text);
        } else if (node.key == "format") {
            isOurs = node.text == resultsJsonFormat;
        }
    });
    if (!isOurs) {
        throw InputError("this is not a results file: its \"format\" is not \"{}\"", resultsJsonFormat);
    }
    for (std::size_t index = 0; index < references.size(); ++index) {
        results.rows[first + index].run = referredTo(runs_, references[index].first, "run");
        results.rows[first + index].build = referredTo(builds_, references[index].second, "build");
    }
}

bool isResultsJson(const std::string& path) {
    QFile file(QString::fromStdString(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly)) {
        return false;
    }
    const QByteArray opening = file.read(4 * KiB);
    // If another program sorted the keys, "builds" comes first and "format" may be far into the file.
    return opening.first(std::min<qsizetype>(opening.size(), 8)).contains('{') &&
           (opening.contains(resultsJsonFormat) || opening.contains("\"builds\""));
}

ResultsFile readResultsJson(const std::string& path) {
    QFile file(QString::fromStdString(path));
    openForReading(file, maxResultsJsonBytes);
    ResultsFile results;
    inFile(path, [&] { ResultsJsonReader().read(file, results); });
    return results;
}

} // namespace kernelscope
