#include "panels/plot_panel.hpp"

#include "plots/bar_plot.hpp"
#include "plots/curve_plot.hpp"
#include "plots/ladder_plot.hpp"
#include "plots/roofline_plot.hpp"
#include "plots/sweep_plot.hpp"
#include "style/plain_text.hpp"

#include <QAbstractItemView>
#include <QBoxLayout>

namespace kernelscope {

PlotPanel::PlotPanel(const ResultsModel& results) : results_(results), explain_(new ExplainPanel(results)) {
    auto* sweep = new SweepPlot(results);
    tabs_->setObjectName("plotTabs");
    tabs_->setExpanding(false);
    addPage(new CurvePlot(results), "Curves",
            "Against the size. Scroll to zoom, drag to move, double-click to reset.");
    addPage(new BarPlot(results), "Bars", "By device and variant, at one size.");
    addPage(new LadderPlot(results), "Ladder", "What each variant of a case gains over the one before.");
    addPage(sweep, "Sweep", "Against one or two swept parameters, at one size.");
    addPage(new RooflinePlot(results), "Roofline", "Against the limits that memory and arithmetic set.");
    addPage(explain_, "Explain", "Where the selected result's time goes.");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 2, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(tabs_);
    layout->addWidget(choices_ = makeChoiceRow());
    layout->addWidget(pages_, 1);

    connect(sweep, &SweepPlot::drawn, this, &PlotPanel::refreshAxes);
    connect(measure_, &QPushButton::clicked, this, &PlotPanel::summaryWanted);
    connect(tabs_, &QTabBar::currentChanged, this, &PlotPanel::refreshChoices);
    connect(&results, &ResultsModel::settled, this, &PlotPanel::refreshChoices);
    refreshChoices();
}

void PlotPanel::addPage(QWidget* page, const QString& title, const QString& help) {
    page->setObjectName(title.toLower());
    pages_->addWidget(page);
    tabs_->setTabToolTip(tabs_->addTab(title), help);
    if (const auto* plot = qobject_cast<PlotView*>(page)) {
        connect(plot, &PlotView::resultClicked, this, &PlotPanel::resultClicked);
    }
}

QWidget* PlotPanel::makeChoiceRow() {
    for (const Metric& metric : allMetrics()) {
        metric_->addItem(metric.title);
    }
    auto* choices = new QWidget;
    auto* row = new QHBoxLayout(choices);
    row->setContentsMargins(0, 3, 0, 3);
    row->setSpacing(4);
    for (const auto& [box, name] : {std::pair(case_, "Case"),
                                    {metric_, "Metric"},
                                    {size_, "Size"},
                                    {device_, "Device"},
                                    {axes_[0], "X"},
                                    {axes_[1], "Y"}}) {
        box->setObjectName(QString("plot") + name);
        box->setAccessibleName(name);
        box->setToolTip(QString("%1 to plot").arg(name));
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        row->addWidget(box);
    }
    device_->setMaximumWidth(140); // the drop-down list still fits the names
    measure_->setToolTip("Measure the ticked devices' memory, transfers, launches and arithmetic");
    row->addWidget(measure_);
    row->addStretch();

    connect(size_, &QComboBox::activated, this, [this] { pickedSize_ = size_->currentData().toULongLong(); });
    for (const QComboBox* box : {device_, size_, case_, metric_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &PlotPanel::refreshPlots);
    }
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        connect(axes_.at(axis), &QComboBox::activated, this, [this, axis] {
            pickedAxes_ = {axes_[0]->currentData().toString().toStdString(),
                           axes_[1]->currentData().toString().toStdString()};
            if (pickedAxes_[0] == pickedAxes_[1]) {
                pickedAxes_[1 - axis].clear();
            }
            refreshPlots();
        });
    }
    return choices;
}

PlotView* PlotPanel::currentPlot() const {
    return tabs_->currentIndex() == Explain ? explain_->currentPlot()
                                            : qobject_cast<PlotView*>(pages_->currentWidget());
}

void PlotPanel::showTab(Tab tab, std::optional<std::uint64_t> size) {
    pickedSize_ = size;
    tabs_->setCurrentIndex(tab);
    refreshChoices();
}

void PlotPanel::select(std::optional<std::size_t> row) {
    if (std::exchange(row_, row) != row) {
        refreshPlots();
    }
}

