#pragma once

#include "models/shown_runs.hpp"
#include "results/explain_panel.hpp"
#include "results/plot_choices.hpp"
#include "results/plot_tabs.hpp"
#include "results/tuning_panel.hpp"
#include "widgets/layouts.hpp"
#include "widgets/snug_tab_bar.hpp"

#include <QStackedWidget>

namespace kernelscope {

/// The plots in tabs. A plot has a tab only while it has something to show, and the one that fits a new run
/// comes to the front.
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
    void showPage(QWidget* page) { tabs_->setCurrentIndex(pages_->indexOf(page)); }
    void showTab(PlotTab tab) { tabs_->setCurrentIndex(static_cast<int>(tab)); }
    /// Moves by one tab in the direction of `step`, and wraps around at either end.
    void turnTab(int step);

    /// From now until showAnswer(), the tab follows the rows that arrive, unless the user has picked one.
    void awaitAnswer(std::optional<PlotTab> wanted = {});
    /// Goes to the wanted tab, or to the best one. A tab that the user picked stays for the same kind of run.
    void showAnswer(std::optional<std::uint64_t> size, std::optional<PlotTab> wanted = {});
    void select(std::optional<std::size_t> row);

    /// Returns null if the current page has no plot.
    [[nodiscard]] PlotView* currentPlot() const;
    /// The current choice of case, metric, size and so on.
    [[nodiscard]] PlotChoice choice() const;

signals:
    void resultClicked(std::size_t row);

private:
    void refreshTabs();
    void refreshPage();
    /// Changes the tab without counting that as the user's pick.
    void moveTo(PlotTab tab);

    const ShownRows& shown_;
    UsefulTabs useful_;
    QTabBar* tabs_ = new SnugTabBar;
    QStackedWidget* pages_ = new QStackedWidget;
    PlotChoices* choices_;
    ExplainPanel* explain_;
    TuningPanel* tuning_;

    std::optional<std::size_t> row_;
    std::optional<PlotTab> wanted_;     ///< The tab that suits the run under way.
    PlotTab lastBest_ = PlotTab::Empty; ///< The best tab at the previous showAnswer().
    bool isPicked_ = false;             ///< The user chose the current tab.
    bool isFollowing_ = false;          ///< The current tab changes to suit the rows as they arrive.
};

} // namespace kernelscope
