#pragma once

#include <QWidget>

namespace kernelscope {

/// Stands where there is nothing to show yet, and says what to do. The first action is the usual one.
QWidget* emptyState(const QString& iconName, const QString& title, const QString& advice,
                    const QList<QAction*>& actions);

} // namespace kernelscope
