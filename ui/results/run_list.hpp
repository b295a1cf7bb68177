#pragma once

#include "models/shown_runs.hpp"
#include "widgets/layouts.hpp"

#include <QLabel>
#include <QTreeWidget>

namespace kernelscope {

/// Lists a page's runs, each with a box that shows or hides it, and with buttons for the current one.
class RunList : public Panel {
    Q_OBJECT

public:
    RunList(ShownRuns& runs, const QString& title, const QString& emptyText, QAction* undoDeletion);

    /// Adds a button and a context menu entry for `action`, before the existing ones. The action is enabled
    /// only while a run is chosen.
    void addButton(QAction* action);

    /// The run that the buttons act on.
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
    QTreeWidget* list_ = new QTreeWidget; ///< It has an item for every run, and hides those not listed.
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
