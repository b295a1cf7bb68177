#include "results/html_report.hpp"

#include "analysis/findings.hpp"
#include "analysis/tally.hpp"
#include "formats/result_columns.hpp"
#include "plots/bar_plot.hpp"
#include "plots/curve_plot.hpp"
#include "plots/ladder_plot.hpp"
#include "plots/ranking_plot.hpp"
#include "plots/roofline_plot.hpp"
#include "plots/sweep_plot.hpp"
#include "runs/run_options.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QBuffer>
#include <QDateTime>

#include <ranges>
#include <set>

namespace kernelscope {
namespace {

/// Longer tables slow a browser down, and belong in a results file.
constexpr std::size_t mostRows = 5000;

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

using Cells = std::vector<std::string>;

auto shownRowsOf(const ShownRows& results) {
    return results.indices() |
           std::views::transform([&](std::size_t row) -> const Result& { return results.rows()[row]; });
}

std::string element(std::string_view tag, const std::string& text) {
    return fmt::format("<{0}>{1}</{0}>\n", tag, qt(text).toHtmlEscaped().toStdString());
}

std::string table(const Cells& titles, const std::vector<Cells>& rows,
                  const std::function<bool(std::size_t)>& isNumeric) {
    const auto line = [&](const Cells& cells, const char* tag) {
        std::string html = "<tr>";
        for (std::size_t index = 0; index < cells.size(); ++index) {
            html += fmt::format("<{0}{1}>{2}</{0}>", tag, isNumeric(index) ? R"( class="number")" : "",
                                qt(cells[index]).toHtmlEscaped().toStdString());
        }
        return html + "</tr>\n";
    };
    std::string html = "<div><table>\n" + (titles.empty() ? "" : line(titles, "th"));
    for (const Cells& cells : rows) {
        html += line(cells, "td");
    }
    return html + "</table></div>\n";
}

std::string noteOnCut(std::size_t rows) {
    return rows > mostRows ? element("p", fmt::format("The first {} of {} rows.", mostRows, rows)) : "";
}

template <typename Plot>
std::string figure(const char* title, const ShownRows& results, const PlotChoice& choice) {
    Plot plot(results);
    plot.setPalette(lightPalette());
    plot.resize(900, 460);
    plot.choose(choice);
    QBuffer png;
    if (const QImage picture = plot.picture(); picture.isNull() || !picture.save(&png, "PNG")) {
        return "";
    }
    return element("h2", title) + fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)"
                                              "\n",
                                              title, png.data().toBase64().toStdString());
}

std::string comparisonSection(const ReportedComparison& comparison) {
    if (comparison.summary.isEmpty()) {
        return "";
    }
    std::vector<Cells> rows;
    std::ranges::transform(comparison.changes.first(std::min(comparison.changes.size(), mostRows)),
                           std::back_inserter(rows), &Change::cells);
    return element("h2", "Comparison") + element("p", comparison.summary.toStdString()) +
           noteOnCut(comparison.changes.size()) +
           table({changeTitles.begin(), changeTitles.end()}, rows,
                 [](std::size_t index) { return index >= firstNumericChangeCell; });
}

std::string resultsSection(const ShownRows& results) {
    const auto all = shownRowsOf(results);
    std::vector<const Column*> columns;
    Cells titles;
    for (const char* name : {"status",    "device",    "case",       "variant",  "source",          "type",
                             "size",      "sizes",     "parameters", "grid_x",   "group_x",         "items",
                             "median_us", "ci_low_us", "ci_high_us", "gb_per_s", "percent_of_copy", "tuning",
                             "message",   "comment"}) {
        if (std::ranges::any_of(all, [&](const Result& row) { return !column(name).text(row).empty(); })) {
            titles.emplace_back(columns.emplace_back(&column(name))->title);
        }
    }
    titles.emplace_back("Verdict");
    std::vector<Cells> rows;
    for (const Result& row : all | std::views::take(mostRows)) {
        Cells& cells = rows.emplace_back();
        std::ranges::transform(columns, std::back_inserter(cells),
                               [&](const Column* each) { return each->display(row); });
        const std::vector<Finding> findings = findingsOf(row);
        cells.push_back(findings.empty() ? "" : findings.front().headline);
    }
    return element("h2", "Results") + noteOnCut(all.size()) + table(titles, rows, [&](std::size_t index) {
               return index < columns.size() && columns[index]->isNumeric();
           });
}

