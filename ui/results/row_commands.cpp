#include "results/row_commands.hpp"

#include "formats/dispatch_file.hpp"
#include "formats/files.hpp"
#include "runs/chrome_trace.hpp"
#include "search/t4_results.hpp"
#include "search/tunings_file.hpp"
#include "style/dialogs.hpp"

namespace kernelscope {
namespace {

void saveText(Page& page, const QString& name, const QString& filter, const std::string& text) {
    if (const QString path = askForSavePath(page, "Save", name, filter); !path.isEmpty()) {
        writeFileAtomically(path.toStdString(), text);
        emit page.workspace().statusChanged("Saved " + path);
    }
}

/// The rows of the search that `row` is part of. Rows of one run on one device point to the same `run`
/// record.
std::deque<Result> searchOf(const Result& row, const std::deque<Result>& rows) {
    std::deque<Result> search;
    for (const Result& each : rows) {
        if (each.isOfSearch() && std::tie(each.run, each.device, each.caseName, each.type, each.size) ==
                                     std::tie(row.run, row.device, row.caseName, row.type, row.size)) {
            search.push_back(each);
        }
    }
    return search;
}

/// A kept tuning is a saved winner that the variant `auto` then uses on that device. Only a built-in kernel
/// that passed, with a dispatch that was not left wholly automatic, can be one.
bool canBeKept(const Result& row) {
    return hasDispatch(row) && row.status == Status::Passed && row.source.empty() &&
           row.givenDispatch() != DispatchSettings();
}

/// Whether there is source code to edit. For a built-in kernel, `row.source` is empty, and only a row with a
/// dispatch qualifies, which rules out the host baseline. A user's source comes from the row's build, which
/// rows from a CSV file lack.
bool hasSource(const Result& row) {
    if (row.source.empty()) {
        return hasDispatch(row);
    }
    return row.build != nullptr;
}

} // namespace

void offerForRow(Page& page, Command command, const std::function<const Result*()>& selected,
                 bool (*applies)(const Result&), const std::function<void(const Result&)>& perform) {
    // The row is copied, since more results may arrive while a dialog is open.
    page.offer(
        command, [=] { perform(Result(*selected())); },
        [=] { return selected() != nullptr && applies(*selected()); });
}

void offerRowCommands(Page& page, const std::function<const Result*()>& selected) {
    // Each call names the command, the test of whether it applies to a row, and what it does with that row.
    offerForRow(page, Command::EditSource, selected, hasSource,
                [&page](const Result& row) { emit page.workspace().sourceWanted(row); });
    offerForRow(page, Command::SaveDispatch, selected, hasDispatch, [&page](const Result& row) {
        saveText(page, "best.dispatch", "Dispatch files (*.dispatch)",
                 formatDispatchFile(dispatchFileOf(row)));
    });
    offerForRow(page, Command::Keep, selected, canBeKept, [&page](const Result& row) {
        keepTuning(KeptTuning::of(row));
        emit page.workspace().statusChanged(
            "Kept for auto. Run > Kept tunings lists and forgets what is kept.");
    });
    offerForRow(
        page, Command::ExportTrace, selected, [](const Result& row) { return isMeasured(row.status); },
        [&page](const Result& row) {
            saveText(page, "trace.json", "Chrome trace (*.json)", formatChromeTrace({row}));
        });
    offerForRow(
        page, Command::ExportT4, selected, [](const Result& row) { return row.isOfSearch(); },
        [&page](const Result& row) {
            saveText(page, "t4.json", "T4 results (*.json)",
                     formatT4Results(searchOf(row, page.workspace().results.rows())));
        });
}

} // namespace kernelscope
