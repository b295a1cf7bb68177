#pragma once

#include "inspect/lines/request_diagram.hpp"

#include <QWidget>

namespace kernelscope {

/// Shows one of two pictures for a line of a kernel: the memory that one request touches, or the lanes that
/// work at the line. Whatever is wasted is red and hatched in both.
class RequestPicture : public QWidget {
public:
    RequestPicture();

    /// Shows one memory request that a wave made. `wave` is the number of lanes in a wave.
    void showRequest(const AccessCost& access, std::uint64_t wave);
    /// Shows which lanes of a group's waves work at this line, with a row for each wave.
    void showLanes(const LineCost& line, std::uint64_t wave);
    void showNothing();

    /// The sentence above the picture.
    [[nodiscard]] const QString& summary() const { return summary_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    enum class Fill : std::uint8_t { Used, Wasted, Empty };

    /// A lane is wasted if it idles while another lane of its wave works. `mask` has a bit for each working
    /// lane.
    [[nodiscard]] static Fill fillOfLane(std::uint64_t mask, std::uint64_t lane);
    void drawCell(QPainter& painter, const QRectF& place, Fill fill) const;
    void drawRequest(QPainter& painter, const QRectF& area, const RequestDiagram& diagram) const;
    void drawLanes(QPainter& painter, const QRectF& area) const;
    /// Writes a row's label in the margin to the left of `area`.
    void drawLabel(QPainter& painter, const QRectF& area, double top, const QString& text) const;
    void drawLegend(QPainter& painter, const QRectF& area) const;

    std::optional<RequestDiagram> diagram_;
    std::vector<std::uint64_t> masks_; ///< One for each wave, with a bit for each lane that works.
    std::uint64_t lanesPerWave_ = 32;
    QString summary_;
    std::vector<std::pair<Fill, QString>> legend_;
};

} // namespace kernelscope
