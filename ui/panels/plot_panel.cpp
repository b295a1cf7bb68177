#include "panels/plot_panel.hpp"

#include "plots/bar_plot.hpp"
#include "plots/curve_plot.hpp"
#include "plots/ladder_plot.hpp"
#include "style/plain_text.hpp"

#include <QAbstractItemView>
#include <QBoxLayout>

namespace kernelscope {
namespace {

constexpr int curvesTab = 0;
constexpr int barsTab = 1;
constexpr int ladderTab = 2;

} // namespace

PlotPanel::PlotPanel(const ResultsModel& results) : results_(results) {
    auto* curves = new CurvePlot(results);
    auto* bars = new BarPlot(results);
    auto* ladder = new LadderPlot(results);
    ladder->setObjectName("ladder");
    curves->setObjectName("curves");
    bars->setObjectName("bars");
    tabs_->setObjectName("plotTabs");
    tabs_->setTabToolTip(tabs_->addTab(curves, "Curves"),
                         "Against the size. Scroll to zoom, drag to move, double-click to reset.");
    tabs_->setTabToolTip(tabs_->addTab(bars, "Bars"), "By device and variant, at one size.");
    tabs_->setTabToolTip(tabs_->addTab(ladder, "Ladder"),
                         "What each variant of a case gains over the one before.");
    for (const Metric& metric : allMetrics()) {
        metric_->addItem(metric.title);
    }

    auto* choices = new QWidget;
    auto* row = new QHBoxLayout(choices);
    row->setContentsMargins(0, 0, 0, 2);
    for (const auto& [box, name] :
         {std::pair(device_, "Device"), {size_, "Size"}, {case_, "Case"}, {metric_, "Metric"}}) {
        box->setObjectName(QString("plot") + name);
        box->setAccessibleName(name);
        box->setToolTip(QString("%1 to plot").arg(name));
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        row->addWidget(box);
    }
    tabs_->setCornerWidget(choices);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 2, 0, 0);
    layout->addWidget(tabs_);

    connect(size_, &QComboBox::activated, this, [this] { pickedSize_ = size_->currentData().toULongLong(); });
    for (const QComboBox* box : {device_, size_, case_, metric_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &PlotPanel::refreshPlots);
    }
    for (const PlotView* plot : std::initializer_list<PlotView*>{curves, bars, ladder}) {
        connect(plot, &PlotView::resultClicked, this, &PlotPanel::resultClicked);
    }
    connect(tabs_, &QTabWidget::currentChanged, this, &PlotPanel::refreshChoices);
    connect(&results, &ResultsModel::settled, this, &PlotPanel::refreshChoices);
    refreshChoices();
}

PlotView& PlotPanel::currentPlot() const {
    return *qobject_cast<PlotView*>(tabs_->currentWidget());
}

void PlotPanel::showLadder(std::optional<std::uint64_t> size) {
    pickedSize_ = size;
    tabs_->setCurrentIndex(ladderTab);
    refreshChoices();
}

void PlotPanel::refreshDevices() {
    const std::vector<std::string> labels = results_.series().deviceLabels();
    if (device_->count() != std::ssize(labels) + 1) {
        const QSignalBlocker blocker(device_);
        device_->clear();
        device_->addItem("Any device");
        for (const std::string& label : labels) {
            device_->addItem(fontMetrics().elidedText(qt(label), Qt::ElideRight, 90));
            device_->setItemData(device_->count() - 1, plainToolTip(qt(label)), Qt::ToolTipRole);
        }
    }
    device_->setVisible(tabs_->currentIndex() == ladderTab && labels.size() > 1);
}

void PlotPanel::refreshChoices() {
    refreshDevices();
    size_->setVisible(tabs_->currentIndex() != curvesTab && !results_.rows().empty());
    // A list must not change under the pointer.
    if (!case_->view()->isVisible() && !size_->view()->isVisible()) {
        const QSignalBlocker caseBlocker(case_);
        const QSignalBlocker sizeBlocker(size_);
        const QVariant chosenCase = case_->currentData();
        case_->clear();
        case_->addItem("All cases");
        for (const std::string& name : results_.series().caseNames()) {
            case_->addItem(qt(name).left(30), qt(name));
        }
        case_->setCurrentIndex(std::max(case_->findData(chosenCase), 0));

        std::map<std::uint64_t, std::size_t, std::greater<>> curvesBySize;
        for (const Series& series : results_.series().series()) {
            for (const auto& [size, row] : series.rowBySize) {
                ++curvesBySize[size];
            }
        }
        size_->clear();
        for (const auto& [size, curves] : curvesBySize) {
            size_->addItem(qt(formatCount(size)), quint64{size});
        }
        const auto commonest =
            std::ranges::max_element(curvesBySize, {}, [](const auto& entry) { return entry.second; });
        const int picked = pickedSize_ ? size_->findData(quint64{*pickedSize_}) : -1;
        size_->setCurrentIndex(
            picked >= 0 ? picked : static_cast<int>(std::distance(curvesBySize.begin(), commonest)));
    }
    refreshPlots();
}

void PlotPanel::refreshPlots() {
    PlotChoice choice{&allMetrics()[static_cast<std::size_t>(metric_->currentIndex())],
                      case_->currentData().toString().toStdString()};
    qobject_cast<PlotView*>(tabs_->widget(curvesTab))->show(choice);
    if (size_->currentIndex() >= 0) {
        choice.size = size_->currentData().toULongLong();
    }
    qobject_cast<PlotView*>(tabs_->widget(barsTab))->show(choice);
    if (device_->currentIndex() > 0) {
        choice.device = device_->currentIndex() - 1;
    }
    qobject_cast<PlotView*>(tabs_->widget(ladderTab))->show(choice);
}

} // namespace kernelscope
