#pragma once

#include "model/dispatch.hpp"

#include <QWidget>

namespace kernelscope {

/// Draws a grid split into work-groups, and one work-group split into waves (warps) and lanes. It draws only
/// the page of work-groups that holds the chosen one, so even a huge grid is fast.
class DispatchPicture : public QWidget {
    Q_OBJECT

public:
    DispatchPicture();

    /// `dispatch` must have no dispatchError(). `hint` says where it comes from, or why there is none.
    void setDispatch(const std::optional<Dispatch>& dispatch, const QString& hint = {});

    /// A work-group or lane as it was last drawn, for hovering and clicks.
    struct Cell {
        QRectF place;
        Extent id;                         ///< The group id, or a work-item's local id.
        std::optional<std::uint64_t> lane; ///< The linear local id. Empty for a work-group.
    };
    [[nodiscard]] const std::vector<Cell>& cells() const { return cells_; }
    [[nodiscard]] QString describe(const Cell& cell) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// Draws `text` at the top of `area`, and returns the area that is left.
    QRectF drawCaption(QPainter& painter, const QRectF& area, const QString& text) const;
    /// Draws the page of the grid's work-groups that holds the chosen one, and sets `pageSize_`.
    void drawGroups(QPainter& painter, const QRectF& area);
    /// Draws one Z slice of the chosen work-group, with its work-items laid out by X and Y.
    void drawGroupShape(QPainter& painter, const QRectF& area);
    /// Draws the chosen work-group with one row of lanes for each wave.
    void drawWaves(QPainter& painter, const QRectF& area);
    /// Outlines the cell under the pointer and describes it in `footer`. If there is no such cell, `footer`
    /// gives the hint.
    void drawHover(QPainter& painter, const QRectF& footer) const;
    /// Draws the work-item with the linear local id `lane`, in its wave's colour, and adds it to `cells_`. A
    /// lane past the end of the group is idle, and is hatched.
    void drawLane(QPainter& painter, const QRectF& place, std::uint64_t lane);
    [[nodiscard]] const Cell* cellAt(QPointF position) const;

    std::optional<Dispatch> dispatch_;
    QString hint_;
    Extent chosen_{0, 0, 0};   ///< The id of the work-group whose waves are drawn.
    std::uint64_t localZ_ = 0; ///< The Z slice of that work-group that is drawn.
    QRectF gridArea_;
    Extent pageSize_; ///< How many work-groups are visible at once.
    std::optional<QPointF> pointer_;
    std::vector<Cell> cells_;
};

} // namespace kernelscope
