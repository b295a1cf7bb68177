#pragma once

#include "plots/portrait_plot.hpp"
#include "widgets/snug_tab_bar.hpp"

#include <QStackedWidget>

namespace kernelscope {

/// The Portrait tab: a tab of its own for each picture of the shown portraits.
class PortraitPanel : public QWidget {
public:
    /// `actions` get buttons beside the tabs.
    PortraitPanel(const ShownRows& shown, const QList<QAction*>& actions);

    /// Draws the portraits that are shown now.
    void refresh() const { currentPlot()->choose({}); }
    [[nodiscard]] PlotView* currentPlot() const { return qobject_cast<PlotView*>(plots_->currentWidget()); }

private:
    QStackedWidget* plots_ = new QStackedWidget;
};

} // namespace kernelscope
