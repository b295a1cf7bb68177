#include "results/portrait_panel.hpp"

#include "widgets/layouts.hpp"

namespace kernelscope {

PortraitPanel::PortraitPanel(const ShownRows& shown) {
    auto* tabs = new SnugTabBar;
    tabs->setObjectName("portraitTabs");
    for (const PortraitView& view : portraitViews()) {
        plots_->addWidget(new PortraitPlot(shown, view));
        tabs->setTabToolTip(tabs->addTab(view.title), view.help);
    }
    setLayout(columnOf({tabs, {plots_, 1}}, space::tight));
    connect(tabs, &QTabBar::currentChanged, plots_, &QStackedWidget::setCurrentIndex);
}

} // namespace kernelscope