std::string devicesSection(const ShownRows& results) {
    // For each device, prefer its summary, then a run's record, and last the few facts in a CSV row.
    std::map<std::tuple<std::string, std::string, std::string>, RunRecord> devices;
    for (const auto& summary : results.summaries()) {
        devices[{summary->device, summary->driver, summary->host}] = *summary;
    }
    for (const Result& row : shownRowsOf(results)) {
        RunRecord& known = devices[{row.device, row.driver, row.host}];
        if (row.run && known.device.empty()) {
            known = *row.run;
        } else if (known.properties.empty()) {
            known.properties = {{"Platform", row.platform}, {"Driver", row.driver}};
        }
        known.rates.copyGbPerS = known.rates.copyGbPerS ? known.rates.copyGbPerS : row.copyRate();
    }
    std::string html = element("h2", "Devices");
    for (const auto& [key, record] : devices) {
        std::vector<Cells> rows{{"Machine", std::get<2>(key)}};
        for (const RunRecord::Properties& properties : {record.properties, record.rateProperties()}) {
            std::ranges::transform(properties, std::back_inserter(rows),
                                   [](const auto& each) { return Cells{each.first, each.second}; });
        }
        html += element("h3", std::get<0>(key)) + table({}, rows, [](std::size_t) { return false; });
    }
    return html;
}

/// Returns the command that produced a series. A CSV file does not store it, so it is rebuilt from the rows.
std::string commandOf(const Series& series, const std::deque<Result>& rows) {
    const Result& row = rows[series.rowBySize.rbegin()->second];
    if (row.run && !row.run->command.empty()) {
        return row.run->command;
    }
    RunOptions options = optionsAskedFor(row);
    std::vector<std::string> sizes;
    std::ranges::transform(series.rowBySize, std::back_inserter(sizes),
                           [](const auto& entry) { return formatCount(entry.first); });
    options.sizes = fmt::to_string(fmt::join(sizes, ","));
    return toCommandLine(options);
}

std::string commandsSection(const ShownRows& results) {
    std::set<std::string> seen;
    std::string commands;
    const auto add = [&](const std::string& command) {
        commands += seen.size() < mostRows && seen.insert(command).second ? command + '\n' : "";
    };
    for (const auto& summary : results.summaries()) {
        add(summary->command);
    }
    for (const Result& row : shownRowsOf(results)) {
        if (row.run && !row.run->command.empty()) {
            add(row.run->command);
        }
    }
    for (const Series& series : results.series().series()) {
        add(commandOf(series, results.rows()));
    }
    return element("h2", "To repeat it") + element("pre", commands);
}

} // namespace

std::string formatHtmlReport(const ShownRows& results, const PlotChoice& choice,
                             const ReportedComparison& comparison) {
    Tally tally;
    for (const Result& row : shownRowsOf(results)) {
        tally.add(row.status);
    }
    const PlotChoice all{.metric = choice.metric, .size = choice.size, .axes = choice.axes};
    const bool hasCurves = std::ranges::any_of(
        results.series().series(), [](const Series& series) { return series.rowBySize.size() > 1; });
    return pageHead +
           element("p", fmt::format("Written {}. {}",
                                    QDateTime::currentDateTimeUtc().toString(Qt::ISODate).toStdString(),
                                    tally.summary())) +
           (hasCurves ? figure<CurvePlot>("Curves", results, all) : "") +
           figure<RankingPlot>("Ranking", results, all) + figure<SweepPlot>("Sweep", results, all) +
           figure<LadderPlot>("Ladder", results, all) + figure<BarPlot>("Bars", results, all) +
           figure<RooflinePlot>("Roofline", results, all) + comparisonSection(comparison) +
           resultsSection(results) + devicesSection(results) + commandsSection(results) + "</body></html>\n";
}

} // namespace kernelscope
