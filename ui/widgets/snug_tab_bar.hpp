#pragma once

#include "style/sizes.hpp"

#include <QTabBar>

namespace kernelscope {

/// Short of room, its tabs move closer together. Qt would scroll them, and wrongly so if some are hidden.
class SnugTabBar : public QTabBar {
public:
    SnugTabBar() {
        setExpanding(false);
        setUsesScrollButtons(false);
    }

protected:
    [[nodiscard]] QSize minimumTabSizeHint(int index) const override {
        return {fontMetrics().horizontalAdvance(tabText(index)) + space::normal, tabSizeHint(index).height()};
    }
};

} // namespace kernelscope
