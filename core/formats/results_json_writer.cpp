#include "formats/axis_columns.hpp"
#include "formats/files.hpp"
#include "formats/result_columns.hpp"
#include "formats/results_csv.hpp"
#include "formats/results_json.hpp"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>

namespace kernelscope {
namespace {

/// Builds one JSON object, keeping the members in insertion order.
class Object {
public:
    Object() { writer_.StartObject(); }

    /// Replaces invalid UTF-8, which a driver's log or a user's source may contain and JSON may not.
    void text(std::string_view key, const std::string& value) {
        const std::string valid = QString::fromStdString(value).toStdString();
        name(key);
        writer_.String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
    }

    /// Writes a number, a boolean or already formatted JSON, without quotes.
    template <typename Value>
    void raw(std::string_view key, const Value& value) {
        const std::string json = fmt::to_string(value);
        name(key);
        writer_.RawValue(json.data(), json.size(), rapidjson::kNumberType);
    }

    template <typename Range, typename Convert>
    void list(std::string_view key, const Range& range, const Convert& convert) {
        std::vector<std::string> elements;
        std::ranges::transform(range, std::back_inserter(elements), convert);
        raw(key, fmt::format("[{}]", fmt::join(elements, ",")));
    }

    std::string finish() {
        writer_.EndObject();
        return {buffer_.GetString(), buffer_.GetSize()};
    }

private:
    void name(std::string_view key) { writer_.Key(key.data(), static_cast<rapidjson::SizeType>(key.size())); }

    rapidjson::StringBuffer buffer_;
    rapidjson::Writer<rapidjson::StringBuffer> writer_{buffer_};
};

std::string jsonOf(const RunRecord& run) {
    Object object;
    object.text("command", run.command);
    object.text("host", run.host);
    object.text("device", run.device);
    object.text("driver", run.driver);
    object.raw("cache_bytes", run.cacheBytes);
    for (const RateSpec& spec : rateSpecs()) {
        if (const auto& rate = run.rates.*spec.member) {
            object.raw(spec.name, *rate);
        }
    }
    Object properties;
    for (const auto& [label, value] : run.properties) {
        properties.text(label, value);
    }
    object.raw("properties", properties.finish());
    return object.finish();
}

std::string jsonOf(const Build& build) {
    Object object;
    object.text("options", build.options);
    object.list("kernels", build.kernels, [](const KernelFacts& facts) {
        Object kernel;
        kernel.text("name", facts.name);
        kernel.raw("local_bytes", facts.localBytes);
        kernel.raw("private_bytes", facts.privateBytes);
        if (facts.registers) {
            kernel.raw("registers", *facts.registers);
        }
        return kernel.finish();
    });
    object.text("log", build.log);
    object.text("source", build.source);
    object.text("ptx", build.ptx);
    object.text("user_source", build.userSource);
    return object.finish();
}

std::string jsonOf(const MismatchMap& map) {
    const auto number = [](auto value) { return fmt::to_string(value); };
    // Wrong outputs are often infinite or NaN. JSON has no such numbers, so write them as strings.
    const auto real = [](double value) {
        return fmt::format(fmt::runtime(std::isfinite(value) ? "{}" : "\"{}\""), value);
    };
    Object object;
    object.text("output", map.output);
    object.raw("size", map.size);
    object.raw("group_span", map.groupSpan);
    object.raw("bin_width", map.binWidth);
    object.list("wrong", map.wrong, number);
    object.list("unwritten", map.unwritten, number);
    object.raw("window_first", map.windowFirst);
    object.list("expected", map.expected, real);
    object.list("actual", map.actual, real);
    object.text("marks", map.marks);
    return object.finish();
}

void addRow(Object& object, const Result& row) {
    for (const Column& column : resultColumns()) {
        const std::string text = column.text(row);
        if (text.empty()) {
            continue;
        }
        if (column.isNumeric() || std::holds_alternative<bool Result::*>(column.member)) {
            object.raw(column.name, text);
        } else {
            object.text(column.name, text);
        }
    }
    for (const auto& [name, value] : axisCellsOf(row)) {
        isPlainNumber(value) ? object.raw(name, value) : object.text(name, value);
    }
    if (row.mismatch) {
        object.raw("mismatch", jsonOf(*row.mismatch));
    }
    if (row.timing) {
        object.raw("samples_us", fmt::format("[{}]", fmt::join(row.timing->samplesUs, ",")));
        object.list("launch_times", row.timing->launches, [](const Span& span) {
            Object launch;
            launch.text("name", span.name);
            launch.raw("start_us", span.startUs);
            launch.raw("duration_us", span.durationUs);
            return launch.finish();
        });
    }
}

} // namespace

void ResultsJsonWriter::write(const ResultsFile& results, std::string_view lineEnd, const Sink& sink) {
    const auto writeList = [&](const char* key, const auto& range, const auto& convert) {
        sink(fmt::format(",{}\"{}\":[", lineEnd, key));
        const char* comma = "";
        for (const auto& each : range) {
            if (const std::string json = convert(each); !json.empty()) {
                sink(fmt::format("{}{}{}", std::exchange(comma, ","), lineEnd, json));
            }
        }
        sink("]");
    };
    const auto ifNew = [](auto& numbers, const auto& shared) {
        return shared && numbers.emplace(shared, numbers.size()).second ? jsonOf(*shared) : "";
    };

    sink(fmt::format(R"({{"format":"{}","schema":{})", resultsJsonFormat, resultsSchema));
    writeList("summaries", results.summaries, [](const auto& summary) { return jsonOf(*summary); });
    writeList("runs", results.rows, [&](const Result& row) { return ifNew(runs_, row.run); });
    writeList("builds", results.rows, [&](const Result& row) { return ifNew(builds_, row.build); });
    writeList("results", results.rows, [&](const Result& row) {
        Object object;
        addRow(object, row);
        if (row.run) {
            object.raw("run", runs_.at(row.run));
        }
        if (row.build) {
            object.raw("build", builds_.at(row.build));
        }
        return object.finish();
    });
    sink("}\n");
}

void writeResultsJson(const std::string& path, const ResultsFile& results) {
    AtomicFile file(path);
    ResultsJsonWriter().write(results, "\n", [&](std::string_view text) { file.write(text); });
    file.commit();
}

void requireReplaceableJson(const std::string& path) {
    requireReplaceable(path, "a results file in JSON", [&](QFile& /*old*/) { return isResultsJson(path); });
}

} // namespace kernelscope
