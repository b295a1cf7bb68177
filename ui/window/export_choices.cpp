#include "window/export_choices.hpp"

#include "style/plain_text.hpp"

namespace kernelscope {

std::vector<ExportChoice> exportChoicesOf(const ResultsModel& results, const ShownResults* shown,
                                          bool prefersJson) {
    using Content = ExportChoice::Content;
    const std::vector<std::size_t> allRows = results.liveRows();
    const bool showsSomeRows =
        shown != nullptr && !shown->rows.empty() && shown->rows.size() < allRows.size();
    std::vector<ExportChoice> choices;
    const auto addRows = [&](const std::string& filter, const char* name, bool areAll) {
        if (areAll) {
            choices.push_back({{qt(filter), name}, Content::Rows, allRows, results.summaries()});
        } else {
            choices.push_back({{qt(filter), name}, Content::Rows, shown->rows, shown->summaries});
        }
    };
    if (showsSomeRows) {
        addRows(fmt::format("The {} shown (*.csv)", counted(shown->rows.size(), "row")), "results.csv",
                /*areAll=*/false);
    }
    if (!allRows.empty()) {
        addRows(fmt::format("All runs, {} (*.csv)", counted(allRows.size(), "row")), "results.csv",
                /*areAll=*/true);
    }
    // Adds a choice at the end, or at the front if the current tab shows it.
    const auto add = [&](ExportChoice choice, ShownResults::Focus focus) {
        choices.insert(shown->focus == focus ? choices.begin() : choices.end(), std::move(choice));
    };
    if (shown != nullptr && shown->devices) {
        add({{"The table of devices (*.csv)", "devices.csv"},
             Content::Devices,
             shown->rows,
             shown->summaries},
            ShownResults::Focus::Devices);
    }
    if (shown != nullptr && !shown->portraits.empty()) {
        const char* filter = shown->portraits.size() == 1 ? "The portrait (*.csv)" : "The portraits (*.csv)";
        add({{filter, "portrait.csv"}, Content::Portraits, /*rows=*/{}, shown->portraits},
            ShownResults::Focus::Portraits);
    }
    addRows("All runs, with samples, sources and portraits (*.json)", "results.json", /*areAll=*/true);
    if (prefersJson) {
        std::rotate(choices.begin(), choices.end() - 1, choices.end());
    }
    if (showsSomeRows) {
        addRows("What is shown, with samples, sources and portraits (*.json)", "results.json",
                /*areAll=*/false);
    }
    return choices;
}

} // namespace kernelscope
