#pragma once

#include <QPainter>

namespace kernelscope {

/// Draws an arrow with its head at the shaft's second point, in the colour and the width of the painter's
/// pen.
inline void drawArrow(QPainter& painter, const QLineF& shaft) {
    const double headLength = 3 + (2 * painter.pen().widthF());
    // A rear corner of the head, at this angle from the shaft's direction. 158° points backwards, 22° off the
    // shaft.
    const auto barb = [&](double degrees) {
        return shaft.p2() + QLineF::fromPolar(headLength, shaft.angle() + degrees).p2();
    };
    painter.drawLine(shaft);
    painter.setBrush(painter.pen().color());
    painter.drawPolygon(QPolygonF{shaft.p2(), barb(158), barb(-158)});
}

} // namespace kernelscope
