#include "window/selection.hpp"

#include "analysis/findings.hpp"
#include "formats/dispatch_file.hpp"
#include "formats/files.hpp"
#include "runs/chrome_trace.hpp"
#include "search/t4_results.hpp"
#include "search/tunings_file.hpp"
#include "style/dialogs.hpp"
#include "style/plain_text.hpp"

namespace kernelscope {

Selection::Selection(const ResultsModel& results, QWidget& window)
    : results_(results), window_(window),
      explain_(addAction("explain", "&Explain", "See where this result's time goes",
                         [this](const Result&) { emit explanationWanted(); })),
      edit_(addAction("editSource", "Edit a &copy", "Open the source that gave this result in the editor",
                      [this](const Result& row) { emit sourceWanted(row); })),
      load_(addAction("loadDispatch", "&Load dispatch",
                      "Put this result's variant and dispatch into the setup",
                      [this](const Result& row) { emit dispatchWanted(row); })),
      save_(addAction("saveDispatch", "&Save dispatch…",
                      "Save this result's variant and dispatch as a dispatch file",
                      [this](const Result& row) {
                          saveText("best.dispatch", "Dispatch files (*.dispatch)",
                                   formatDispatchFile(dispatchFileOf(row)));
                      })),
      keep_(addAction("keep", "&Keep for auto",
                      "Let auto run this variant and dispatch on this device and driver",
                      [this](const Result& row) {
                          keepTuning(KeptTuning::of(row));
                          emit finished("Kept for auto. Run > Kept tunings lists and forgets what is kept.");
                      })),
      trace_(addAction("trace", "Export &trace…",
                       "Save this result's timeline as a Chrome trace, which Perfetto opens",
                       [this](const Result& row) {
                           saveText("trace.json", "Chrome trace (*.json)", formatChromeTrace({row}));
                       })),
      t4_(addAction("t4", "Export search as T&4…",
                    "Save the search that this result is part of in Kernel Tuner's format",
                    [this](const Result& row) {
                        saveText("t4.json", "T4 results (*.json)", formatT4Results(searchOf(row)));
                    })) {
    explain_->setShortcut(QKeySequence("Ctrl+E"));
    connect(&results, &ResultsModel::modelReset, this, [this] { select(std::nullopt); });
}

QAction* Selection::addAction(const QString& name, const QString& text, const QString& help,
                              const std::function<void(const Result&)>& act) {
    auto* action = new QAction(text, &window_);
    action->setObjectName(name);
    action->setToolTip(help);
    action->setEnabled(false);
    connect(action, &QAction::triggered, this, [this, act] {
        try {
            act(Result(results_.rows().at(row_.value_or(0))));
        } catch (const InputError& error) {
            emit failed(error.diagnostic());
        }
    });
    actions_.append(action);
    return action;
}

void Selection::saveText(const QString& name, const QString& filter, const std::string& text) {
    if (const QString path = askForSavePath(window_, "Save", name, filter); !path.isEmpty()) {
        writeFileAtomically(path.toStdString(), text);
        emit finished("Saved " + path);
    }
}

std::deque<Result> Selection::searchOf(const Result& row) const {
    std::deque<Result> search;
    std::ranges::copy_if(results_.rows(), std::back_inserter(search), [&](const Result& each) {
        return each.isOfSearch() && std::tie(each.run, each.device, each.caseName, each.type, each.size) ==
                                        std::tie(row.run, row.device, row.caseName, row.type, row.size);
    });
    return search;
}

QList<QAction*> Selection::buttons() const {
    const bool isOfSearch = t4_->isEnabled();
    QList<QAction*> offered =
        isOfSearch ? QList{explain_, load_, save_, keep_} : QList{explain_, load_, edit_};
    offered.removeIf([](const QAction* action) { return !action->isEnabled(); });
    return offered;
}

void Selection::select(std::optional<std::size_t> row) {
    row_ = row;
    const Result result = row ? results_.rows().at(*row) : Result();
    const bool hasDispatch = result.group() && result.wave;
    explain_->setEnabled(row.has_value());
    edit_->setEnabled(result.source.empty() ? hasDispatch : result.build != nullptr);
    load_->setEnabled(hasDispatch);
    save_->setEnabled(hasDispatch);
    keep_->setEnabled(hasDispatch && result.status == Status::Passed && result.source.empty() &&
                      result.request() != DispatchRequest());
    trace_->setEnabled(isMeasured(result.status));
    t4_->setEnabled(result.isOfSearch());

    emit selected(row);
    QString text = row ? describeResult(result) : "";
    for (const Finding& finding : findingsOf(result)) {
        text += qt("\n→ " + finding.headline);
    }
    emit described(text, buttons());
}

void Selection::showOutcomes(const std::vector<TuningOutcome>& outcomes) {
    const std::deque<Result>& rows = results_.rows();
    const auto winner = std::ranges::find(rows.rbegin(), rows.rend(), TuningRole::Winner, &Result::tuning);
    const bool hasWinner =
        winner != rows.rend() &&
        std::ranges::any_of(outcomes, [](const TuningOutcome& each) { return each.winner.has_value(); });
    select(hasWinner ? std::optional<std::size_t>(rows.rend() - winner - 1) : std::nullopt);
    QStringList texts;
    for (const TuningOutcome& outcome : outcomes) {
        texts.prepend(qt(outcome.describe())); // the last outcome, usually the selected one, goes on top
    }
    emit described(texts.join("\n\n"), buttons());
}

} // namespace kernelscope

#include "moc_selection.cpp"
