#pragma once

#include "style/sizes.hpp"

#include <QTabBar>

namespace kernelscope {

/// A tab bar that squeezes its tabs together when it is short of room. Qt would scroll them instead, and it
/// scrolls wrongly if some tabs are hidden.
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
