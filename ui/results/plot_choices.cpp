#include "results/plot_choices.hpp"

#include "style/plain_text.hpp"
#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QAbstractItemView>

namespace kernelscope {

PlotChoices::PlotChoices(const ShownRows& shown, bool prefersTime)
    : shown_(shown),
      row_(rowOf({case_, metric_, size_, device_, axes_[0], axes_[1], BoxPart::gap()}, space::tight)) {
    for (const Metric& metric : allMetrics()) {
        metric_->addItem(metric.title);
    }
    if (prefersTime) {
        metric_->setCurrentIndex(metric_->count() - 1); // Time is the last metric.
    }
    setLayout(row_);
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
        box->setMinimumWidth(60);
    }
    device_->setMaximumWidth(140); // the drop-down list still fits the names

    // `activated` comes only from the user, so refilling the list does not count as picking a size.
    connect(size_, &QComboBox::activated, this, [this] { pickedSize_ = size_->currentData().toULongLong(); });
    for (const QComboBox* box : {device_, size_, case_, metric_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &PlotChoices::changed);
    }
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        connect(axes_.at(axis), &QComboBox::activated, this, [this, axis] {
            pickedAxes_ = {axes_[0]->currentData().toString().toStdString(),
                           axes_[1]->currentData().toString().toStdString()};
            // A parameter cannot be on both axes, so the other axis is left for the plot to choose.
            if (pickedAxes_[0] == pickedAxes_[1]) {
                pickedAxes_[1 - axis].clear();
            }
            emit changed();
        });
    }
}

void PlotChoices::addForTabs(QWidget* widget, std::vector<PlotTab> tabs) {
    const bool isButton = qobject_cast<ActionButton*>(widget) != nullptr;
    row_->insertWidget(isButton ? row_->count() : 0, widget);
    extras_.emplace_back(widget, std::move(tabs));
}

void PlotChoices::refill() {
    // Do not refill the drop-down lists while one is open.
    if (std::ranges::any_of(std::array{case_, size_, device_},
                            [](const QComboBox* box) { return box->view()->isVisible(); })) {
        return;
    }
    const QSignalBlocker blocker(case_);
    const QVariant chosenCase = case_->currentData();
    case_->clear();
    case_->addItem("All cases");
    for (const std::string& name : shown_.series().caseNames()) {
        case_->addItem(qt(name).left(30), qt(name));
    }
    case_->setCurrentIndex(std::max(case_->findData(chosenCase), 0));
    refillSizes();
    refillDevices();
}

void PlotChoices::refillDevices() {
    const std::vector<std::string> labels = shown_.series().shortDeviceLabels();
    const QSignalBlocker blocker(device_);
    int chosen = device_->currentIndex();
    device_->clear();
    device_->addItem("Any device");
    for (const std::string& label : labels) {
        device_->addItem(elidedDevice(fontMetrics(), label, 280));
        device_->setItemData(device_->count() - 1, plainToolTip(qt(label)), Qt::ToolTipRole);
    }
    device_->view()->setMinimumWidth(device_->sizeHint().width());
    if (chosen < 0 || chosen >= device_->count()) {
        chosen = 0;
    }
    device_->setCurrentIndex(chosen);
}

void PlotChoices::refillSizes() {
    // How many curves have a row at each size, the largest size first. A curve is one series of rows.
    std::map<std::uint64_t, std::size_t, std::greater<>> curvesBySize;
    for (const Series& series : shown_.series().series()) {
        for (const auto& [size, row] : series.rowBySize) {
            ++curvesBySize[size];
        }
    }
    // Choose the picked size if the rows still have it, and otherwise the size that the most curves have.
    auto chosen = curvesBySize.end();
    if (pickedSize_) {
        chosen = curvesBySize.find(*pickedSize_);
    }
    if (chosen == curvesBySize.end()) {
        chosen = std::ranges::max_element(curvesBySize, {}, [](const auto& entry) { return entry.second; });
    }

    constexpr int mostListed = 200;
    const QSignalBlocker blocker(size_);
    size_->clear();
    for (auto entry = curvesBySize.begin(); entry != curvesBySize.end(); ++entry) {
        if (size_->count() < mostListed || entry == chosen) {
            size_->addItem("n = " + qt(formatCount(entry->first)), quint64{entry->first});
        }
        if (entry == chosen) {
            size_->setCurrentIndex(size_->count() - 1);
        }
    }
}

void PlotChoices::pickSize(std::optional<std::uint64_t> size) {
    pickedSize_ = size;
    refillSizes();
}

void PlotChoices::arrangeFor(PlotTab tab) {
    using enum PlotTab;
    const bool plotsOneDevice = tab == Ladder || tab == Sweep || tab == Ranking;
    const bool plotsMetric = tab == Curves || tab == Bars || plotsOneDevice;
    bool hasChoices = plotsMetric;
    for (const auto& [widget, tabs] : extras_) {
        const bool applies = std::ranges::count(tabs, tab) > 0;
        widget->setVisible(applies);
        if (applies) {
            hasChoices = true;
        }
    }
    setVisible(hasChoices);
    // The lists of cases and of devices start with an entry for all, so only a third entry makes a real
    // choice.
    case_->setVisible((plotsMetric || tab == Roofline) && case_->count() > 2);
    metric_->setVisible(plotsMetric);
    size_->setVisible((tab == Bars || plotsOneDevice) && size_->count() > 1);
    device_->setVisible(plotsOneDevice && device_->count() > 2);
    if (tab != Sweep) {
        offerAxes(/*swept=*/{}, /*axes=*/{}); // hides the two lists of axes
    }
}

void PlotChoices::offerAxes(const std::vector<std::string>& swept, const std::vector<std::string>& axes) {
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        QComboBox& box = *axes_.at(axis);
        box.setVisible(swept.size() > 2);
        // A list is not refilled while it is open.
        if (swept.size() > 2 && !box.view()->isVisible()) {
            box.clear();
            for (const std::string& name : swept) {
                box.addItem((axis == 0 ? "X: " : "Y: ") + qt(name), qt(name));
            }
            box.setCurrentIndex(box.findData(qt(axes.at(axis))));
        }
    }
}

PlotChoice PlotChoices::choice() const {
    PlotChoice chosen{.metric = &allMetrics()[static_cast<std::size_t>(metric_->currentIndex())],
                      .caseName = case_->currentData().toString().toStdString(),
                      .axes = pickedAxes_};
    if (size_->currentIndex() >= 0) {
        chosen.size = size_->currentData().toULongLong();
    }
    // The first entry is "Any device".
    if (device_->currentIndex() > 0) {
        chosen.device = static_cast<std::size_t>(device_->currentIndex() - 1);
    }
    return chosen;
}

} // namespace kernelscope

#include "moc_plot_choices.cpp"
