#include "search/t4_results.hpp"

#include "formats/json_writer.hpp"

#include <cmath>
#include <map>
#include <ranges>

namespace kernelscope {
namespace {

constexpr double microsecondsPerMillisecond = 1000;

/// T4's word for why a configuration is invalid, or "correct" if it is valid.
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

/// The values of the tuned parameters, by name.
using T4Configuration = std::map<std::string, std::string>;

/// For a job file, these are its parameters, and the group if one was given. For a built-in case, they are
/// the variant and every part of the dispatch, with "auto" for a part that was not given.
T4Configuration configurationOf(const Result& row) {
    // Each of these is empty if it was chosen automatically.
    const auto [grid, group, wave, items] = row.givenDispatch();
    T4Configuration configuration;
    if (row.isFromJobFile) {
        for (const auto& [name, value] : row.parameters | std::views::filter(&Parameter::isNamed)) {
            configuration[name] = value;
        }
    } else {
        configuration = {{"variant", row.variant},
                         {"grid", "auto"},
                         {"group", "auto"},
                         {"wave", "auto"},
                         {"items", "auto"}};
        if (grid) {
            configuration["grid"] = formatExtent(*grid);
        }
        if (wave) {
            configuration["wave"] = fmt::to_string(*wave);
        }
        if (items) {
            configuration["items"] = fmt::to_string(*items);
        }
    }
    if (group) {
        configuration["group"] = formatExtent(*group);
    }
    return configuration;
}

/// Writes a number if the text is one, and otherwise a string.
void writeParameterValue(JsonWriter& json, const std::string& text) {
    const auto number = parseNumber(text);
    if (!number) {
        json.value(text);
        return;
    }
    constexpr long double aboveLargestUnsigned = 0x1p64L;
    constexpr long double lowestSigned = -0x1p63L;
    const bool isWhole = *number == std::floor(*number);
    if (isWhole && *number >= 0 && *number < aboveLargestUnsigned) {
        json.value(static_cast<std::uint64_t>(*number));
    } else if (isWhole && *number < 0 && *number >= lowestSigned) {
        json.value(static_cast<std::int64_t>(*number));
    } else {
        json.value(static_cast<double>(*number));
    }
}

void writeConfiguration(JsonWriter& json, const Result& row) {
    json.beginObject();
    for (const auto& [name, text] : configurationOf(row)) {
        json.key(name);
        writeParameterValue(json, text);
    }
    json.endObject();
}

/// Two rows have the same text if a reader of the file could not tell their configurations apart.
std::string configurationText(const Result& row) {
    JsonWriter json(JsonLayout::OneLine);
    writeConfiguration(json, row);
    return json.takeText();
}

void writeT4Times(JsonWriter& json, const Result& row) {
    const double buildMs = row.buildUs.value_or(0) / microsecondsPerMillisecond;
    json.beginObject("times");
    // The T4 schema calls this "compilation_time", but Kernel Tuner calls it "compilation".
    json.member("compilation_time", buildMs);
    json.member("compilation", buildMs);
    json.beginList("runtimes");
    if (row.timing) {
        for (const double sampleUs : row.timing->samplesUs) {
            json.value(sampleUs / microsecondsPerMillisecond);
        }
    }
    json.endList();
    json.endObject();
}

void writeMeasurement(JsonWriter& json, const char* name, double value, const char* unit) {
    json.beginObject();
    json.member("name", name);
    json.member("value", value);
    json.member("unit", unit);
    json.endObject();
}

/// Writes one element of the list "results". The names of its members are those of the T4 schema.
void writeT4Entry(JsonWriter& json, const Result& row) {
    json.beginObject();
    json.member("timestamp", row.timestamp);
    json.key("configuration");
    writeConfiguration(json, row);
    writeT4Times(json, row);
    json.member("invalidity", invalidityOf(row.status));
    json.member("correctness", isMeasured(row.status) ? 1 : 0);
    json.beginList("measurements");
    if (row.medianUs) {
        writeMeasurement(json, "time", *row.medianUs / microsecondsPerMillisecond, "ms");
    }
    if (row.gbPerS) {
        writeMeasurement(json, "GB/s", *row.gbPerS, "GB/s");
    }
    json.endList();
    json.member("objectives", std::vector{"time"});
    json.endObject();
}

/// The last row of each configuration, in the order in which the configurations first appear.
std::vector<const Result*> lastRowOfEachConfiguration(const std::deque<Result>& rows) {
    std::vector<const Result*> lastRows;
    std::map<std::string, std::size_t> positions;
    for (const Result& row : rows) {
        if (row.status == Status::Cancelled) {
            continue;
        }
        const auto [position, isNew] = positions.emplace(configurationText(row), lastRows.size());
        if (isNew) {
            lastRows.push_back(&row);
        } else {
            lastRows[position->second] = &row;
        }
    }
    return lastRows;
}

} // namespace

std::string formatT4Results(const std::deque<Result>& rows) {
    JsonWriter json;
    json.beginObject();
    json.member("schema_version", "1.0.0");
    // The metadata comes before the results. KernelScope recognises a T4 file, which it may overwrite, by the
    // word "timeunit" near the start.
    json.beginObject("metadata");
    json.member("timeunit", "milliseconds");
    json.endObject();
    json.beginList("results");
    for (const Result* row : lastRowOfEachConfiguration(rows)) {
        writeT4Entry(json, *row);
    }
    json.endList();
    json.endObject();
    return json.takeText();
}

} // namespace kernelscope
