#pragma once

#include "models/shown_runs.hpp"
#include "results/devices_panel.hpp"
#include "results/explain_panel.hpp"
#include "results/plot_choices.hpp"
#include "results/plot_tabs.hpp"
#include "results/portrait_panel.hpp"
#include "results/tuning_panel.hpp"
#include "widgets/layouts.hpp"
#include "widgets/snug_tab_bar.hpp"

#include <QStackedWidget>

namespace kernelscope {

/// The plots in tabs. A plot has a tab only while it has something to show, and the one that fits a new run
/// comes to the front. A run's "answer" is its complete results. The "best" tab is the one that UsefulTabs
/// finds most fitting for the shown rows, and a "wanted" tab is one that the caller asks for.
class PlotPanel : public Panel {
    Q_OBJECT

public:
    /// `empty` is shown while there are no rows.
    PlotPanel(const ShownRuns& runs, QWidget* empty, const Commands& commands);

    /// Adds a tab after the plots.
    void addPage(QWidget* page, const QString& title, const QString& help);
    void setPageVisible(QWidget* page, bool isVisible);
    void setPageTitle(QWidget* page, const QString& title) {
        tabs_->setTabText(pages_->indexOf(page), title);
    }
    // These two carry out a command of the user's, so they count as the user's pick, like a click on the tab.
    void showPage(QWidget* page) { tabs_->setCurrentIndex(pages_->indexOf(page)); }
    void showTab(PlotTab tab) { tabs_->setCurrentIndex(static_cast<int>(tab)); }
    /// Moves to the next visible tab if `step` is 1, or to the previous one if it is -1. It wraps around at
    /// either end.
    void turnTab(int step);

    /// Call this when a run starts. Until showAnswer(), the current tab changes to suit the rows that arrive.
    /// A tab that the user has picked stays, unless another is `wanted` or there are no rows yet.
    void awaitAnswer(std::optional<PlotTab> wanted = {});
    /// Call this when a run's results are complete. It chooses `size`, and goes to the wanted tab or else to
    /// the best one. A tab that the user picked stays if the best tab is the same as at the previous call.
    void showAnswer(std::optional<std::uint64_t> size, std::optional<PlotTab> wanted = {});
    void select(std::optional<std::size_t> row);

    /// It can be a number past Explain, for a page that addPage() has added.
    [[nodiscard]] PlotTab currentTab() const { return static_cast<PlotTab>(tabs_->currentIndex()); }
    [[nodiscard]] bool hasTab(PlotTab tab) const { return useful_.has(tab); }
    [[nodiscard]] const DeviceTable& deviceTable() const { return devices_->table(); }
    /// Returns null if the current page has no plot.
    [[nodiscard]] PlotView* currentPlot() const;
    /// The current choice of case, metric, size and so on.
    [[nodiscard]] PlotChoice choice() const;

signals:
    void resultClicked(std::size_t row);
    /// The user has turned to the table of devices or to the portraits, which are about no single row.
    void wholeChosen();

private:
    /// Shows the tabs that are useful for the shown rows, and decides which one is current.
    void refreshTabs();
    /// Brings the current tab's page up to date, and shows it.
    void refreshPage();
    /// Changes the tab without counting that as the user's pick.
    void moveTo(PlotTab tab);

    const ShownRows& shown_;
    bool areEdits_;
    UsefulTabs useful_;
    QTabBar* tabs_ = new SnugTabBar;
    QStackedWidget* pages_ = new QStackedWidget;
    PlotChoices* choices_;
    ExplainPanel* explain_;
    TuningPanel* tuning_;
    DevicesPanel* devices_ = new DevicesPanel(shown_);
    PortraitPanel* portrait_;

    std::optional<std::size_t> row_;
    std::optional<PlotTab> wanted_;     ///< The tab that suits the run under way.
    PlotTab lastBest_ = PlotTab::Empty; ///< The best tab at the previous showAnswer().
    bool isPicked_ = false;             ///< The user chose the current tab.
    bool isFollowing_ = false;          ///< The current tab changes to suit the rows as they arrive.
};

} // namespace kernelscope
