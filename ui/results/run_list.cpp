#include "results/run_list.hpp"

#include "analysis/representative_rows.hpp"
#include "answers/comparison_report.hpp"
#include "style/words.hpp"
#include "widgets/buttons.hpp"

#include <QHeaderView>
#include <QScopedValueRollback>

namespace kernelscope {
namespace {

/// A run's name, how it ended, and its change in time against the baseline.
enum RunColumn : std::uint8_t { RunName, RunOutcome, RunChange, RunColumnCount };

/// The status's symbol, followed by the time, or by the status in words if there is no time.
QString outcomeOfRow(const Result& row) {
    if (isMeasured(row.status)) {
        return statusSymbol(row.status) + ' ' + qt(formatTime(row.medianUs.value_or(0)));
    }
    return statusSymbol(row.status) + ' ' + qt(statusWords(row));
}

std::size_t runOf(const QTreeWidgetItem& item) {
    return item.data(RunName, Qt::UserRole).toULongLong();
}

} // namespace

RunList::RunList(ShownRuns& runs, const QString& title, const QString& emptyText, QAction* undoDeletion)
    : runs_(runs), empty_(remark(emptyText)), buttons_(rowOf({heading(title), BoxPart::gap()}, 0)) {
    list_->setObjectName("runs");
    list_->setAccessibleName(title);
    list_->setColumnCount(RunColumnCount);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setTextElideMode(Qt::ElideMiddle);
    list_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    list_->setMinimumHeight(2 * fontMetrics().height());
    list_->header()->setStretchLastSection(false);
    list_->header()->setMinimumSectionSize(0);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(RunName, QHeaderView::Stretch);
    list_->setColumnHidden(RunChange, !runs.areEdits());
    empty_->setAlignment(Qt::AlignTop);
    setLayout(columnOf({buttons_, {list_, 1}, {empty_, 1}}, space::tight));
    makeActions(undoDeletion);
    refresh();

    connect(&runs, &ShownRuns::changed, this, &RunList::refresh);
    connect(list_, &QTreeWidget::itemChanged, this, &RunList::applyItemEdit);
    connect(list_, &QTreeWidget::currentItemChanged, this, &RunList::refresh, Qt::QueuedConnection);
    // A click on the box must not also make its run the current one.
    connect(list_, &QTreeWidget::itemPressed, this, [this] { wasBoxClicked_ = false; });
    connect(list_, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item) {
        if (wasBoxClicked_) {
            wasBoxClicked_ = false;
        } else {
            emit runClicked(runOf(*item));
        }
    });
    connect(list_, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        wasBoxClicked_ = false;
        emit runClicked(runOf(*item));
    });
}

