#pragma once

#include "panels/explain_panel.hpp"

#include <QComboBox>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

namespace kernelscope {

/// The plots in tabs, with controls for what they show.
class PlotPanel : public QWidget {
    Q_OBJECT

public:
    enum Tab : std::uint8_t { Curves, Bars, Ladder, Sweep, Roofline, Explain, Picture, Steps };

    explicit PlotPanel(const ResultsModel& results);

    /// Add pages in the order of Tab. Classroom adds the last two.
    void addPage(QWidget* page, const QString& title, const QString& help);
    /// Moves by this many tabs, and wraps around at either end.
    void turnTab(int tabs) {
        tabs_->setCurrentIndex((tabs_->currentIndex() + tabs_->count() + tabs) % tabs_->count());
    }
    /// Returns null if the current page has no plot.
    [[nodiscard]] PlotView* currentPlot() const;
    /// If no size is given, shows the size that the most curves have.
    void showTab(Tab tab, std::optional<std::uint64_t> size = {});
    void select(std::optional<std::size_t> row);
    /// The current choice of case, metric, size and so on.
    [[nodiscard]] PlotChoice choice() const;

signals:
    void resultClicked(std::size_t row);
    void summaryWanted();

private:
    QWidget* makeChoiceRow();
    void refreshChoices();
    void refreshDevices();
    void refreshSizes();
    void refreshAxes(const std::vector<std::string>& swept, const std::vector<std::string>& axes);
    void refreshPlots();

    const ResultsModel& results_;
    QTabBar* tabs_ = new QTabBar;
    QStackedWidget* pages_ = new QStackedWidget;
    ExplainPanel* explain_;
    QWidget* choices_ = nullptr;
    QComboBox* metric_ = new QComboBox;
    QComboBox* case_ = new QComboBox;
    QComboBox* device_ = new QComboBox;
    QComboBox* size_ = new QComboBox;
    std::array<QComboBox*, 2> axes_{new QComboBox, new QComboBox};
    QPushButton* measure_ = new QPushButton("Measure device");

    std::optional<std::uint64_t> pickedSize_;
    std::vector<std::string> pickedAxes_;
    std::optional<std::size_t> row_;
};

} // namespace kernelscope
