#pragma once

#include "plots/plot_view.hpp"
#include "results/plot_tabs.hpp"

#include <QBoxLayout>
#include <QComboBox>

namespace kernelscope {

/// The lists above a plot that choose its case, metric, size, device and axes. Each is shown only where it
/// offers a choice.
class PlotChoices : public QWidget {
    Q_OBJECT

public:
    /// With `prefersTime`, the metric starts as the time.
    PlotChoices(const ShownRows& shown, bool prefersTime);

    /// Adds a widget at the left or, for a button, at the right, which shows only on these tabs.
    void addForTabs(QWidget* widget, std::vector<PlotTab> tabs);

    /// Fills the lists from the shown rows.
    void refill();
    /// Shows the lists that apply to this tab's plot, and hides the others.
    void arrangeFor(PlotTab tab);
    /// If no size is given, the one that the most curves have is chosen.
    void pickSize(std::optional<std::uint64_t> size);
    /// Lets the user choose the axes if more than two parameters are `swept`. `axes` names those now in use.
    void offerAxes(const std::vector<std::string>& swept, const std::vector<std::string>& axes);

    [[nodiscard]] PlotChoice choice() const;

signals:
    void changed();

private:
    void refillDevices();
    void refillSizes();

    const ShownRows& shown_;
    QComboBox* metric_ = new QComboBox;
    QComboBox* case_ = new QComboBox;
    QComboBox* device_ = new QComboBox;
    QComboBox* size_ = new QComboBox;
    std::array<QComboBox*, 2> axes_{new QComboBox, new QComboBox};
    QBoxLayout* row_;
    std::vector<std::pair<QWidget*, std::vector<PlotTab>>> extras_; ///< From addForTabs().
    /// The size that the user or pickSize() asked for. It is used whenever the rows have it.
    std::optional<std::uint64_t> pickedSize_;
    /// The parameters that the user chose for X and Y. An empty name leaves that axis to the plot.
    std::vector<std::string> pickedAxes_;
};

} // namespace kernelscope
