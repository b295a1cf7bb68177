#pragma once

#include <QIcon>

namespace kernelscope {

/// The Material icon with this name, such as "play_arrow". It takes the theme's colours whenever it is drawn.
QIcon iconNamed(const QString& name);

void paintIcon(QPainter& painter, const QRect& place, const QString& name, const QColor& colour);

QIcon applicationIcon();

} // namespace kernelscope
