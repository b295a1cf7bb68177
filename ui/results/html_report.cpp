#include "results/html_report.hpp"

#include "analysis/findings.hpp"
#include "analysis/tally.hpp"
#include "answers/device_table_report.hpp"
#include "formats/result_columns.hpp"
#include "plots/bar_plot.hpp"
#include "plots/curve_plot.hpp"
#include "plots/ladder_plot.hpp"
#include "plots/portrait_plot.hpp"
#include "plots/ranking_plot.hpp"
#include "plots/roofline_plot.hpp"
#include "plots/sweep_plot.hpp"
#include "report/formats.hpp"
#include "runs/run_options.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QBuffer>
#include <QDateTime>

#include <ranges>
#include <set>

namespace kernelscope {
namespace {

constexpr auto pageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="generator" content="KernelScope )" KERNELSCOPE_VERSION R"(, report format 1">
<title>KernelScope report</title>
<style>
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em auto; max-width: 75em; padding: 0 1em; color: #1a1a1a; background: #fff }
img { width: 900px; max-width: 100% }
div { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px }
th, td { padding: 2px 8px; text-align: left; white-space: nowrap }
th { border-bottom: 1px solid #888 }
tr:nth-child(even) { background: #f3f4f6 }
.number { text-align: right; font-variant-numeric: tabular-nums }
pre { background: #f3f4f6; padding: .6em; white-space: pre-wrap }
</style></head><body><h1>KernelScope report</h1>
)";

/// A range of the results that are on show. `results.rows()` also holds those that are not.
auto shownRowsOf(const ShownRows& results) {
    return results.indices() |
           std::views::transform([&](std::size_t row) -> const Result& { return results.rows()[row]; });
}

/// Returns a heading and the plot as an embedded PNG image. Empty if the plot has nothing to show.
template <typename Plot>
std::string figure(const char* title, const ShownRows& results, const PlotChoice& choice,
                   const auto&... arguments) {
    Plot plot(results, arguments...);
    plot.setPalette(lightPalette());
    plot.resize(900, 460);
    plot.choose(choice);
    QBuffer png;
    if (const QImage picture = plot.picture(); picture.isNull() || !picture.save(&png, "PNG")) {
        return "";
    }
    return htmlElement("h2", title) + fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)"
                                                  "\n",
                                                  title, png.data().toBase64().toStdString());
}

std::string comparisonSection(const Report& comparison) {
    if (comparison.tables.empty()) {
        return "";
    }
    return htmlElement("h2", "Comparison") + formatHtml(comparison, /*headingLevel=*/3);
}

/// What limits the row's speed, followed by each doubt about its measurement.
std::string verdictOf(const Result& row) {
    std::vector<std::string> headlines;
    // The first finding names the limit, and the doubts are those with the tone Caution.
    for (const Note& finding : findingsOf(row)) {
        if (headlines.empty() || finding.tone == Tone::Caution) {
            headlines.push_back(finding.headline);
        }
    }
    return fmt::to_string(fmt::join(headlines, ". "));
}

/// Those of the main columns that have a value in some row.
std::vector<const Column*> columnsInUse(const ShownRows& results) {
    std::vector<const Column*> columns;
    for (const char* name : {"status",    "device",    "case",       "variant",  "source",          "type",
                             "size",      "sizes",     "parameters", "grid_x",   "group_x",         "items",
                             "median_us", "ci_low_us", "ci_high_us", "gb_per_s", "percent_of_copy", "tuning",
                             "message",   "comment"}) {
        const Column& candidate = column(name);
        const auto hasValue = [&](const Result& row) { return !candidate.text(row).empty(); };
        if (std::ranges::any_of(shownRowsOf(results), hasValue)) {
            columns.push_back(&candidate);
        }
    }
    return columns;
}

std::string resultsSection(const ShownRows& results) {
    const std::vector<const Column*> columns = columnsInUse(results);
    Table table;
    for (const Column* each : columns) {
        table.columns.push_back(
            {each->title, each->isNumeric() ? Table::Content::Numbers : Table::Content::Names});
    }
    table.columns.push_back({"Verdict", Table::Content::Words});
    Report report{.headline = "Results"};
    const auto rows = shownRowsOf(results);
    for (const Result& row : rows | std::views::take(mostRowsInHtml)) {
        std::vector<std::string> cells;
        for (const Column* each : columns) {
            cells.push_back(each->display(row));
        }
        cells.push_back(verdictOf(row));
        table.rows.push_back({std::move(cells)});
    }
    // formatHtml() only counts the rows past its limit, so empty rows can stand in for those.
    table.rows.resize(rows.size());
    report.tables.push_back(std::move(table));
    return formatHtml(report);
}

std::string devicesSection(const ShownRows& results) {
    // The facts about each device, by its name, driver and machine. They come from the best source that there
    // is: a summary, which records the device's measured limits, or else the record of a row's run. Rows from
    // a CSV file have no such record, and give only the platform and the driver.
    std::map<std::tuple<std::string, std::string, std::string>, RunRecord> devices;
    for (const auto& summary : results.summaries()) {
        devices[{summary->device, summary->driver, summary->host}] = *summary;
    }
    for (const Result& row : shownRowsOf(results)) {
        RunRecord& record = devices[{row.device, row.driver, row.host}];
        if (row.run && record.device.empty()) {
            record = *row.run;
        } else if (record.properties.empty()) {
            record.properties = {{"Platform", row.platform}, {"Driver", row.driver}};
        }
        if (!record.rates.copyGbPerS) {
            record.rates.copyGbPerS = row.copyRate();
        }
    }
    std::string html = htmlElement("h2", "Devices");
    for (const auto& [key, record] : devices) {
        const auto& [device, driver, host] = key;
        Table table{.columns = {{""}, {""}}}; // labels and values, without titles
        table.rows.push_back({{"Machine", host}});
        for (const RunRecord::Properties& properties : {record.properties, record.rateProperties()}) {
            for (const auto& [label, value] : properties) {
                table.rows.push_back({{label, value}});
            }
        }
        html += formatHtml({.headline = device, .tables = {table}}, /*headingLevel=*/3);
    }
    return html;
}

/// Returns the command that produced a series, which is the rows of one curve: the same settings at several
/// sizes. Rows from a CSV file have no stored command, so for them it is rebuilt from their fields.
std::string commandOf(const Series& series, const std::deque<Result>& rows) {
    const Result& row = rows[series.rowBySize.rbegin()->second];
    if (row.run && !row.run->command.empty()) {
        return row.run->command;
    }
    RunOptions options = optionsAskedFor(row);
    std::vector<std::string> sizes;
    for (const auto& [size, position] : series.rowBySize) {
        sizes.push_back(formatCount(size));
    }
    options.sizes = fmt::to_string(fmt::join(sizes, ","));
    return toCommandLine(options);
}

/// Lists each distinct command once: the stored ones first, and then those that commandOf() has to rebuild.
std::string commandsSection(const ShownRows& results) {
    std::set<std::string> seen;
    std::string commands;
    const auto addIfNew = [&](const std::string& command) {
        if (seen.size() < mostRowsInHtml && !seen.contains(command)) {
            seen.insert(command);
            commands += command + '\n';
        }
    };
    for (const auto& summary : results.summaries()) {
        addIfNew(summary->command);
    }
    for (const Result& row : shownRowsOf(results)) {
        if (row.run && !row.run->command.empty()) {
            addIfNew(row.run->command);
        }
    }
    for (const Series& series : results.series().series()) {
        addIfNew(commandOf(series, results.rows()));
    }
    return htmlElement("h2", "To repeat it") + htmlElement("pre", commands);
}

} // namespace

std::string formatHtmlReport(const ShownRows& results, const PlotChoice& choice, const Report& comparison,
                             const std::optional<DeviceTable>& devices) {
    Tally tally;
    for (const Result& row : shownRowsOf(results)) {
        tally.add(row.status);
    }
    const PlotChoice allCasesAndDevices{.metric = choice.metric, .size = choice.size, .axes = choice.axes};
    const bool hasCurves = std::ranges::any_of(
        results.series().series(), [](const Series& series) { return series.rowBySize.size() > 1; });
    const std::string now = QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString();
    std::string html = pageHead + htmlElement("p", fmt::format("Written {}. {}", now, tally.summary()));
    if (devices) {
        Report sideBySide = reportOf(*devices);
        sideBySide.tables.push_back(tableOf(*devices));
        html += formatHtml(sideBySide);
    }
    if (hasCurves) {
        html += figure<CurvePlot>("Curves", results, allCasesAndDevices);
    }
    html += figure<RankingPlot>("Ranking", results, allCasesAndDevices);
    html += figure<SweepPlot>("Sweep", results, allCasesAndDevices);
    html += figure<LadderPlot>("Ladder", results, allCasesAndDevices);
    html += figure<BarPlot>("Bars", results, allCasesAndDevices);
    html += figure<RooflinePlot>("Roofline", results, allCasesAndDevices);
    for (const PortraitView& view : portraitViews()) {
        html += figure<PortraitPlot>(view.title, results, /*choice=*/{}, view);
    }
    html += comparisonSection(comparison);
    html += resultsSection(results);
    html += devicesSection(results);
    html += commandsSection(results);
    return html + "</body></html>\n";
}

} // namespace kernelscope
