#include "results/portrait_panel.hpp"

#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

namespace kernelscope {

PortraitPanel::PortraitPanel(const ShownRows& shown, const QList<QAction*>& actions) {
    auto* tabs = new SnugTabBar;
    tabs->setObjectName("portraitTabs");
    for (const PortraitView& view : portraitViews()) {
        plots_->addWidget(new PortraitPlot(shown, view));
        tabs->setTabToolTip(tabs->addTab(view.title), view.help);
    }
    QBoxLayout* top = rowOf({{tabs, 1}}, 0);
    for (QAction* action : actions) {
        top->addWidget(new ActionButton(action));
    }
    setLayout(columnOf({top, {plots_, 1}}, space::tight));
    connect(tabs, &QTabBar::currentChanged, plots_, &QStackedWidget::setCurrentIndex);
}

} // namespace kernelscope
