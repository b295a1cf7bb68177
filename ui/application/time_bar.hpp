#pragma once

#include "recording/time_use.hpp"

#include <QWidget>

namespace kernelscope {

/// Draws the parts of a recorded program's wall time as one bar, with their times beneath. The parts are
/// kernels, transfers, builds, waiting and idle time.
class TimeBar : public QWidget {
public:
    TimeBar();

    void setUse(const TimeUse& use);
    [[nodiscard]] QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    TimeUse use_;
};

} // namespace kernelscope
