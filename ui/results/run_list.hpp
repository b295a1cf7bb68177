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

    /// Adds a button for the current run before the others.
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
    void describe(std::size_t run, QTreeWidgetItem& item) const;
    /// Applies what the user changed in an item: its box, or else its name.
    void takeEdit(const QTreeWidgetItem* item);

    ShownRuns& runs_;
    QTreeWidget* list_ = new QTreeWidget; ///< It has an item for every run, and hides those not listed.
    QLabel* empty_;
    QBoxLayout* buttons_;
    QAction* baseline_ = nullptr;
    QAction* rename_ = nullptr;
    QAction* delete_ = nullptr;
    std::optional<std::size_t> lastCurrent_;
    bool wasBoxClicked_ = false;
    bool isRefreshing_ = false;
};

} // namespace kernelscope