void RunList::makeActions(QAction* undoDeletion) {
    baseline_ = localAction(*this, "makeBaseline", "flag", "Make baseline", [this] {
        if (chosen() == runs_.baseline()) {
            runs_.setBaseline(std::nullopt);
        } else {
            runs_.setBaseline(chosen());
        }
    });
    baseline_->setToolTip("Make this run the baseline, which the others are compared with");
    baseline_->setCheckable(true);
    rename_ = localAction(*this, "renameRun", "edit", "Rename",
                          [this] { list_->editItem(list_->currentItem(), RunName); });
    rename_->setShortcut(Qt::Key_F2);
    delete_ = localAction(*this, "deleteRun", "delete", "Delete",
                          [this] { runs_.results().remove(chosen().value_or(0)); });
    delete_->setShortcut(QKeySequence::Delete);
    for (QAction* action : {baseline_, rename_, delete_}) {
        action->setShortcutContext(Qt::WidgetShortcut);
        list_->addAction(action);
    }
    for (QAction* action : {baseline_, rename_, delete_, undoDeletion}) {
        buttons_->addWidget(new ActionButton(action, ActionButton::Look::IconOnly));
    }
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void RunList::addButton(QAction* action) {
    buttons_->insertWidget(2, new ActionButton(action)); // after the heading and the gap
    list_->insertAction(baseline_, action);
    // Rename is enabled exactly while a run is chosen, so the new action follows it.
    connect(rename_, &QAction::enabledChanged, action, &QAction::setEnabled);
    action->setEnabled(rename_->isEnabled());
}

std::optional<std::size_t> RunList::chosen() const {
    // An item's position is its run's number. With no current item the position is -1, which is no listed
    // run.
    const auto run = static_cast<std::size_t>(list_->currentIndex().row());
    if (!runs_.lists(run)) {
        return std::nullopt;
    }
    return run;
}

void RunList::applyItemEdit(const QTreeWidgetItem* item) {
    if (isRefreshing_) {
        return;
    }
    const auto run = runOf(*item);
    if (const bool isTicked = item->checkState(RunName) == Qt::Checked; isTicked != runs_.shows(run)) {
        wasBoxClicked_ = true;
        runs_.setShown(run, isTicked);
    } else {
        // The list may show "KERNEL: " before a run's name. That prefix must not become part of the new name.
        const QString prefix = runs_.results().runs().at(run).kernel + ": ";
        QString name = item->text(RunName);
        if (name.startsWith(prefix)) {
            name.remove(0, prefix.size());
        }
        runs_.results().rename(run, name);
    }
}

void RunList::fillItem(std::size_t run, QTreeWidgetItem& item) const {
    const MeasuredRun& measuredRun = runs_.results().runs()[run];
    // The tally counts how the run's jobs ended. By default, the outcome gives their overall status with its
    // count.
    const Status status = measuredRun.tally.overallStatus();
    QString outcome = statusSymbol(status) + ' ' + qt(countWords(measuredRun.tally.countOf(status), status));
    Tone tone = toneOf(status);
    const bool isBaseline = run == runs_.baseline();
    item.setIcon(RunName, isBaseline ? baseline_->icon() : QIcon());
    // A history of edits gives each run's time and its change. The list of all runs is too narrow for that,
    // and there the flag icon alone marks the baseline.
    Note change{.tone = Tone::Neutral};
    std::optional<std::size_t> mainRow;
    if (runs_.areEdits()) {
        // The row that stands for the run: a search's winner, or else a failure, or else the fastest row.
        mainRow = representativeRow(runs_.results().rows(), measuredRun.rows);
        if (isBaseline) {
            change.text = "baseline";
        }
    }
    if (mainRow) {
        const Result& row = runs_.results().rows()[*mainRow];
        outcome = outcomeOfRow(row);
        tone = toneOf(row.status);
        if (const auto againstBaseline = runs_.changeOf(*mainRow)) {
            change = describeChangeBriefly(*againstBaseline);
            // Beside that change, the row's own time would invite a division that gives another.
            if (contradictsItsRows(*againstBaseline)) {
                outcome = statusSymbol(row.status) + " unsteady";
                change.text += " in turns";
            }
        }
    }
    item.setText(RunName, runs_.titleOf(run));
    item.setCheckState(RunName, runs_.shows(run) ? Qt::Checked : Qt::Unchecked);
    item.setToolTip(RunName, plainToolTip(runs_.titleOf(run) + '\n' + qt(tallyWords(measuredRun.tally))));
    item.setSizeHint(RunName, {0, fontMetrics().height() + 7});
    if (measuredRun.rows.empty()) {
        outcome = measuredRun.isUnderWay ? "running…" : "no rows";
        tone = Tone::Neutral;
    }
    item.setText(RunOutcome, outcome);
    item.setForeground(RunOutcome, toneColour(tone, palette()));
    item.setText(RunChange, qt(change.text));
    item.setForeground(RunChange, toneColour(change.tone.value_or(Tone::Neutral), palette()));
}

// Brings the items up to date, moves to the run that the page follows if that has changed, and enables the
// actions that apply to the chosen run.
void RunList::refresh() {
    const QScopedValueRollback refreshing(isRefreshing_, true);
    const std::vector<MeasuredRun>& runs = runs_.results().runs();
    // If there are fewer runs than items, the items are made afresh.
    if (std::ssize(runs) < list_->topLevelItemCount()) {
        list_->clear();
    }
    bool isEmpty = true;
    for (std::size_t run = 0; run < runs.size(); ++run) {
        if (std::cmp_equal(run, list_->topLevelItemCount())) {
            auto* added = new QTreeWidgetItem(list_);
            added->setFlags(added->flags() | Qt::ItemIsEditable);
            added->setData(RunName, Qt::UserRole, qulonglong{run});
        }
        QTreeWidgetItem& item = *list_->topLevelItem(static_cast<int>(run));
        item.setHidden(!runs_.lists(run));
        if (runs_.lists(run)) {
            fillItem(run, item);
            isEmpty = false;
        }
    }
    const auto current = runs_.current();
    const bool hasCurrentChanged = current != lastCurrent_;
    lastCurrent_ = current;
    if (current && hasCurrentChanged) {
        list_->setCurrentItem(list_->topLevelItem(static_cast<int>(*current)));
    }
    list_->setVisible(!isEmpty);
    empty_->setVisible(isEmpty);
    const auto run = chosen();
    baseline_->setEnabled(run.has_value());
    baseline_->setChecked(run && run == runs_.baseline());
    rename_->setEnabled(run.has_value());
    delete_->setEnabled(run && !runs[*run].isUnderWay);
}

void RunList::changeEvent(QEvent* event) {
    Panel::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        refresh();
    }
}

} // namespace kernelscope

#include "moc_run_list.cpp"
