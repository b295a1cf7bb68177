#pragma once

#include "model/dispatch.hpp"

#include <QWidget>

namespace kernelscope {

/// A grid split into groups, and one group split into waves and lanes. It draws only as many as fit, around
/// the chosen group, so any grid is quick.
class DispatchPicture : public QWidget {
    Q_OBJECT

public:
    DispatchPicture();

    /// It must have no dispatchError(). `hint` says whose it is, or why there is none.
    void setDispatch(const std::optional<Dispatch>& dispatch, const QString& hint = {});

    /// Something that was drawn, and what hovering over it tells.
    struct Cell {
        QRectF place;
        Extent id;                         ///< Of a group, or of a work-item in its group.
        std::optional<std::uint64_t> lane; ///< Counted through the group. Nothing for a group.
    };
    [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
    [[nodiscard]] QString describe(const Cell& cell) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// Draws it on the top line of `area`, and returns the rest.
    QRectF drawCaption(QPainter& painter, const QRectF& area, const QString& text) const;
    void drawGroups(QPainter& painter, const QRectF& area);
    void drawGroupShape(QPainter& painter, const QRectF& area);
    void drawWaves(QPainter& painter, const QRectF& area);
    void drawLane(QPainter& painter, const QRectF& place, std::uint64_t lane);
    [[nodiscard]] const Cell* cellAt(QPointF position) const;

    std::optional<Dispatch> dispatch_;
    QString hint_;
    Extent chosen_{0, 0, 0};
    std::uint64_t localZ_ = 0;
    QRectF gridArea_;
    Extent pageSize_; ///< The groups that are on show at once.
    std::optional<QPointF> pointer_;
    std::vector<Cell> cells_;
};

} // namespace kernelscope
