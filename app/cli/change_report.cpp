#include "change_report.hpp"

#include "analysis/gate.hpp"
#include "formats/json_values.hpp"
#include "text_table.hpp"

#include <cmath>

namespace kernelscope {
namespace {

std::string changesAsText(const ChangeTable& table) {
    std::vector<TextTable::Heading> headings;
    headings.reserve(table.titles.size());
    for (const char* title : table.titles) {
        headings.push_back({title, headings.size() >= table.firstNumericCell});
    }
    return printable(TextTable(headings).whole(table.lines));
}

std::string changesAsJson(const ChangeTable& table, bool isStrict) {
    const auto number = [](std::optional<double> value) {
        return value && std::isfinite(*value) ? QJsonValue(std::round(*value * 1e4) / 1e4) : QJsonValue();
    };
    QJsonArray list;
    for (std::size_t index = 0; index < table.changes.size(); ++index) {
        const Change& change = table.changes[index];
        const auto& interval = change.percentInterval;
        QJsonObject entry{
            {"job", json(table.lines[index][1])},
            {"verdict", json(nameOf(change.kind))},
            {"change_percent", number(change.percent)},
            {"low_percent", number(interval ? std::optional(interval->low) : std::nullopt)},
            {"high_percent", number(interval ? std::optional(interval->high) : std::nullopt)},
            {"fails", change.isRegression() || (isStrict && !strictObjectionTo(change).empty())}};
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

/// Only in a code span is a user's text safe from becoming markup, a link or a mention.
std::string markdownCode(const std::string& text) {
    QString code = QString::fromStdString(printable(text));
    code.replace('\n', ' ').replace(R"(\|)", R"(\ |)").replace('|', R"(\|)");
    QString fence = "`";
    while (code.contains(fence)) {
        fence += '`';
    }
    const QString gap = fence.size() > 1 ? " " : "";
    return (fence + gap + code + gap + fence).toStdString();
}

/// "The strict check fails: 2 too noisy, 1 now missing." Empty if it passes, or was not asked for.
std::string strictFailureOf(std::span<const Change> changes, const GateOptions& options) {
    if (!options.isStrict) {
        return "";
    }
    std::map<std::string, std::size_t> counts;
    for (const Change& change : changes) {
        ++counts[strictObjectionTo(change)];
    }
    counts.erase("");
    std::vector<std::string> parts;
    std::ranges::transform(counts, std::back_inserter(parts),
                           [](const auto& entry) { return fmt::format("{} {}", entry.second, entry.first); });
    return parts.empty() ? "" : fmt::format("The strict check fails: {}.", fmt::join(parts, ", "));
}

// A comment on a pull request shows no standard error, so the summary and the warnings are repeated here.
std::string changesAsMarkdown(const ChangeTable& table, const GateOptions& options) {
    const double threshold = options.thresholdPercent();
    std::string text = table.isCutShort ? "**The comparison was cut short.**\n\n" : "";
    if (table.changes.empty()) {
        return text;
    }
    text += fmt::format("**{}** (threshold {:g}%)\n\n", summariseChanges(table.changes), threshold);
    if (const std::string failure = strictFailureOf(table.changes, options); !failure.empty()) {
        text += failure + "\n\n";
    }
    for (const std::string& doubt : doubtsAbout(table.changes, threshold)) {
        text += fmt::format("Warning: {}.\n\n", doubt);
    }
    text += fmt::format("| {} |\n|", fmt::join(table.titles, " | "));
    for (std::size_t cell = 0; cell < table.titles.size(); ++cell) {
        text += cell < table.firstNumericCell ? "---|" : "--:|";
    }
    for (std::size_t index = 0; index < table.lines.size(); ++index) {
        std::vector<std::string> cells = table.lines[index];
        for (std::string& cell : std::span(cells).first(table.firstNumericCell).subspan(1)) {
            cell = markdownCode(cell);
        }
        cells.front() =
            fmt::format("{0}{1}{0}", table.changes[index].isRegression() ? "**" : "", cells.front());
        text += fmt::format("\n| {} |", fmt::join(cells, " | "));
    }
    text += '\n';
    for (std::size_t index = 0; index < table.changes.size(); ++index) {
        if (const Result* row = table.changes[index].after; row != nullptr && isFailure(row->status)) {
            constexpr qsizetype longestCause = 500;
            text += fmt::format(
                "\n{} fails: {}\n", markdownCode(table.lines[index][1]),
                markdownCode(QString::fromStdString(row->message).left(longestCause).toStdString()));
        }
    }
    return text;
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
    const auto percent = parseNumber(text.substr(0, text.ends_with('%') ? text.size() - 1 : text.size()));
    if (!percent || !(*percent >= 0 && *percent <= 1e6L)) {
        throw InputError(Option{"--threshold"}, "{} is not a percentage of 0 or more, such as 5",
                         excerpt(text));
    }
    return static_cast<double>(*percent);
}

ChangeTable ChangeTable::of(std::vector<Change> changes) {
    ChangeTable table{changeTitles, firstNumericChangeCell, std::move(changes)};
    std::ranges::transform(table.changes, std::back_inserter(table.lines), &Change::cells);
    return table;
}

void printChanges(const ChangeTable& table, const GateOptions& options) {
    fmt::print("{}", options.printsJson       ? changesAsJson(table, options.isStrict)
                     : options.printsMarkdown ? changesAsMarkdown(table, options)
                                              : changesAsText(table));
    std::fflush(stdout);
}

ExitStatus judgeChanges(std::span<const Change> changes, const GateOptions& options,
                        const std::string& remark) {
    const double threshold = options.thresholdPercent();
    for (const std::string& doubt : doubtsAbout(changes, threshold)) {
        fmt::print(stderr, "warning: {}\n", doubt);
    }
    fmt::print(stderr, "{} (threshold {:g}%){}\n", summariseChanges(changes), threshold, remark);
    if (const std::string failure = strictFailureOf(changes, options); !failure.empty()) {
        fmt::print(stderr, "{}\n", failure);
        return JobFailed;
    }
    return std::ranges::any_of(changes, &Change::isRegression) ? JobFailed : Success;
}

} // namespace kernelscope
