#include "results/plot_panel.hpp"

#include "plots/bar_plot.hpp"
#include "plots/curve_plot.hpp"
#include "plots/ladder_plot.hpp"
#include "plots/ranking_plot.hpp"
#include "plots/roofline_plot.hpp"
#include "plots/sweep_plot.hpp"
#include "widgets/buttons.hpp"
#include "widgets/empty_state.hpp"

namespace kernelscope {

PlotPanel::PlotPanel(const ShownRuns& runs, QWidget* empty, const Commands& commands)
    : shown_(runs.shown()), areEdits_(runs.areEdits()), useful_(shown_, areEdits_),
      choices_(new PlotChoices(shown_, /*prefersTime=*/areEdits_)), explain_(new ExplainPanel(shown_)),
      tuning_(new TuningPanel(runs, commands)),
      portrait_(new PortraitPanel(shown_, commands.actionsOf({Command::AddH100, Command::AddH200}))) {
    auto* sweep = new SweepPlot(shown_);
    tabs_->setObjectName("plotTabs");
    // The tabs are added in the order of PlotTab. The first has two placeholders: for no rows at all, and for
    // rows that the filter hides.
    auto* placeholders = new QStackedWidget;
    placeholders->addWidget(empty);
    placeholders->addWidget(emptyState("filter_list", "No row matches the filter",
                                       "Change or empty the filter above the rows.", {}));
    connect(&runs, &ShownRuns::changed, placeholders,
            [placeholders, &runs] { placeholders->setCurrentIndex(runs.unfilteredCount() > 0 ? 1 : 0); });
    addPage(placeholders, "Plot", {});
    addPage(devices_, "Devices", "Each job's time on each device, and how much faster one is than another.");
    addPage(new CurvePlot(shown_), "Curves",
            "Against the size. Scroll to zoom, drag to move, double-click to reset.");
    addPage(new BarPlot(shown_), "Bars", "Side by side, at one size.");
    addPage(new LadderPlot(shown_), "Ladder", "What each variant of a case gains over the one before.");
    addPage(sweep, "Sweep", "Against one or two swept parameters, at one size.");
    addPage(new RankingPlot(shown_), "Ranking", "The candidates of a search, from the fastest down.");
    addPage(tuning_, "Tuning", "How a search went, which parameters matter, and the winner for each size.");
    addPage(new RooflinePlot(shown_), "Roofline", "Against the limits that memory and arithmetic set.");
    addPage(portrait_, "Portrait", "What a device's caches, memory and compute units can do.");
    addPage(explain_, "Explain", "Where the selected result's time goes.");
    setLayout(columnOf({tabs_, choices_, {pages_, 1}}, space::tight));
    pages_->setMinimumSize(260, 160);
    choices_->addForTabs(devices_->chooser(), {PlotTab::Devices});
    choices_->addForTabs(new ActionButton(commands[Command::Survey]), {PlotTab::Roofline});
    if (!areEdits_) {
        for (const Command command : {Command::AddH100, Command::AddH200}) {
            choices_->addForTabs(new ActionButton(commands[command]), {PlotTab::Devices});
        }
    }

    connect(sweep, &SweepPlot::drawn, choices_, &PlotChoices::offerAxes);
    connect(tuning_, &TuningPanel::resultClicked, this, &PlotPanel::resultClicked);
    connect(devices_, &DevicesPanel::resultClicked, this, &PlotPanel::resultClicked);
    connect(devices_, &DevicesPanel::tableChosen, this, &PlotPanel::wholeChosen);
    connect(choices_, &PlotChoices::changed, this, &PlotPanel::refreshPage);
    // This panel blocks the signal for its automatic changes of tab, so the signal means that the user picked
    // one.
    connect(tabs_, &QTabBar::currentChanged, this, [this] {
        isPicked_ = true;
        isFollowing_ = false;
        wanted_.reset();
        refreshPage();
        if (currentTab() == PlotTab::Devices || currentTab() == PlotTab::Portrait) {
            emit wholeChosen();
        }
    });
    connect(&runs, &ShownRuns::changed, this, &PlotPanel::refreshTabs);
    refreshTabs();
}

void PlotPanel::addPage(QWidget* page, const QString& title, const QString& help) {
    page->setObjectName(title.toLower());
    pages_->addWidget(page);
    const QSignalBlocker blocker(tabs_);
    tabs_->setTabToolTip(tabs_->addTab(title), help);
    if (const auto* plot = qobject_cast<PlotView*>(page)) {
        connect(plot, &PlotView::resultClicked, this, &PlotPanel::resultClicked);
    }
}

void PlotPanel::setPageVisible(QWidget* page, bool isVisible) {
    if (!isVisible && pages_->currentWidget() == page) {
        moveTo(useful_.best());
        refreshPage();
    }
    const QSignalBlocker blocker(tabs_);
    tabs_->setTabVisible(pages_->indexOf(page), isVisible);
}

void PlotPanel::turnTab(int step) {
    int tab = tabs_->currentIndex();
    do {
        tab = (tab + tabs_->count() + step) % tabs_->count();
    } while (!tabs_->isTabVisible(tab));
    tabs_->setCurrentIndex(tab);
}

void PlotPanel::moveTo(PlotTab tab) {
    const QSignalBlocker blocker(tabs_);
    tabs_->setCurrentIndex(static_cast<int>(tab));
    isPicked_ = false;
}

void PlotPanel::awaitAnswer(std::optional<PlotTab> wanted) {
    wanted_ = wanted;
    // Empty is the one useful tab while there are no rows.
    isFollowing_ = wanted || !isPicked_ || useful_.has(PlotTab::Empty);
    choices_->pickSize(std::nullopt);
}

void PlotPanel::showAnswer(std::optional<std::uint64_t> size, std::optional<PlotTab> wanted) {
    if (!wanted) {
        wanted = wanted_;
    }
    const bool hasBestTabChanged = useful_.best() != lastBest_;
    lastBest_ = useful_.best();
    // The Tuning tab suits a search as well as the Ranking does, so a user who picked it is not moved.
    const bool watchesSearch = pages_->currentWidget() == tuning_ && useful_.best() == PlotTab::Ranking;
    if (wanted && useful_.has(*wanted)) {
        moveTo(*wanted);
    } else if ((hasBestTabChanged && !watchesSearch) || !isPicked_) {
        moveTo(useful_.best());
    }
    wanted_.reset();
    isFollowing_ = false;
    choices_->pickSize(size);
    refreshPage();
}

void PlotPanel::select(std::optional<std::size_t> row) {
    if (row != row_) {
        row_ = row;
        refreshPage();
    }
}

void PlotPanel::refreshTabs() {
    useful_ = UsefulTabs(shown_, areEdits_);
    const int before = tabs_->currentIndex();
    const QSignalBlocker blocker(tabs_);
    for (int tab = 0; tab <= static_cast<int>(PlotTab::Explain); ++tab) {
        if (tabs_->isTabVisible(tab) != useful_.has(static_cast<PlotTab>(tab))) {
            tabs_->setTabVisible(tab, !tabs_->isTabVisible(tab));
        }
    }
    // Stay on the same tab if it is still there, unless the panel is following a run. Otherwise go to the
    // wanted tab, or else to the best one.
    if (!isFollowing_ && tabs_->isTabVisible(before)) {
        tabs_->setCurrentIndex(before);
    } else if (wanted_ && useful_.has(*wanted_)) {
        moveTo(*wanted_);
    } else {
        moveTo(useful_.best());
    }
    // Forget the selected row if it is no longer shown.
    if (std::ranges::count(shown_.indices(), row_) == 0) {
        row_.reset();
    }
    choices_->refill();
    refreshPage();
}

void PlotPanel::refreshPage() {
    const int tab = tabs_->currentIndex();
    choices_->arrangeFor(static_cast<PlotTab>(tab));
    // If no row is selected, explain the latest.
    if (row_ || shown_.indices().empty()) {
        explain_->showRow(row_);
    } else {
        explain_->showRow(shown_.indices().back());
    }
    tuning_->showRow(row_);
    if (currentTab() == PlotTab::Devices) {
        devices_->refresh();
    } else if (currentTab() == PlotTab::Portrait) {
        portrait_->refresh();
    }
    // Update the page before showing it. A hidden plot does not draw, so this avoids drawing twice.
    if (auto* plot = qobject_cast<PlotView*>(pages_->widget(tab))) {
        PlotChoice chosen = choice();
        // A new size must not reset the zoom of a plot that shows all sizes.
        if (tab == static_cast<int>(PlotTab::Curves)) {
            chosen.size.reset();
        }
        // Several changes at once often lead here, and a large sweep takes long to draw.
        if (!plot->isShowing(chosen)) {
            plot->choose(chosen);
        }
    }
    pages_->setCurrentIndex(tab);
}

PlotView* PlotPanel::currentPlot() const {
    if (pages_->currentWidget() == tuning_) {
        return tuning_->currentPlot();
    }
    if (pages_->currentWidget() == portrait_) {
        return portrait_->currentPlot();
    }
    if (pages_->currentWidget() == explain_) {
        return explain_->currentPlot();
    }
    return qobject_cast<PlotView*>(pages_->currentWidget());
}

PlotChoice PlotPanel::choice() const {
    PlotChoice chosen = choices_->choice();
    chosen.row = row_;
    return chosen;
}

} // namespace kernelscope

#include "moc_plot_panel.cpp"
