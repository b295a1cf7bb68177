#pragma once

#include "models/shown_runs.hpp"
#include "widgets/layouts.hpp"

#include <QLabel>
#include <QTreeWidget>

namespace kernelscope {

/// Lists a page's runs, each with a box that shows or hides it, and with buttons for the chosen one. On
/// the Kernel page the runs are successive edits of one kernel, and the list is then a "history of edits".
class RunList : public Panel {
    Q_OBJECT

public:
    RunList(ShownRuns& runs, const QString& title, const QString& emptyText, QAction* undoDeletion);

    /// Adds a button and a context menu entry for `action`, before the existing ones. The action is enabled
    /// only while a run is chosen.
    void addButton(QAction* action);

    /// The run that the buttons act on, which is the list's current item. It can differ from
    /// ShownRuns::current(), the run that the page follows.
    [[nodiscard]] std::optional<std::size_t> chosen() const;

signals:
    void runClicked(std::size_t run);

protected:
    void changeEvent(QEvent* event) override;

private:
    void makeActions(QAction* undoDeletion);
    void refresh();
    void fillItem(std::size_t run, QTreeWidgetItem& item) const;
    /// Applies what the user changed in an item: its check box, or else its name.
    void applyItemEdit(const QTreeWidgetItem* item);

    ShownRuns& runs_;
    /// It has an item for every run, but hides those that ShownRuns::lists() rejects: deleted runs, and in a
    /// history of edits the runs that are not part of it. A listed run is *shown* while its box is ticked.
    QTreeWidget* list_ = new QTreeWidget;
    QLabel* empty_;
    QBoxLayout* buttons_;
    QAction* baseline_ = nullptr;
    QAction* rename_ = nullptr;
    QAction* delete_ = nullptr;
    /// ShownRuns::current() at the last refresh().
    std::optional<std::size_t> lastCurrent_;
    /// The click under way has toggled a check box, so it must not emit runClicked().
    bool wasBoxClicked_ = false;
    /// The items are being changed by refresh(), and not by the user.
    bool isRefreshing_ = false;
};

} // namespace kernelscope
