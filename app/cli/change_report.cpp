#include "change_report.hpp"

#include "analysis/gate.hpp"
#include "formats/json_writer.hpp"
#include "report/formats.hpp"

#include <cmath>

namespace kernelscope {
namespace {

std::optional<double> withFourDecimals(std::optional<double> value) {
    if (!value) {
        return std::nullopt;
    }
    return std::round(*value * 1e4) / 1e4;
}

/// A Change compares the old and the new row of one job. `before` is null if the job is new, and `after` if
/// it is gone. Both are null in a comparison of recordings, which have no rows.
void writeChange(JsonWriter& json, const Change& change, bool isStrict) {
    std::optional<double> lowPercent;
    std::optional<double> highPercent;
    if (change.percentInterval) {
        lowPercent = change.percentInterval->low;
        highPercent = change.percentInterval->high;
    }
    json.beginObject();
    json.member("job", change.jobName());
    json.member("verdict", nameOf(change.kind));
    json.member("change_percent", withFourDecimals(change.percent));
    json.member("low_percent", withFourDecimals(lowPercent));
    json.member("high_percent", withFourDecimals(highPercent));
    json.member("fails", failsGate(change, isStrict));
    if (change.before != nullptr) {
        json.member("old_us", withFourDecimals(change.before->medianUs));
    }
    if (change.after != nullptr) {
        json.member("new_us", withFourDecimals(change.after->medianUs));
    }
    const Result* latest = change.after != nullptr ? change.after : change.before;
    if (latest != nullptr) {
        json.member("device", latest->device);
        json.member("host", latest->host);
        json.member("status", nameOf(latest->status));
        json.member("message", latest->message);
    }
    json.endObject();
}

std::string changesAsJson(std::span<const Change> changes, bool isStrict) {
    JsonWriter json;
    json.beginList();
    for (const Change& change : changes) {
        writeChange(json, change, isStrict);
    }
    json.endList();
    return json.takeText();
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
    // A decimal comma and a percent sign are accepted, as in "2,5%".
    std::ranges::replace(text, ',', '.');
    std::string_view number = text;
    if (number.ends_with('%')) {
        number.remove_suffix(1);
    }
    const auto percent = parseNumber(number);
    // The range is tested in this negated form so that NaN fails it too.
    if (!percent || !(*percent >= 0 && *percent <= 1e6L)) {
        throw InputError(Option{"--threshold"}, "{} is not a percentage of 0 or more, such as 5",
                         excerpt(text));
    }
    return static_cast<double>(*percent);
}

void printChanges(const Report& report, std::span<const Change> changes, const GateOptions& options) {
    if (options.printsJson) {
        fmt::print("{}", changesAsJson(changes, options.isStrict));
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
