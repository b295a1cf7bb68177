#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// Each kernel's arithmetic rate against its operations a byte, under the roof that the device's
/// memory and arithmetic set.
class RooflinePlot : public PlotView {
public:
    explicit RooflinePlot(const ResultsModel& results);

private:
    struct Roof;

    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QString emptyHint() const override;
    [[nodiscard]] bool isEmpty() const override { return !hasRoof_ && PlotView::isEmpty(); }
    void drawRoof(const std::string& device, const Roof& roof, std::size_t look);

    bool hasRoof_ = false;
};

} // namespace kernelscope
