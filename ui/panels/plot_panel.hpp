#pragma once

#include "plots/plot_view.hpp"

#include <QComboBox>
#include <QTabWidget>

namespace kernelscope {

/// The plots in tabs, with the choice of what they show.
class PlotPanel : public QWidget {
    Q_OBJECT

public:
    explicit PlotPanel(const ResultsModel& results);

    [[nodiscard]] PlotView& currentPlot() const;
    void showLadder(std::optional<std::uint64_t> size);

signals:
    void resultClicked(const kernelscope::Result& row);

private:
    void refreshChoices();
    void refreshDevices();
    void refreshPlots();

    const ResultsModel& results_;
    QTabWidget* tabs_ = new QTabWidget;
    QComboBox* metric_ = new QComboBox;
    QComboBox* case_ = new QComboBox;
    QComboBox* device_ = new QComboBox;
    QComboBox* size_ = new QComboBox;
    std::optional<std::uint64_t>
        pickedSize_; ///< Until the user picks one, the largest that most curves have.
};

} // namespace kernelscope