void PlotPanel::refreshDevices() {
    const std::vector<std::string> labels = results_.series().shortDeviceLabels();
    const QSignalBlocker blocker(device_);
    const int chosen = device_->currentIndex();
    device_->clear();
    device_->addItem("Any device");
    for (const std::string& label : labels) {
        device_->addItem(elidedDevice(fontMetrics(), label, 280));
        device_->setItemData(device_->count() - 1, plainToolTip(qt(label)), Qt::ToolTipRole);
    }
    device_->view()->setMinimumWidth(device_->sizeHint().width());
    device_->setCurrentIndex(chosen < device_->count() ? std::max(chosen, 0) : 0);
}

void PlotPanel::refreshSizes() {
    std::map<std::uint64_t, std::size_t, std::greater<>> curvesBySize;
    for (const Series& series : results_.series().series()) {
        for (const auto& [size, row] : series.rowBySize) {
            ++curvesBySize[size];
        }
    }
    const auto commonest =
        std::ranges::max_element(curvesBySize, {}, [](const auto& entry) { return entry.second; });
    const auto picked = pickedSize_ ? curvesBySize.find(*pickedSize_) : curvesBySize.end();
    const auto chosen = picked != curvesBySize.end() ? picked : commonest;

    constexpr int mostListed = 200;
    const QSignalBlocker blocker(size_);
    size_->clear();
    for (auto entry = curvesBySize.begin(); entry != curvesBySize.end(); ++entry) {
        if (size_->count() < mostListed || entry == chosen) {
            size_->addItem("n = " + qt(formatCount(entry->first)), quint64{entry->first});
        }
        size_->setCurrentIndex(entry == chosen ? size_->count() - 1 : size_->currentIndex());
    }
}

void PlotPanel::refreshAxes(const std::vector<std::string>& swept, const std::vector<std::string>& axes) {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        QComboBox& box = *axes_.at(axis);
        box.setVisible(swept.size() > 2 && tabs_->currentIndex() == Sweep);
        if (swept.size() > 2 && !box.view()->isVisible()) {
            box.clear();
            for (const std::string& name : swept) {
                box.addItem((axis == 0 ? "X: " : "Y: ") + qt(name), qt(name));
            }
            box.setCurrentIndex(box.findData(qt(axes.at(axis))));
        }
    }
}

void PlotPanel::refreshChoices() {
    // Do not refill the drop-down lists while one is open.
    if (std::ranges::none_of(std::array{case_, size_, device_},
                             [](const QComboBox* box) { return box->view()->isVisible(); })) {
        const QSignalBlocker blocker(case_);
        const QVariant chosenCase = case_->currentData();
        case_->clear();
        case_->addItem("All cases");
        for (const std::string& name : results_.series().caseNames()) {
            case_->addItem(qt(name).left(30), qt(name));
        }
        case_->setCurrentIndex(std::max(case_->findData(chosenCase), 0));
        refreshSizes();
        refreshDevices();
    }
    const int tab = tabs_->currentIndex();
    choices_->setVisible(tab < Explain);
    metric_->setVisible(tab != Roofline);
    size_->setVisible(tab >= Bars && tab <= Sweep && size_->count() > 0);
    device_->setVisible((tab == Ladder || tab == Sweep) && device_->count() > 2);
    measure_->setVisible(tab == Roofline);
    if (tab != Sweep) {
        refreshAxes({}, {});
    }
    // Update the page before showing it. A hidden plot does not draw, so this avoids drawing twice.
    refreshPlots();
    pages_->setCurrentIndex(tab);
}

PlotChoice PlotPanel::choice() const {
    return {&allMetrics()[static_cast<std::size_t>(metric_->currentIndex())],
            case_->currentData().toString().toStdString(),
            size_->currentIndex() >= 0 ? std::optional<std::uint64_t>(size_->currentData().toULongLong())
                                       : std::nullopt,
            device_->currentIndex() > 0 ? std::optional<std::size_t>(device_->currentIndex() - 1)
                                        : std::nullopt,
            row_,
            pickedAxes_};
}

void PlotPanel::refreshPlots() {
    const std::size_t rows = results_.rows().size();
    row_ = row_ < rows ? row_ : std::nullopt;
    // If no row is selected, explain the latest.
    explain_->showRow(row_ || rows == 0 ? row_ : rows - 1);
    if (auto* plot = qobject_cast<PlotView*>(pages_->widget(tabs_->currentIndex()))) {
        PlotChoice shown = choice();
        shown.size = size_->isHidden() ? std::nullopt : shown.size;
        plot->choose(shown);
    }
}

} // namespace kernelscope

#include "moc_plot_panel.cpp"
