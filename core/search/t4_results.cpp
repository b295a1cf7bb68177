#include "search/t4_results.hpp"

#include "formats/json_values.hpp"

#include <ranges>

namespace kernelscope {
namespace {

constexpr double microsecondsPerMillisecond = 1000;

const char* invalidityOf(Status status) {
    switch (status) {
    case Status::Passed:
    case Status::Unchecked:
        return "correct";
    case Status::Mismatch:
        return "correctness";
    case Status::Unsupported:
        return "constraints";
    case Status::BuildFailed:
        return "compile";
    case Status::TimedOut:
        return "timeout";
    default:
        return "runtime";
    }
}

QJsonObject configurationOf(const Result& row) {
    QJsonObject configuration;
    const auto add = [&](const std::string& name, const std::string& text) {
        const auto number = parseNumber(text);
        configuration[QString::fromStdString(name)] =
            number ? QJsonValue(static_cast<double>(*number)) : json(text);
    };
    if (row.isFromJobFile) {
        for (const auto& [name, value] : row.parameters | std::views::filter(&Parameter::isNamed)) {
            add(name, value);
        }
        if (const auto group = row.request().group) {
            add("group", formatExtent(*group));
        }
        return configuration;
    }
    const auto [grid, group, wave, items] = row.request();
    add("variant", row.variant);
    add("grid", grid ? formatExtent(*grid) : "auto");
    add("group", group ? formatExtent(*group) : "auto");
    add("wave", wave ? fmt::to_string(*wave) : "auto");
    add("items", items ? fmt::to_string(*items) : "auto");
    return configuration;
}

QJsonObject entryOf(const Result& row) {
    const auto milliseconds = [](double microseconds) { return microseconds / microsecondsPerMillisecond; };
    const double buildMs = milliseconds(row.buildUs.value_or(0));
    QJsonArray measurements;
    if (row.medianUs) {
        measurements.append(
            QJsonObject{{"name", "time"}, {"value", milliseconds(*row.medianUs)}, {"unit", "ms"}});
    }
    if (row.gbPerS) {
        measurements.append(QJsonObject{{"name", "GB/s"}, {"value", *row.gbPerS}, {"unit", "GB/s"}});
    }
    return {{"timestamp", json(row.timestamp)},
            {"configuration", configurationOf(row)},
            // The T4 schema calls this "compilation_time", but Kernel Tuner calls it "compilation".
            {"times",
             QJsonObject{{"compilation_time", buildMs},
                         {"compilation", buildMs},
                         {"runtimes", jsonList(row.timing ? row.timing->samplesUs : std::vector<double>(),
                                               milliseconds)}}},
            {"invalidity", invalidityOf(row.status)},
            {"correctness", isMeasured(row.status) ? 1 : 0},
            {"measurements", measurements},
            {"objectives", QJsonArray{"time"}}};
}

} // namespace

std::string formatT4Results(const std::deque<Result>& rows) {
    std::vector<const Result*> latest;
    std::map<std::string, std::size_t> places;
    for (const Result& row : rows) {
        if (row.status != Status::Cancelled) {
            const auto [place, isNew] = places.emplace(jsonText(configurationOf(row)), latest.size());
            (isNew ? latest.emplace_back() : latest[place->second]) = &row;
        }
    }
    return jsonText(
        QJsonObject{{"schema_version", "1.0.0"},
                    {"metadata", QJsonObject{{"timeunit", "milliseconds"}}},
                    {"results", jsonList(latest, [](const Result* row) { return entryOf(*row); })}});
}

} // namespace kernelscope
