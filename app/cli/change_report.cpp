#include "change_report.hpp"

#include "analysis/gate.hpp"
#include "formats/json_values.hpp"
#include "report/formats.hpp"

#include <cmath>

namespace kernelscope {
namespace {

std::string changesAsJson(const Table& table, std::span<const Change> changes, bool isStrict) {
    const auto number = [](std::optional<double> value) {
        return value && std::isfinite(*value) ? QJsonValue(std::round(*value * 1e4) / 1e4) : QJsonValue();
    };
    QJsonArray list;
    for (std::size_t index = 0; index < changes.size(); ++index) {
        const Change& change = changes[index];
        const auto& interval = change.percentInterval;
        QJsonObject entry{{"job", json(table.rows.at(index).cells.at(1))},
                          {"verdict", json(nameOf(change.kind))},
                          {"change_percent", number(change.percent)},
                          {"low_percent", number(interval ? std::optional(interval->low) : std::nullopt)},
                          {"high_percent", number(interval ? std::optional(interval->high) : std::nullopt)},
                          {"fails", failsGate(change, isStrict)}};
        for (const auto& [name, row] : {std::pair("old_us", change.before), {"new_us", change.after}}) {
            if (row != nullptr) {
                entry[name] = number(row->medianUs);
                entry["device"] = json(row->device);
                entry["host"] = json(row->host);
                entry["status"] = json(nameOf(row->status));
                entry["message"] = json(row->message);
            }
        }
        list.append(entry);
    }
    return jsonText(list);
}

} // namespace

void GateOptions::addTo(CLI::App& command) {
    command.add_option("--threshold", threshold, "the smallest change in time that counts (default: 5)")
        ->option_text("PERCENT");
    command.add_flag(
        "--strict", isStrict,
        "also exit with 1 if a row fails, is too noisy, or is now missing, unsupported or unchecked");
    CLI::Option* asJson = command.add_flag("--json", printsJson, "print the rows as JSON");
    command.add_flag("--markdown", printsMarkdown, "print the summary and the rows as Markdown")
        ->excludes(asJson);
}

double GateOptions::thresholdPercent() const {
    std::string text = threshold;
    std::ranges::replace(text, ',', '.');
    std::string_view number = text;
    if (number.ends_with('%')) {
        number.remove_suffix(1);
    }
    const auto percent = parseNumber(number);
    if (!percent || !(*percent >= 0 && *percent <= 1e6L)) {
        throw InputError(Option{"--threshold"}, "{} is not a percentage of 0 or more, such as 5",
                         excerpt(text));
    }
    return static_cast<double>(*percent);
}

void printChanges(const Report& report, std::span<const Change> changes, const GateOptions& options) {
    if (options.printsJson) {
        fmt::print("{}", changesAsJson(report.tables.at(0), changes, options.isStrict));
    } else if (options.printsMarkdown) {
        fmt::print("{}", formatMarkdown(report));
    } else {
        fmt::print("{}", formatText({.tables = report.tables}));
    }
    std::fflush(stdout);
}

void printSummary(Report report) {
    report.tables.clear();
    fmt::print(stderr, "{}", formatText(report));
}

} // namespace kernelscope
